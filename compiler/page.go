package compiler

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// A Page is the beliefs that one file of the wiki shows.
type Page struct {
	Listing
	Subject string // as its first fact spells it
	Slug    string // of the subject

	all        []*Belief // in the order recorded
	prose      []*Belief // current; more than one only in a conflict
	sections   []*Belief // of a document, in its order
	statements []*Belief // current, in the order shown
	past       []*Belief // latest first
	lead       *Belief   // the belief that the description comes from, if any

	archived func(page string) bool // see Follow
	vacated  func(page string) bool // see Unlink
}

// A Listing is what a folder's index says of a page.
type Listing struct {
	Path        string // relative to wiki/
	Title       string
	Description string
	Status      okf.Status
}

// Pages sorts folded beliefs onto their pages, and those by path.
func Pages(beliefs []*Belief) []*Page {
	byPath := make(map[string][]*Belief)
	left := make(map[string]bool)
	for _, b := range beliefs {
		if b.shown() {
			byPath[b.Path] = append(byPath[b.Path], b)
		}
		for _, page := range b.Left() {
			left[page] = true
		}
	}
	pages := make([]*Page, 0, len(byPath))
	archived := func(page string) bool { return byPath[page] == nil && byPath[naming.Archived(page)] != nil }
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		p := newPage(byPath[path])
		p.Follow(archived)
		p.Unlink(func(page string) bool { return left[page] && byPath[page] == nil && !archived(page) })
		pages = append(pages, p)
	}
	return pages
}

func newPage(beliefs []*Belief) *Page {
	p := &Page{all: beliefs, Subject: beliefs[0].PageSubject()}
	p.Slug = naming.Slug(p.Subject)
	p.sections = shownSections(beliefs)
	shown := make(map[*Belief]bool, len(p.sections))
	for _, b := range p.sections {
		shown[b] = true
	}
	restated := make(map[string]bool) // an undo has brought them back, so their end is no history
	for _, b := range beliefs {
		for _, s := range b.Statements {
			for _, name := range s.Rewords {
				restated[name] = restated[name] || s.Undoes != "" && s.MovedBy == ""
			}
		}
	}
	for _, b := range beliefs {
		switch {
		case b.Is(event.ShapeProse):
			if b.Status == Current {
				p.prose = append(p.prose, b)
			}
		case shown[b]:
		case b.Status == Current:
			p.statements = append(p.statements, b)
		case !b.reissued() && !restated[b.Name]:
			p.past = append(p.past, b)
		}
	}
	slices.SortFunc(p.past, func(a, b *Belief) int { return cmp.Or(b.To.Compare(a.To), Chronological(b, a)) })
	arrange(p.statements, beliefs)
	p.lead = p.pickLead()
	slices.SortStableFunc(p.statements, func(a, b *Belief) int { return trueFirst(a.Pin, b.Pin) })
	p.Listing = Listing{Path: beliefs[0].Path, Title: p.title(), Description: p.description(), Status: p.status()}
	if p.HasProse() {
		p.listProse()
	}
	return p
}

// shownSections returns a document's current sections or, once the whole
// document has been retired, the ones that it had at the end: a superseded
// decision is still worth reading.
func shownSections(beliefs []*Belief) []*Belief {
	var current []*Belief
	last := make(map[string]*Belief)
	for _, b := range beliefs {
		if !b.Is(event.ShapeSection) {
			continue
		}
		if last[slot(b.Event)] = b; b.Status == Current {
			current = append(current, b)
		}
	}
	if len(current) == 0 {
		for _, b := range last {
			if b.Status != Retracted && (b.movedOn() || b.Section.Status == string(okf.Deprecated)) {
				current = append(current, b)
			}
		}
	}
	slices.SortFunc(current, func(a, b *Belief) int {
		return cmp.Or(cmp.Compare(a.Section.Order, b.Section.Order), recorded(a, b))
	})
	return current
}

// movedOn reports whether something on another page replaced b.
func (b *Belief) movedOn() bool {
	return b.Successor != nil && b.Successor.Path != "" && b.Successor.Path != b.Path
}

// reissued reports whether b gave way to the same words, with only their
// details changed. That is history for the log, and noise on a page.
func (b *Belief) reissued() bool {
	return b.Successor != nil && b.Successor.Path == b.Path && b.Successor.Content == b.Content
}

// arrange puts statements oldest first. One takes the place of its key's first
// value, or of what it replaced, so a replacement changes a line in place.
func arrange(statements, all []*Belief) {
	founders := make(map[string]*Belief)
	place := make(map[*Belief]*Belief, len(all))
	for _, b := range all {
		if s := slot(b.Event); s != "" {
			founders[s] = earlier(founders[s], b)
		}
		if place[b] = earlier(place[b], b); b.Successor != nil {
			place[b.Successor] = earlier(place[b.Successor], place[b])
		}
	}
	for _, b := range statements {
		place[b] = earlier(founders[slot(b.Event)], place[b])
	}
	slices.SortFunc(statements, func(a, b *Belief) int { return cmp.Or(Chronological(place[a], place[b]), recorded(a, b)) })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// AddTo notes in log each day on which the page changed.
func (p *Page) AddTo(log okf.Log) {
	days := make(map[time.Time]bool)
	for _, b := range p.all {
		days[b.Timestamp.Truncate(24*time.Hour)], days[b.changed().Truncate(24*time.Hour)] = true, true
	}
	sorted := slices.SortedFunc(maps.Keys(days), time.Time.Compare)
	for i, day := range sorted {
		what := "Update"
		if i == len(sorted)-1 && p.Status == okf.Deprecated {
			what = "Deprecation"
		} else if i == 0 && !p.HasProse() {
			what = "Creation"
		}
		log.Add(day, what, okf.Entry{Path: p.Path, Title: p.Title})
	}
}
