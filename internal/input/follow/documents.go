package follow

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/trail"
	"github.com/engram9/engram9/internal/text/conflict"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// Git's index says which files are documents, and the work tree what they say. So an edit
// counts before it is committed, and a partial clone needs no blob.

func (c checkout) onDisk(name string) string {
	return c.repo.Root() + string(filepath.Separator) + filepath.FromSlash(name)
}

// compareDocuments finds the documents that have changed, and gives the state their new stamps.
func (u *update) compareDocuments(ctx context.Context) error {
	if err := u.compareTrails(); err != nil {
		return err
	}
	now, listed := time.Now(), stampOf(u.repo.Index.File())
	var listing errgroup.Group
	var names []string
	if listed != u.now.GitIndex {
		listing.Go(func() (err error) {
			names, err = u.repo.Index.Tracked(ctx)
			return err
		})
	}
	for i := range u.now.documents {
		u.restamp(&u.now.documents[i], now)
	}
	if err := listing.Wait(); err != nil || listed == u.now.GitIndex {
		return err
	}
	u.now.GitIndex, u.moved = listed.settled(now), true
	known := u.now.documents
	u.now.documents = make([]document, 0, len(known))
	for _, name := range u.documentsAmong(u.withLogged(names), known) {
		for ; len(known) > 0 && known[0].name < name; known = known[1:] {
			u.changed = append(u.changed, known[0].name)
		}
		d := document{name: name}
		if len(known) > 0 && known[0].name == name {
			d, known = known[0], known[1:]
		} else {
			u.restamp(&d, now)
		}
		u.now.documents = append(u.now.documents, d)
	}
	for _, d := range known {
		u.changed = append(u.changed, d.name)
	}
	slices.Sort(u.changed)
	u.changed = slices.Compact(u.changed)
	return nil
}

func (u *update) restamp(d *document, now time.Time) {
	if s := stampOf(u.onDisk(d.name)); s != d.stamp {
		if d.stamp, u.changed = s.settled(now), append(u.changed, d.name); s.Size <= MaxFileSize {
			u.bytes += s.Size
		}
	}
}

// documentsAmong returns those of the tracked files that are followed. All three lists are sorted.
func (u *update) documentsAmong(tracked []string, known []document) (names []string) {
	own := ingest.OwnDocuments(u.repo.Root())
	for _, name := range tracked {
		for len(known) > 0 && known[0].name < name {
			known = known[1:]
		}
		if len(known) > 0 && known[0].name == name || trail.Is(name) || !u.inStore(name) && own(name) && filepath.IsLocal(name) {
			names = append(names, name)
		}
	}
	if len(names) <= MaxDocuments {
		return names
	}
	depth := make(map[string]int, len(names))
	for _, name := range names {
		if !ingest.IsRule(name) && !trail.Is(name) {
			depth[name] = 1 + strings.Count(name, "/")
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return depth[a] - depth[b] })
	u.now.Cut = true
	return slices.Sorted(slices.Values(names[:MaxDocuments]))
}

// startOver makes u the update of an empty index.
func (u *update) startOver(ctx context.Context) error {
	settings := u.now.Settings
	u.now, u.fresh, u.changed, u.bytes = emptyState(), true, nil, 0
	if u.now.Settings = settings; !u.store.Follows(folder.Docs) {
		return nil
	}
	return u.compareDocuments(ctx)
}

// A reading is a document, ready for the index. One that is gone has only its name.
type reading struct {
	name     string
	entries  []cache.Entry
	rule     *ingest.Rule
	decision decision
	problem  error
}

func (u *update) loadDocuments(ctx context.Context) error {
	done := 0
	return inOrder(ctx, func(_ context.Context, submit func(func() reading) error) error {
		for _, name := range u.changed {
			if err := submit(func() reading { return u.prepareDocument(name) }); err != nil {
				return err
			}
		}
		return nil
	}, func(r reading) (err error) {
		done++
		u.store.Progress("Indexing documents", done, len(u.changed))
		delete(u.now.Rules, r.name)
		delete(u.now.Decisions, r.name)
		delete(u.now.Skipped, r.name)
		if r.rule != nil {
			u.now.Rules[r.name] = r.rule
		}
		if r.decision.Retired || len(r.decision.Replaces) > 0 {
			u.now.Decisions[r.name] = r.decision
		}
		if r.problem != nil {
			u.now.Skipped[r.name] = r.problem.Error()
		}
		if !u.fresh {
			return u.index.Replace(r.name, r.entries)
		}
		for _, e := range r.entries {
			err = cmp.Or(err, u.index.Add(e))
		}
		return err
	})
}

