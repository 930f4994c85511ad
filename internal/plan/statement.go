package plan

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/extract"
	"github.com/engram9/engram9/internal/naming"
	"github.com/engram9/engram9/internal/search"
)

// An Outcome is what one statement did to the store.
type Outcome struct {
	Belief    *compiler.Belief // the new belief, or the one that it repeats
	Duplicate bool
	Replaced  []*compiler.Belief // those that were current until now
	Rivals    []*compiler.Belief // current beliefs that it could not replace
	Later     *compiler.Belief   // what had replaced it already, if it is backdated
}

// A draft is a placed fact, with the beliefs that bear on it.
type draft struct {
	*event.Event
	explicit []*compiler.Belief // what the writer said that it replaces
	equal    []*compiler.Belief // that say the same, current or not
	timeline *timeline          // of its key; empty if it has none
}

func (p *Planner) draft(e *event.Event, explicit []*compiler.Belief) draft {
	p.prepare(e, event.Fact)
	p.place(e, explicit)
	s := p.subject(naming.Slug(e.Subject))
	d := draft{Event: e, explicit: explicit, timeline: s.byKey[naming.Key(e.Key)]}
	if d.timeline == nil {
		d.timeline = &timeline{}
	}
	for _, b := range s.byGist[naming.Gist(e.Content)] {
		episode := e.MemoryType == event.Episodic || b.MemoryType == event.Episodic
		if (b.Key == "" || naming.Key(b.Key) == naming.Key(e.Key)) && (!episode || b.Home() == e.Page) {
			d.equal = append(d.equal, b)
		}
	}
	return d
}

// state decides what a draft replaces, and emits it unless it is nothing new.
func (p *Planner) state(d draft) Outcome {
	if later := d.later(); later != nil {
		return p.backdate(d, later)
	}
	twin := last(d.equal, isCurrent)
	o := Outcome{Replaced: filter(d.explicit, isCurrent)}
	d.timeline.holders = filter(d.timeline.holders, isCurrent)
	for _, b := range d.timeline.holders {
		switch {
		case b == twin || slices.Contains(o.Replaced, b):
		case d.outranks(b):
			o.Replaced = append(o.Replaced, b)
		default:
			o.Rivals = append(o.Rivals, b)
		}
	}
	if len(d.explicit) == 0 && twin == nil {
		o.Replaced = append(o.Replaced, filter(p.retiredBy(d), func(b *compiler.Belief) bool { return !slices.Contains(o.Replaced, b) })...)
	}
	replaced := slices.Concat(o.Replaced, d.explicit)
	switch {
	case twin == nil:
		replaced = append(replaced, heads(d.equal)...)
	case (len(replaced) > 0 || d.amends(twin)) && d.Tier() <= twin.Best:
		replaced = append(replaced, twin)
	case len(replaced) > 0 || d.Tier() < twin.Best || len(d.Sources) > 0:
		// With the same ancestors it folds into its twin, adding its trust or source.
		d.Subject, d.Key, d.Page, d.MemoryType = twin.Subject, twin.Key, twin.Home(), twin.MemoryType
		d.Supersedes = append(d.Supersedes, twin.Supersedes...)
		joined := p.assert(d.Event, replaced)
		joined.Status = compiler.Superseded // for the rest of this write, the twin speaks for both
		twin.Statements, twin.Best = append(twin.Statements, joined.Statement), min(twin.Best, joined.Best)
		o.Belief = joined
		return o
	default:
		return Outcome{Belief: twin, Duplicate: true}
	}
	d.Links = p.links(d.Event)
	o.Belief = p.assert(d.Event, replaced)
	return o
}

// outranks reports whether d may replace b without being told to.
func (d draft) outranks(b *compiler.Belief) bool {
	return d.Tier() <= b.Best && (d.ValidFrom.IsZero() || !d.ValidFrom.Before(b.From))
}

// amends reports whether d renews the belief that it repeats, or adds a detail to it.
func (d draft) amends(b *compiler.Belief) bool {
	expired := !b.To.IsZero() && !b.To.After(d.Since())
	return expired || d.Pin && !b.Pin || !d.ValidTo.IsZero() && !d.ValidTo.Equal(b.To) ||
		d.Trigger != "" && d.Trigger != b.Trigger || d.Key != "" && b.Key == "" ||
		len(d.Code) > 0 && d.Code[0].Digest != "" && !slices.Equal(d.Code, b.Ties())
}

