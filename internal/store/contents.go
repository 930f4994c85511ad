package store

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/store/trail"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
)

// contents is what goes into one commit. Its paths are within the store.
type contents struct {
	view     *folder.View
	wiki     *pages.Wiki
	tx       *cache.Tx
	pending  rawlog.Pending
	key      *signing.Key
	events   []*event.Event  // the write's own
	imported []gitstore.File // authored files to add
	compile  bool            // bring every page up to date, on any branch
	given    string          // the headline, if the events do not say
	blocked  bool            // the commit will have to wait

	pages.Update
	trails   *trail.Update
	logs     []string // the pending files
	ids      []string // of their events
	first    bool     // it holds the store's first files
	purging  bool     // it takes lines out of the log
	unsealed bool     // a pending file has no seal yet

	upgrading bool
}

// gather works out the contents. With resume, it also finishes a compile that was cut short.
func (c *contents) gather(ctx context.Context, change Change, resume bool) (err error) {
	v := c.view
	if c.Files, err = v.FirstFiles(); err != nil {
		return err
	}
	if c.first = len(c.Files) > 0; c.first {
		if err := c.addInherited(); err != nil {
			return err
		}
	}
	c.Files = slices.Concat(c.Files, c.imported, change.upgraded)
	c.upgrading = change.upgrade
	if err := c.addPending(); err != nil {
		return err
	}
	if err := c.addUncommittedLogs(change.compiles() || resume || c.first); err != nil {
		return err
	}
	compile, weaves := c.compile || resume, v.Weaves()
	var update pages.Update
	switch due, dueErr := c.purgeDue(); {
	case dueErr != nil:
		return dueErr
	case (change.Kind == Purge || due) && !c.blocked && !c.unsealed:
		update, err = c.purge(compile || weaves)
	case compile && v.CanRender(), weaves && (c.first || len(c.imported) > 0):
		update, err = c.wiki.UpdateAll(c.tx)
	case weaves && !c.blocked:
		update, err = c.touchedPages()
	case c.first:
		update, err = c.wiki.UpdateSome(c.tx, nil, true)
	}
	if c.Add(update); err != nil {
		return err
	}
	// A store on its own branch weaves whatever branch the code is on, where entries would conflict.
	extend := compile && v.CanRender() || weaves && !c.blocked && !v.OwnBranch()
	if c.trails = new(trail.Update); extend || c.purging {
		c.trails, err = trail.Of(ctx, v, c.tx, extend)
	}
	c.Add(c.trails.Update)
	return err
}

// touchedPages updates the pages that the commit's events bear on, and any that
// git has left behind the log since the last write.
func (c *contents) touchedPages() (pages.Update, error) {
	if len(c.Files) > 0 && pagesMayLag(c.view) {
		return c.wiki.UpdateLagging(c.tx)
	}
	var slugs []string
	for _, f := range c.Files {
		touched, err := c.tx.Files.Touched(f.Path)
		if err != nil {
			return pages.Update{}, err
		}
		slugs = append(slugs, touched...)
	}
	return c.wiki.UpdateSome(c.tx, slugs, false)
}

func (c *contents) addPending() error {
	names, err := c.pending.Names()
	if err != nil {
		return err
	}
	for _, name := range names {
		if entry, err := c.view.Committed(name); err != nil {
			return err
		} else if entry.ID != "" {
			continue
		}
		data, err := c.pending.Seal(name, c.key)
		if err != nil {
			return err
		}
		if !logfile.Sealed(data) {
			c.unsealed = true // it will change, so it must stay out of the work tree
			continue
		}
		ids, err := c.tx.Files.IDs(name)
		if err != nil {
			return err
		}
		c.logs, c.ids = append(c.logs, name), append(c.ids, ids...)
		c.Files = append(c.Files, gitstore.File{Path: name, Data: data})
	}
	return nil
}

// addUncommittedLogs adds the log files that only the work tree has, as after a mixed
// reset: the write may refer to their events. The shared log waits for a compile.
func (c *contents) addUncommittedLogs(shared bool) error {
	names, err := uncommittedLogs(c.view, c.tx)
	if err != nil {
		return err
	}
	for _, name := range names {
		if c.pending.Has(name) || name == folder.SharedLog && !shared {
			continue
		}
		data, err := os.ReadFile(c.view.File(name))
		if err != nil {
			return err
		}
		if line := logfile.FirstSecret(data, c.view.Redactor()); line > 0 {
			c.Notices = append(c.Notices, fault.New("this line has something to redact, so the file was not committed").
				At(c.view.Shown(name), line).Next("its facts are recorded without it; edit the line, and compile again"))
			continue
		}
		c.Files = append(c.Files, gitstore.File{Path: name, Data: data})
	}
	return nil
}

// addInherited adds what the earlier engram9 left in a folder to the commit
// that makes it a store, so that a clone is whole.
func (c *contents) addInherited() error {
	if !folder.FileExists(c.view.File(folder.SharedLog)) {
		return nil
	}
	names, err := c.view.OnDisk(folder.Wiki)
	if err != nil {
		return err
	}
	redactor := redact.New(false)
	for _, name := range slices.Insert(names, 0, folder.CursorFile) {
		entry, err := c.view.Committed(name)
		if err != nil {
			return err
		}
		if entry.ID != "" || folder.Stamp(c.view.File(name)) == "" || strings.Contains(name, "/.") && !strings.HasPrefix(name, folder.Wiki+"/.meta/") {
			continue
		}
		data, err := os.ReadFile(c.view.File(name))
		if err != nil {
			return err
		}
		if _, found := redactor.Text(textfile.Loose(data)); len(found) > 0 {
			c.Notices = append(c.Notices, fault.New("this file seems to hold a secret (%s), so it was not committed", found[0]).
				At(c.view.Shown(name), 0).Next("remove the secret, and commit the file with git"))
			continue
		}
		c.Files = append(c.Files, gitstore.File{Path: name, Data: data})
	}
	return nil
}

// uncommittedLogs returns the log files that count and that HEAD does not have.
func uncommittedLogs(v *folder.View, tx *cache.Tx) ([]string, error) {
	loose, err := tx.Files.Loose()
	var names []string
	for _, name := range loose {
		file, fileErr := tx.Files.At(name)
		entry, entryErr := v.Committed(name)
		if err = errors.Join(err, fileErr, entryErr); file.Blob != string(entry.ID) {
			names = append(names, name)
		}
	}
	return names, err
}