// has reports whether a file is one of the documents.
func (s *state) has(name string) bool {
	_, found := slices.BinarySearchFunc(s.documents, name, func(d document, name string) int { return strings.Compare(d.name, name) })
	return found
}

var maxFile = textfile.Limit{MiB: MaxFileSize >> 20, Of: "a followed document"}

func (u *update) prepareDocument(name string) reading {
	r := reading{name: name}
	if !u.now.has(name) {
		return r
	}
	data, err := u.readDocument(name)
	if data == nil && err == nil {
		return r
	}
	var doc ingest.Document
	var sections []*event.Event
	if err == nil {
		doc, sections, err = u.sections(name, data)
	}
	if err != nil {
		r.problem = fault.Pathless(err)
		return r
	}
	r.rule, r.decision = doc.Rule, decisionOf(doc)
	for _, e := range sections {
		if entry, err := cache.NewEntry(e, nil); err == nil {
			r.entries = append(r.entries, entry)
		}
	}
	return r
}

// onlyStatus is the head of a decision record, if it says no more than the label of each section does.
var onlyStatus = lazy.Regexp(`^\*\*Status:\*\* \w+(?: · \*\*Date:\*\* \S+)?$`)

// ourOwn is what connect writes: some lines of a rule file, or the whole of a skill.
var ourOwn = lazy.Regexp(`(?s)<!-- engram9 -->.*?<!-- end of engram9 \w+ -->|\A.*<!-- From engram9 connect, [^>]*-->`)

// withoutOurOwn blanks the lines that tell an agent how to use engram9, which are no knowledge of the project.
func withoutOurOwn(data []byte) []byte {
	if !bytes.Contains(data, []byte("<!-- engram9 -->")) && !bytes.Contains(data, []byte("<!-- From engram9")) {
		return data
	}
	return ourOwn().ReplaceAllFunc(data, func(ours []byte) []byte { return bytes.Repeat([]byte("\n"), bytes.Count(ours, []byte("\n"))) })
}

// sections reads one version of a document.
func (u *update) sections(name string, data []byte) (ingest.Document, []*event.Event, error) {
	if trail.Is(name) {
		return ingest.Document{}, u.trailSections(name, data), nil
	}
	return u.documentSections(name, data)
}

func (u *update) documentSections(name string, data []byte) (ingest.Document, []*event.Event, error) {
	in, bad, err := ingest.Read(name, withoutOurOwn(data), ingest.Auto, u.store.Redactor())
	if len(bad) > 0 && conflict.Lines(textfile.Loose(data)) != nil { // any other bad block spoils only itself
		return ingest.Document{}, nil, errors.New("it has an unresolved merge conflict")
	}
	var all []*event.Event
	for _, s := range in.Sections {
		if s.Summary == "" && onlyStatus().MatchString(s.Text) {
			continue
		}
		e := &event.Event{
			Kind: event.Fact, Content: s.Text, Source: fmt.Sprintf("%s:%d", name, s.Line), MemoryType: in.MemoryType, ValidFrom: in.Date,
			Page:   name,
			Origin: &event.Origin{Place: name + "#" + s.Anchor},
			Section: &event.Section{
				Title: in.Title, Headings: s.Headings, Line: s.Line, Path: name, Type: in.Type, Summary: s.Summary, Rejected: s.Rejected,
			},
		}
		if s.Summary != "" {
			e.Section.Keywords = in.Keywords
		}
		if in.Status == ingest.Draft {
			e.Section.Status = string(okf.Draft)
		}
		if u.purged.censor(e) {
			e.ID = naming.FollowedSection + shortHash(e.Origin.Place+"\n"+e.Content)
			e.Origin.Digest = shortHash(fmt.Sprintf("%q %q %q %s", in.Title, s.Headings, e.Section.Keywords, in.Date))
			all = append(all, e)
		}
	}
	return in.Document, all, err
}

func shortHash(text string) string { return naming.Hash(text, naming.FollowedDigits) }
