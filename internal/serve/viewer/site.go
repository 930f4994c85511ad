// Package viewer shows a store as a read-only site. Every page is plain HTML with relative
// links, so the same templates work from the server and from a folder.
package viewer

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A site is the team's layer as it was at one time. It holds nothing private.
type site struct {
	Name    string
	Taken   time.Time
	status  memory.Status
	forge   forge
	review  func() (memory.Review, error) // which takes the longest, so it waits until it is wanted
	pages   []*page
	byPath  map[string]*page // an archived one is also at its old path
	records map[string]*record
	changes []change // newest first
	choices func() choices

	files   files
	private files // for the server alone; they read private memory through their request
}

// A page is one of the wiki, and its place among the others.
type page struct {
	fact.PageHistory
	Frontmatter, body string
	Records           []*record
	Out, In           []*page
	Archiving         *fact.Change
}

// File is where the site has p.
func (p *page) File() string { return fileOf(p.Path) }

// Archived reports whether p has been set aside.
func (p *page) Archived() bool { return naming.IsArchived(p.Path) }

func fileOf(page string) string { return "page/" + markdown.TrimExtension(page) + ".html" }

// A record is a fact of the team's, with what came before and after it.
type record struct {
	*fact.Entry
	On        *page
	Changes   []change // oldest first
	Replaces  []*record
	Successor *record
}

func read(ctx context.Context, store *memory.Store) (*site, error) {
	status, err := store.Status(ctx)
	if err != nil {
		return nil, err
	}
	histories, err := store.PageHistories(ctx)
	if err != nil {
		return nil, err
	}
	s := newSite(histories)
	s.Name, s.status = path.Join(path.Base(path.Dir(store.Dir())), path.Base(store.Dir())), status
	s.review = sync.OnceValues(func() (memory.Review, error) { return store.Review(ctx) })
	s.forge = findForge(ctx, store.Dir(), status.Distance != nil)
	return s, nil
}

func newSite(histories []fact.PageHistory) *site {
	s := &site{Taken: time.Now(), byPath: make(map[string]*page), records: make(map[string]*record)}
	for _, history := range histories {
		s.addPage(history)
	}
	slices.SortStableFunc(s.changes, func(a, b change) int {
		return cmp.Or(b.Recorded.Compare(a.Recorded), cmp.Compare(b.Seq, a.Seq), cmp.Compare(b.ID, a.ID))
	})
	for _, p := range s.pages {
		if old := naming.Unarchived(p.Path); s.byPath[old] == nil {
			s.byPath[old] = p
		}
	}
	for _, p := range s.pages {
		s.link(p)
	}
	s.choices = sync.OnceValue(s.findChoices)
	s.files, s.private = s.teamFiles(), s.privateFiles()
	return s
}

func (s *site) addPage(history fact.PageHistory) {
	p := &page{PageHistory: history}
	p.Frontmatter, p.body = split(history.Markdown)
	s.pages, s.byPath[p.Path] = append(s.pages, p), p
	for i, e := range p.Entries {
		r := &record{Entry: &p.Entries[i], On: p}
		s.records[e.ID], p.Records = r, append(p.Records, r)
	}
	for i := range p.Changes {
		c := change{&p.Changes[i], s.records[p.Changes[i].Fact]}
		if c.Of == nil {
			continue // the check has withheld it
		}
		if c.Of.Changes, s.changes = append(c.Of.Changes, c), append(s.changes, c); c.Kind == fact.Archived {
			p.Archiving = c.Change
		}
	}
}

// link joins p to the pages that it links to, and its facts to those that replaced them.
func (s *site) link(p *page) {
	for _, to := range s.linksOf(p) {
		if to != p && !slices.Contains(p.Out, to) {
			p.Out, to.In = append(p.Out, to), append(to.In, p)
		}
	}
	for _, r := range p.Records {
		if r.Successor = s.records[p.Successors[r.ID]]; r.Successor != nil {
			r.Successor.Replaces = append(r.Successor.Replaces, r)
		}
	}
}