// later returns the first belief to hold d's key after d's date, if there is one
// that is trusted enough to have replaced it.
func (d draft) later() *compiler.Belief {
	if len(d.explicit) > 0 || d.ValidFrom.IsZero() || !d.ValidFrom.Before(d.timeline.latest) {
		return nil
	}
	var next *compiler.Belief
	for _, b := range d.timeline.all {
		if b.Status != compiler.Retracted && b.From.After(d.ValidFrom) && b.Best <= d.Tier() && (next == nil || b.From.Before(next.From)) {
			next = b
		}
	}
	return next
}

// backdate files d into its key's history, before later.
func (p *Planner) backdate(d draft, later *compiler.Belief) Outcome {
	heldThen := func(b *compiler.Belief) bool {
		return b.Status != compiler.Retracted && !b.From.After(d.ValidFrom) && (b.To.IsZero() || b.To.After(d.ValidFrom))
	}
	twin := last(d.equal, func(b *compiler.Belief) bool { return heldThen(b) || b == later && isCurrent(b) })
	if twin != nil && len(d.Sources) == 0 {
		return Outcome{Belief: twin, Duplicate: true}
	}
	before := filter(d.timeline.all, func(b *compiler.Belief) bool { return heldThen(b) && !isCurrent(b) && d.Tier() <= b.Best })
	retracted := filter(d.equal, func(b *compiler.Belief) bool { return b.Status == compiler.Retracted })
	d.SupersededBy, d.Links = later.Names(), p.links(d.Event)
	b := p.assert(d.Event, slices.Concat(before, retracted))
	b.Status, b.Successor, b.To = compiler.Superseded, later, later.From
	for _, old := range before {
		old.To = b.From
	}
	return Outcome{Belief: b, Later: later}
}

// heads returns the past beliefs that a restatement must descend from, lest it
// fold into one of them and share its fate.
func heads(equal []*compiler.Belief) []*compiler.Belief {
	covered := make(map[string]bool)
	for _, b := range equal {
		for _, name := range b.Supersedes {
			covered[name] = true
		}
	}
	return filter(equal, func(b *compiler.Belief) bool { return !covered[b.Name] })
}

// maxMentions is how many search results a change is compared with.
const maxMentions = 50

// retiredBy returns the current beliefs that d says in so many words are over.
func (p *Planner) retiredBy(d draft) []*compiler.Belief {
	change, ok := extract.FindChange(d.Content)
	if !ok || d.MemoryType == event.Prospective {
		return nil
	}
	old := strings.ToLower(change.Old)
	slugs, searched := p.mentions[old]
	if !searched {
		matches, err := p.tx.Search(search.Terms(old), cache.Scope{Now: p.now}, maxMentions)
		p.check(err)
		for _, m := range matches {
			if m.Kind == event.Fact && m.Section == nil && !m.Turn {
				slug, _ := naming.Home(m.Event)
				slugs = append(slugs, slug)
			}
		}
		p.mentions[old] = slugs
	}
	slugs = append(slices.Clone(slugs), naming.Slug(d.Subject), naming.Slug(old))
	slices.Sort(slugs)
	var retired []*compiler.Belief
	for _, slug := range slices.Compact(slugs) {
		retired = append(retired, filter(p.subject(slug).beliefs, func(b *compiler.Belief) bool {
			return isCurrent(b) && b.Kind == event.Fact && b.Section == nil && !b.Turn && b.MemoryType != event.Episodic && d.outranks(b) &&
				strings.Contains(strings.ToLower(b.Content), old) && change.Retires(b.Content)
		})...)
	}
	return retired
}

func isCurrent(b *compiler.Belief) bool { return b.Status == compiler.Current }

func filter(beliefs []*compiler.Belief, keep func(*compiler.Belief) bool) []*compiler.Belief {
	var kept []*compiler.Belief
	for _, b := range beliefs {
		if keep(b) {
			kept = append(kept, b)
		}
	}
	return kept
}

func last(beliefs []*compiler.Belief, match func(*compiler.Belief) bool) *compiler.Belief {
	for _, b := range slices.Backward(beliefs) {
		if match(b) {
			return b
		}
	}
	return nil
}
