package store

import (
	"context"
	"errors"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/ci"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/store/transfer"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A Kind says what a write does. Each but Recode and SetUpCI records the events of a
// Decision, and commits them along with any earlier writes that had to wait.
type Kind int

const (
	Record  Kind = iota // update the pages that the events bear on, where this branch keeps them
	Compile             // take in hand edits, and bring every page up to date on whatever branch this is
	CatchUp             // a compile that nobody asked for: it writes pages only where Record would, and leaves merges alone
	Purge               // take the lines that any tombstone lists out of the log and the pages
	Init                // let git verify the store's commits in this clone
	Import              // add a bundle's files to the wiki
	Recode              // rewrite the files that are not UTF-8, and commit nothing
	SetUpCI             // commit a workflow and nothing else, and leave the pages to it
)

// A Change is one write.
type Change struct {
	Kind   Kind
	Decide Decision // nil adds no events

	Headline string            // of the commit, if its events do not say
	Full     bool              // a Compile trusts nothing that the cache holds
	Kept     []string          // the log files of this clone's own that a Record brings back
	Bundle   []gitstore.File   // to Import, by paths within the wiki
	Encoding textfile.Encoding // to Recode from
	Host     ci.Host           // to SetUpCI for

	upgrade  bool            // a Compile is that of [Store.Upgrade]
	upgraded []gitstore.File // what that commits besides
}

// compiles reports whether c looks for work in the whole store.
func (c Change) compiles() bool { return c.Kind == Compile || c.Kind == CatchUp }

// depth is how hard to look for changes to the log before deciding.
func (c Change) depth() Depth {
	switch {
	case c.Full:
		return Rebuild
	case c.compiles() || c.Kind == Purge:
		return Scan
	}
	return Quick
}

// A Receipt says what became of a write.
type Receipt struct {
	Commit   gitstore.ID // empty if there was nothing to commit, or it has to wait
	Deferred bool
	Created  bool     // the write set the store up
	Woven    bool     // this branch keeps its pages up to date
	Pages    []string // the pages, indexes and trails that were written or removed
	Settled  []string // of a stopped merge's conflicts, those that were regenerated and staged

	Imported transfer.Imported
	Workflow string // the file of SetUpCI
}

// A Decision looks at the store and returns the events to add to its log. It runs
// under the write lock, and may run more than once.
type Decision func(*Draft) ([]*event.Event, error)

// A Draft is the store as a [Decision] sees it. It is valid until that returns.
type Draft struct {
	*cache.Tx
	view *folder.View
	wiki *pages.Wiki
}

// Authored is [pages.Wiki.Authored].
func (d *Draft) Authored(page string) (text string, ok bool) { return d.wiki.Authored(page) }

// HandTexts is [pages.Wiki.HandTexts].
func (d *Draft) HandTexts() (texts map[string]string, edited []string, err error) {
	return d.wiki.HandTexts()
}

// HandEdits returns the edits for a Compile to take into the log. Call Adopted for each.
func (d *Draft) HandEdits(ctx context.Context) ([]pages.HandEdit, error) {
	return d.wiki.HandEdits(ctx, d.Tx)
}

// Adopted says that e is in the events being planned or, given a reason, cannot be.
func (d *Draft) Adopted(e pages.HandEdit, reason error) { d.wiki.Adopted(e, reason) }

// EachEvent visits every readable line of the log, hidden or not, with the digest
// that it has in its file.
func (d *Draft) EachEvent(visit func(e *event.Event, digest string)) error {
	return rawlog.Each(d.view, "Searching the log", func(_ rawlog.File, data []byte) error {
		raw := logfile.Lines(data)
		for i, line := range logfile.SafeLines(data) {
			if e, err := event.Parse(line.Text); err == nil && !line.Purged() {
				visit(e, raw[i].Digest())
			}
		}
		return nil
	})
}

// decide runs c's Decision. A compile or a purge is refused while any line is
// unreadable, since pages compiled without it would silently lose what it says.
func (d *Draft) decide(c Change) ([]*event.Event, error) {
	if c.depth() > Quick {
		problems, err := Problems(d.view.Folder, d.Tx)
		if err = errors.Join(err, fault.Join(withoutTornAppend(d.view.Folder, problems))); err != nil {
			return nil, err
		}
	}
	if c.Decide == nil {
		return nil, nil
	}
	events, err := c.Decide(d)
	if err == nil && c.Kind == Purge {
		err = refuseEditedPages(d, events)
	}
	return events, err
}
