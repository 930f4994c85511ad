package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// maxQueries is when reading every page becomes cheaper than asking name by name.
const maxQueries = 300

func (pl *Placer) named(slug string) []cache.Page {
	if pages, asked := pl.byName[slug]; asked || pl.complete {
		return pages
	}
	var pages []cache.Page
	var err error
	if pl.complete = len(pl.byName) >= maxQueries; pl.complete {
		pages, err = pl.pages.All()
	} else {
		pl.byName[slug] = nil
		pages, err = pl.pages.Named(slug)
	}
	pl.check(err)
	for _, page := range pages {
		pl.list(slug, page)
	}
	return pl.byName[slug]
}

// list notes page under those of its names whose look-up has been made.
func (pl *Placer) list(asked string, page cache.Page) {
	for _, name := range []string{page.Slug, path.Base(page.Slug)} {
		if key := name + " " + page.Path; (pl.complete || name == asked) && !pl.listed[key] {
			pl.listed[key] = true
			pl.byName[name] = append(pl.byName[name], page)
		}
	}
}

// add lets the rest of the write find the page of a new belief.
func (pl *Placer) add(b *compiler.Belief) {
	subject := b.PageSubject()
	slug := naming.Slug(subject)
	if pl.listed[slug+" "+b.Path] && pl.listed[path.Base(slug)+" "+b.Path] {
		return
	}
	page := cache.Page{Listing: compiler.Listing{Path: b.Path, Title: b.PageTitle()}, Slug: slug, Subject: subject}
	for _, name := range []string{slug, path.Base(slug)} {
		pl.named(name)
		pl.list(name, page)
	}
}

// page returns the page that a name most likely means: one whose whole subject
// it is, and one of lasting knowledge before an episode.
func (pl *Placer) page(name string) (cache.Page, bool) {
	slug := naming.Slug(name)
	pages := slices.DeleteFunc(slices.Clone(pl.named(slug)), archived)
	if len(pages) == 0 || slug == naming.Unplaced {
		return cache.Page{}, false
	}
	rank := func(page cache.Page) int {
		top, _, _ := strings.Cut(page.Path, "/")
		r := slices.Index([]event.MemoryType{event.Semantic, event.Procedural, event.Prospective, event.Episodic}, event.MemoryType(top))
		if r = max(r, 0); page.Slug != slug {
			r += 4
		}
		return r
	}
	return slices.MinFunc(pages, func(a, b cache.Page) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.Path, b.Path))
	}), true
}

// Known returns the subject of the page that a name most likely means, if there is one.
func (pl *Placer) Known(name string) (string, bool) {
	page, ok := pl.page(name)
	return page.Subject, ok
}

// Links returns links to the pages that e's text names, and to the main page of
// its own subject if e goes on another.
func (pl *Placer) Links(e *event.Event) []event.Link {
	var links []event.Link
	for _, name := range append(extract.Mentions(e.Content, pl.Known), e.Subject) {
		page, ok := pl.page(name)
		if !ok || page.Path == e.Page || page.Status == okf.Deprecated || strings.HasPrefix(page.Path, "episodic/") {
			continue
		}
		if link := (event.Link{Page: page.Path, Title: page.Title}); !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	return links
}

// Home returns the path by which events know a page. A person's own file in the
// archive has no other.
func (pl *Placer) Home(page string) string {
	if naming.IsArchived(page) {
		moved, err := pl.pages.Archived(naming.Unarchived(page))
		if pl.check(err); moved {
			return naming.Unarchived(page)
		}
	}
	return page
}
