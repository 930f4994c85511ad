// Package archive plans the moves of compiled pages into the archive and back.
package archive

import (
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Page is a compiled page as the write so far leaves it.
type Page struct {
	Home    string // its path outside the archive
	Beliefs []*compiler.Belief
}

// Archived reports whether the page is in the archive, with no new fact to bring it back.
func (pg Page) Archived() bool {
	return !slices.ContainsFunc(pg.Beliefs, func(b *compiler.Belief) bool { return !naming.IsArchived(b.Path) })
}

// Loaded sorts the beliefs that the write has read onto their pages, and those by path.
func Loaded(p *plan.Planner) (pages []Page) {
	byHome := make(map[string][]*compiler.Belief)
	for _, b := range p.Beliefs.Loaded() {
		if !b.Ephemeral() && !b.StandsIn() {
			byHome[b.Home()] = append(byHome[b.Home()], b)
		}
	}
	for _, home := range slices.Sorted(maps.Keys(byHome)) {
		slices.SortFunc(byHome[home], compiler.Chronological)
		pages = append(pages, Page{home, byHome[home]})
	}
	return pages
}

// Find returns the compiled pages that a user names by a path or a subject.
func Find(p *plan.Planner, name string) ([]Page, error) {
	name = strings.TrimSpace(name)
	file := "/" + strings.ReplaceAll(name, `\`, "/")
	pages, err := p.Cache.Pages.All()
	p.Check(err)
	named := func(match func(cache.Page) bool) []cache.Page {
		return slices.DeleteFunc(slices.Clone(pages), func(page cache.Page) bool { return !match(page) })
	}
	found := named(func(page cache.Page) bool {
		return strings.HasSuffix(strings.ToLower(markdown.TrimExtension(file)+".md"), strings.ToLower("/"+naming.Unarchived(page.Path)))
	})
	if slug := naming.Slug(name); len(found) == 0 {
		if found = named(func(page cache.Page) bool { return page.Slug == slug }); len(found) == 0 {
			found = named(func(page cache.Page) bool { return strings.HasSuffix(page.Slug, "/"+slug) })
		}
	}
	homes := make(map[string]bool)
	for _, page := range found {
		if !page.Authored {
			p.Beliefs.Of(page.Slug) // for Loaded
			homes[page.Path], homes[naming.Unarchived(page.Path)] = true, true
		}
	}
	switch {
	case len(found) == 0:
		return nil, fault.New("no page has the path or subject %q", name).Next(`"engram9 recall" shows the page of each hit`)
	case len(homes) == 0:
		return nil, fault.New("%s was not written by engram9", found[0].Path).Next(`move it with "git mv"`)
	}
	return slices.DeleteFunc(Loaded(p), func(pg Page) bool { return !homes[pg.Home] }), nil
}

// Move plans e, which has the reason and who gives it, to set a page aside.
func Move(p *plan.Planner, pg Page, e event.Event) error { return record(p, pg, e, event.Archive) }

// Restore plans e to bring a page back.
func Restore(p *plan.Planner, pg Page, e event.Event) error {
	for _, b := range pg.Beliefs {
		for _, archive := range b.Archiving.Archives {
			e.Targets = append(e.Targets, archive.ID)
		}
	}
	return record(p, pg, e, event.Restore)
}

func record(p *plan.Planner, pg Page, e event.Event, kind event.Kind) error {
	if err := p.Clean(&e); err != nil {
		return err
	}
	for _, b := range pg.Beliefs {
		e.Targets = append(e.Targets, b.Names()...)
		if kind == event.Restore {
			b.Path, b.Archiving.Reason, b.Archiving.Restored = pg.Home, nil, true
		}
	}
	e.Subject, e.Targets = pg.Beliefs[0].Subject, slices.Compact(slices.Sorted(slices.Values(e.Targets)))
	p.Add(&e, kind)
	return nil
}

// In reports whether the page is in the folder of a memory type.
func (pg Page) In(t event.MemoryType) bool { return strings.HasPrefix(pg.Home, string(t)+"/") }

// All returns every compiled page of the log.
func All(p *plan.Planner) []Page {
	pages, err := p.Cache.Pages.All()
	p.Check(err)
	for _, page := range pages {
		p.Beliefs.Of(page.Slug)
	}
	return Loaded(p)
}
