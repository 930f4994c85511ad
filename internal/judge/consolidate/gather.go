package consolidate

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/archive"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/judge/recur"
	"github.com/engram9/engram9/internal/judge/topic"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// maxMeant is how many texts a consolidation compares by meaning, each with all. Past it, words find the candidates.
const maxMeant = 2000

// maxByWords is how many those are, for one stray.
const maxByWords = 16

// A gathering is the lasting facts, each as it is after the moves so far.
type gathering struct {
	*consolidation
	facts   []*compiler.Belief // oldest first
	byWords *recur.Index       // of facts; nil if each is compared with all, by meaning
	joined  map[string]bool    // the pages that have gained a fact
}

// gather moves each stray fact to the page of its topic, as if it were written now.
func (c *consolidation) gather(compiled []archive.Page) {
	g := gathering{consolidation: c, joined: make(map[string]bool)}
	waiting := make(map[*compiler.Belief]bool)
	for _, page := range compiled {
		filed := plan.Filter(page.Beliefs, func(b *compiler.Belief) bool { return b.IsCurrent() && plan.Filed(b.Event) })
		if !page.Archived() {
			g.facts = append(g.facts, filed...)
			for _, b := range c.strays(page, filed) {
				waiting[b] = true
			}
		}
	}
	if len(waiting) == 0 {
		return
	}
	slices.SortFunc(g.facts, compiler.Chronological)
	var texts []string
	var strays []int
	for i, b := range g.facts {
		if texts = append(texts, b.Content); waiting[b] {
			strays = append(strays, i)
		}
	}
	if !c.p.Meaning.Keep(texts[max(0, len(texts)-maxMeant):]...) || len(texts) > maxMeant {
		g.byWords = new(recur.Index)
		for _, text := range texts {
			g.byWords.Add(text)
		}
	}
	// A stray draws no other before its own turn, so that the older gives its name to a page.
	// Those that stay are tried again until none moves, so that a second run finds nothing.
	for left := -1; left != 0 && left != len(strays); {
		if len(waiting) == 0 {
			left = len(strays)
		}
		strays = slices.DeleteFunc(strays, func(i int) bool {
			delete(waiting, g.facts[i])
			return g.settle(i, waiting)
		})
	}
}

// strays returns those of a page's facts that nobody chose to put there, if the page is no
// topic: it says one thing, or holds what had no page.
func (c *consolidation) strays(page archive.Page, facts []*compiler.Belief) []*compiler.Belief {
	slug := naming.SlugOf(page.Home)
	if len(facts) == 0 || topic.IsCommon(slug) || slices.ContainsFunc(page.Beliefs, func(b *compiler.Belief) bool { return !b.Is(event.ShapeStatement) }) {
		return nil
	} else if slug == naming.Unplaced {
		return plan.Filter(facts, c.guessed)
	} else if slices.ContainsFunc(facts, func(b *compiler.Belief) bool {
		return b != facts[0] && !alike.Duplicate(b.Content, facts[0].Content) || !c.guessed(b)
	}) {
		return nil
	}
	return facts
}

// guessed reports whether b's subject was surely the extractor's guess. One that is
// given is recorded with high confidence, unless a file gives that too.
func (c *consolidation) guessed(b *compiler.Belief) bool {
	return !slices.ContainsFunc(b.Statements, func(s compiler.Statement) bool {
		unsure := s.Confidence == event.Medium || s.Confidence == event.Low
		return !unsure || s.Key != "" || s.Promoted() || s.MovedBy+s.Undoes != "" || len(s.Code) > 0 && s.Subject == s.Code[0].Path ||
			s.Origin != nil && naming.Slug(extract.Place(s.Content, extract.Context{Now: s.Day()}).Subject) != b.Slug
	})
}

// settle moves the stray at i if there is a page for it. It reports whether that is a stray no more.
func (g *gathering) settle(i int, waiting map[*compiler.Belief]bool) bool {
	b := g.facts[i]
	if g.joined[b.Home()] {
		return true
	}
	var near []plan.Neighbouring
	for _, other := range g.near(b) {
		if other.Home() != b.Home() && other.Slug != naming.Unplaced && !waiting[other] {
			near = append(near, plan.Neighbouring{Event: other.Event, Likeness: g.p.Meaning.Known(b.Content, other.Content)})
		}
	}
	for _, page := range g.p.Placer.Topics(b.Content, near) {
		if !g.p.Placer.HasRoom(page) {
			continue
		}
		moved, err := g.p.Facts.Move(b, plan.Move{Subject: page.Subject, Page: page.Path, By: plan.Consolidator})
		if err == nil {
			g.joined[page.Path] = true
			g.facts[i], g.Gathered = moved, append(g.Gathered, report.Gathering{Ref: fact.RefOf(moved), From: b.Home()})
		}
		return err == nil
	}
	return false
}

func (g *gathering) near(b *compiler.Belief) (near []*compiler.Belief) {
	if g.byWords == nil {
		return g.facts
	}
	for _, i := range g.byWords.Nearest(b.Content, maxByWords) {
		near = append(near, g.facts[i])
	}
	return near
}
