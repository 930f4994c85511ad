package compiler

import (
	"slices"

	"github.com/engram9/engram9/compiler/event"
)

// Fold returns the beliefs that events add up to, in the order recorded.
//
// It need not be given the whole log. A belief comes out right if events holds
// everything joined to it by subject, page, id or supersession, and whatever
// targets or cites those.
func Fold(events []*event.Event) []*Belief {
	g := newGraph(event.WithoutUndone(withoutPurged(events)))
	beliefs := g.believe()
	for _, e := range g.marks {
		for _, n := range g.resolve(e.Targets) {
			n.belief.mark(e)
		}
	}
	for _, n := range g.nodes {
		for _, old := range n.replaces {
			if old.belief != n.belief {
				n.belief.replaces = append(n.belief.replaces, old.belief)
			}
		}
		for _, source := range g.resolve(n.Sources) {
			if b := source.belief; n.isFact() && b.IsNote() {
				b.cited = true
				b.settle()
			}
		}
	}
	order := supersede(beliefs)
	flagCycles(order)
	g.inheritCredit(order)
	beliefs, merged := g.merge(beliefs)
	poolCredit(beliefs)
	flagConflicts(beliefs)
	g.dispute()
	g.pair()
	flagForks(order, merged)
	followMerges(order, merged)
	g.archive(beliefs)
	return beliefs
}

// flagCycles makes a conflict of the beliefs that hold although they replace one another.
func flagCycles(rings [][]*Belief) {
	for _, ring := range rings {
		if len(ring) > 1 {
			setConflict(slices.DeleteFunc(slices.Clone(ring), func(b *Belief) bool { return b.Status != Current && b.Status != Extracted }))
		}
	}
}

// flagConflicts finds current beliefs that fill the same slot. No clock picks a
// winner: they stay until a later write replaces them or one is retracted.
func flagConflicts(beliefs []*Belief) {
	type place struct{ slug, slot string }
	holders := make(map[place][]*Belief)
	for _, b := range beliefs {
		if p := (place{b.Slug, slot(b.Event)}); b.Status == Current && !b.IsNote() && p.slot != "" {
			holders[p] = append(holders[p], b)
		}
	}
	for _, rivals := range holders {
		setConflict(rivals)
	}
}

func setConflict(rivals []*Belief) {
	if len(rivals) < 2 {
		return
	}
	slices.SortFunc(rivals, recorded)
	for _, b := range rivals {
		b.Conflict = rivals
	}
}
