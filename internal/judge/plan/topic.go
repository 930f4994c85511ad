package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/topic"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const (
	fewPages      = 6
	fullPage      = 40 // current facts
	maxNeighbours = 10
	maxFilings    = 256 // of one write; any further fact goes to the page of its subject
)

// lasting reports whether a page is in a folder of lasting knowledge.
func lasting(page string) bool {
	return strings.HasPrefix(page, "semantic/") || strings.HasPrefix(page, "procedural/")
}

// Filed reports whether e is a lasting statement, such as the pages of topics hold.
func Filed(e *event.Event) bool {
	return e.Is(event.ShapeStatement) && e.ACM == nil && !e.Ephemeral() && lasting(e.Page)
}

// file moves e, whose subject is only a guess, to the page of its topic. A fact with a key keeps
// its subject there, so that it can replace only what it could have replaced on a page of its own.
func (pl *Placer) file(e *event.Event, typed bool) {
	if pl.filings++; pl.filings > maxFilings || !Filed(e) {
		return
	}
	slug, meaning := naming.Slug(e.Subject), len(pl.meaning.Vector(e.Content)) > 0
	if slices.ContainsFunc(pl.named(slug), func(page cache.Page) bool { return page.Handwritten && page.Slug == slug }) {
		return
	}
	inFolder := func(page string) bool { return !typed || strings.HasPrefix(page, string(e.MemoryType)+"/") }
	var kin *compiler.Belief
	named := e.Confidence == event.High || e.Key != ""
	if named { // it names a thing, whose facts stay together
		kin = Last(pl.beliefs.Of(slug), func(b *compiler.Belief) bool {
			return b.IsCurrent() && Filed(b.Event) && inFolder(b.Home()) && (meaning || b.MemoryType == e.MemoryType)
		})
	}
	if kin != nil {
		e.Page = kin.Home()
	} else if meaning || !named && path.Dir(slug) == "." { // shared words are weaker evidence than a name
		pages := pl.Topics(e.Content, pl.neighbours(e.Content))
		if len(pages) == 0 && meaning && !named && path.Dir(slug) == "." && pl.grown() { // it waits there for a consolidation
			pages = append(pages, topic.Page{Path: naming.Page(event.Semantic, naming.Unplaced, e.Day()), Subject: naming.Unplaced})
		}
		for _, page := range pages {
			if inFolder(page.Path) && pl.HasRoom(page) {
				pl.join(e, page)
				return
			}
		}
	}
	if e.Key == "" && pl.full(e.Page) {
		subject := e.Subject + e.Day().Format(" 2006-01")
		pl.join(e, topic.Page{Path: naming.Page(e.MemoryType, subject, e.Day()), Subject: subject})
	}
}

func (pl *Placer) join(e *event.Event, page topic.Page) {
	pl.beliefs.stated[naming.Gist(e.Content)] = e // a repeat in this write must find it
	if e.Page = page.Path; e.Key == "" {
		if e.Confidence == event.High && naming.Slug(e.Subject) != naming.Slug(page.Subject) {
			e.Confidence = event.Medium
		}
		e.Subject = page.Subject
	}
}

// neighbours returns the current facts that are most like a text, in meaning or in words.
func (pl *Placer) neighbours(text string) (near []Neighbouring) {
	for _, n := range pl.meaning.Nearest(text, maxNeighbours, Filed) {
		pl.meaning.Keep(n.Content) // the search read it with its subject, which would count twice
		near = append(near, Neighbouring{n.Event, pl.meaning.Known(text, n.Content)})
	}
	if len(near) > 0 {
		return near
	}
	matches, err := pl.matches.Search(search.Terms(text), cache.Scope{Now: pl.meaning.p.Now}, maxNeighbours)
	pl.check(err)
	for _, m := range matches {
		if m.Event != nil && Filed(m.Event) {
			near = append(near, Neighbouring{Event: m.Event})
		}
	}
	own := pl.meaning.p.Events
	for _, e := range own[max(0, len(own)-maxFilings):] {
		if Filed(e) {
			near = append(near, Neighbouring{Event: e})
		}
	}
	return near
}

// A Neighbouring fact is one whose page another might join.
type Neighbouring struct {
	*event.Event
	Likeness float64 // in meaning, or 0
}

