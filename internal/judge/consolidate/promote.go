package consolidate

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/archive"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

const (
	minOccasions    = 3  // days or conversations
	maxEpisodeLinks = 20 // of one event; its sources name them all
)

// citations holds the names of the statements that promoted facts were drawn from.
type citations map[string]bool

func (c citations) add(beliefs ...*compiler.Belief) {
	for _, b := range beliefs {
		for _, s := range b.Statements {
			for _, name := range s.Sources {
				c[name] = c[name] || s.Promoted()
			}
		}
	}
}

func (c citations) has(b *compiler.Belief) bool {
	return slices.ContainsFunc(b.Statements, func(s compiler.Statement) bool { return c[s.Name] })
}

// promote turns what recurs across episodes into lasting facts.
func (c *consolidation) promote(compiled []archive.Page) {
	var episodes, lasting []*compiler.Belief
	for _, page := range compiled {
		if page.In(event.Episodic) {
			episodes = append(episodes, plan.Filter(page.Beliefs, func(b *compiler.Belief) bool {
				return b.Plain() && b.SourceType != naming.Commit || b.Is(event.ShapeTurn) && b.IsCurrent() // "Fix the build" recurs, and is no fact
			})...)
		} else if !page.In(event.Prospective) {
			lasting = append(lasting, page.Beliefs...)
		}
	}
	themes := joinParaphrases(c.p.Meaning, themesOf(episodes))
	recurrent := slices.DeleteFunc(slices.Clone(themes), func(t *theme) bool { return t.occasions() < minOccasions })
	compareThemes(recurrent, themes, lasting)
	for _, t := range recurrent {
		if t.promoted != nil {
			c.reinforce(t)
		} else if !t.barred {
			c.distil(t)
		}
	}
}

// reportPromotion notes that t has become a fact, which cites some episodes.
func (c *consolidation) reportPromotion(t *theme, b *compiler.Belief, episodes []*compiler.Belief) {
	c.Promoted = append(c.Promoted, report.Promotion{Ref: fact.RefOf(b), Sources: namesOf(episodes), Occasions: t.occasions(), Known: t.promoted != nil})
}

// drawn returns a fact that cites episodes, and is no more trusted than any of them.
func drawn(p *plan.Planner, text string, episodes []*compiler.Belief) *event.Event {
	e := plan.Automatic(text)
	e.MemoryType, e.Confidence, e.ValidFrom = event.Semantic, event.Medium, episodes[len(episodes)-1].From
	for _, b := range episodes {
		e.Sources, e.Trust = append(e.Sources, b.Name), max(e.Trust, b.Best)
		if link := (event.Link{Page: b.Home(), Title: b.PageTitle()}); len(e.Links) < maxEpisodeLinks && !slices.Contains(e.Links, link) {
			e.Links = append(e.Links, link)
		}
	}
	p.Stamp(&e, event.Fact)
	return &e
}

func (c *consolidation) distil(t *theme) {
	e := drawn(c.p, t.text(), t.episodes)
	switch first := t.episodes[0]; {
	case t.speaker != "":
		e.Subject, _ = c.p.Placer.Known(t.speaker)
		e.Subject = cmp.Or(e.Subject, "people/"+t.speaker)
	case !slices.ContainsFunc(t.episodes, func(b *compiler.Belief) bool { return b.Is(event.ShapeTurn) || b.Slug != first.Slug }):
		e.Subject = first.Subject
	default:
		e.Subject = extract.Place(t.Text, extract.Context{Now: e.Since(), Known: c.p.Placer.Known}).Subject
		if first.Is(event.ShapeTurn) && e.Subject == naming.Unplaced {
			return // talk that is about nothing
		}
	}
	// It has no key, since it must replace nothing.
	e.Page = naming.Page(event.Semantic, e.Subject, e.Since())
	if c.p.Placer.PreferAuthored(e, false); plan.Fits(e) != nil || c.p.Beliefs.WasPurged(*e, "") {
		return
	}
	c.reportPromotion(t, c.p.Facts.Assert(e, nil), t.episodes)
}

// reinforce has an earlier promotion cite the episodes that it lacks, by a twin.
func (c *consolidation) reinforce(t *theme) {
	cited := make(citations)
	cited.add(t.promoted)
	fresh := plan.Filter(t.episodes, func(b *compiler.Belief) bool { return !cited.has(b) })
	if len(fresh) == 0 {
		return
	}
	e := drawn(c.p, t.promoted.Content, fresh)
	e.Trust = max(e.Trust, t.promoted.Best)
	c.p.Facts.Repeat(e, t.promoted, nil)
	c.reportPromotion(t, t.promoted, fresh)
}