// Topics returns the pages that a text fits, best first: those of some facts, and those of
// common topics. Words alone open one only in a wiki that has grown.
func (pl *Placer) Topics(text string, near []Neighbouring) []topic.Page {
	meaning := pl.meaning.has(text)
	ranking, common := topic.NewRanking(pl.wordsOf(text), meaning), make(map[string]topic.Page)
	if meaning {
		var texts []string
		for _, t := range topic.Common {
			texts = append(texts, t.Text())
		}
		pl.meaning.Keep(texts...)
	}
	opens := meaning || pl.grown()
	for _, t := range topic.Common {
		page := topic.Page{Path: naming.Page(event.Semantic, t.Name, pl.meaning.p.Now), Subject: t.Name}
		found, exists := pl.page(t.Name)
		if exists = exists && lasting(found.Path) && found.Slug == naming.Slug(t.Name); exists {
			page = topic.Page{Path: found.Path, Subject: found.Subject}
		}
		if common[page.Path] = page; exists || opens {
			ranking.Topic(page, exists, pl.wordsOf(t.Text()), pl.meaning.Known(text, t.Text()))
		}
	}
	pages := make(map[string]topic.Page)
	for _, n := range near {
		page, isCommon := common[n.Page]
		if !isCommon {
			if page = pages[n.Page]; page.Path == "" {
				page = pageOf(n.Event)
				pages[n.Page] = page
			}
			if !pl.lendsName(page.Subject, text) || page.Subject == naming.Unplaced && !meaning {
				continue
			}
		}
		ranking.Fact(page, pl.wordsOf(n.Content), n.Likeness)
	}
	return ranking.Best()
}

// grown reports whether the wiki is too long to take in at a glance.
func (pl *Placer) grown() bool {
	if !pl.wasGrown && len(pl.beliefs.byPage) < fewPages {
		listed, err := pl.pages.After("", fewPages)
		pl.check(err)
		pl.wasGrown = len(listed) >= fewPages
	}
	return pl.wasGrown || len(pl.beliefs.byPage) >= fewPages
}

// pageOf returns the page that e is on, whose subject may not be e's own.
func pageOf(e *event.Event) topic.Page {
	if naming.Slug(e.Subject) == naming.SlugOf(e.Page) {
		return topic.Page{Path: e.Page, Subject: e.Subject}
	}
	return topic.Page{Path: e.Page, Subject: naming.SubjectOf(e.Page)}
}

// lendsName reports whether a text may take a page's subject for its own. That of a person or a
// file is no topic. A private fact may be shared later, so it takes no name that it does not say.
func (pl *Placer) lendsName(subject, text string) bool {
	return !strings.Contains(subject, "/") && (!pl.Private || subject == naming.Unplaced || topic.IsCommon(naming.Slug(subject)) ||
		strings.Contains(strings.ToLower(text), strings.ToLower(subject)))
}

func (pl *Placer) wordsOf(text string) topic.Words {
	words, read := pl.words[text]
	if !read {
		words = topic.WordsOf(text)
		pl.words[text] = words
	}
	return words
}

// HasRoom reports whether a guess may add a fact to a page: one that is not full, archived,
// written by hand or a document.
func (pl *Placer) HasRoom(page topic.Page) bool {
	slug := naming.SlugOf(page.Path)
	return !slices.ContainsFunc(pl.named(slug), func(p cache.Page) bool {
		return p.Slug == slug && (p.Handwritten || p.Path == naming.Archived(page.Path))
	}) &&
		!pl.full(page.Path) && !slices.ContainsFunc(pl.beliefs.byPage[page.Path], func(b *compiler.Belief) bool { return !b.Is(event.ShapeStatement) })
}

func (pl *Placer) full(page string) bool {
	pl.beliefs.subject(naming.SlugOf(page))
	return len(Current(pl.beliefs.byPage[page])) >= fullPage
}

// knownOrKeyed is [Placer.Known] that also finds a thing whose values are on the page of a topic.
func (pl *Placer) knownOrKeyed(name string) (string, bool) {
	if subject, ok := pl.Known(name); ok || pl.filings >= maxFilings {
		return subject, ok
	}
	b := Last(pl.beliefs.Of(naming.Slug(name)), func(b *compiler.Belief) bool {
		return b.Key != "" && b.IsCurrent() && b.Slug != naming.SlugOf(b.Home())
	})
	if b == nil {
		return "", false
	}
	return b.Subject, true
}
