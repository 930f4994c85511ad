package compiler

import (
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// flagForks finds current beliefs that descend from one fact by different writes,
// as when two branches each correct it. With or without a key, they are a conflict.
// rings is in the order that [rings] gives.
func flagForks(rings [][]*Belief, merged partition) {
	var (
		rivals = make(partition)
		heirs  = make(map[*Belief][]heir)
		tips   []*Belief // every current belief that replaces another
	)
	for _, ring := range slices.Backward(rings) {
		for _, b := range ring {
			current, fork := descendants(heirs[b], rivals)
			if fork {
				for _, other := range current[1:] {
					rivals.join(current[0], other)
				}
				current = current[:1]
			}
			if b.Status == Current {
				current = []*Belief{merged.root(b)}
				tips = append(tips, current[0])
			}
			for _, old := range b.replaces {
				if len(current) > 0 && b.corrects(old) {
					for _, s := range b.Statements {
						heirs[old] = append(heirs[old], heir{asRecorded(s.Event), current})
					}
				}
			}
		}
	}
	if len(rivals) > 0 {
		setForks(tips, rivals)
	}
}

// An heir is a statement that replaces a belief, and the current beliefs that it
// has led to. One of a set of rivals stands for them all.
type heir struct {
	*event.Event
	current []*Belief
}

// descendants returns the current beliefs that heirs have led to. They are a fork
// unless one write led to them all, as when it replaced a fact by its parts.
func descendants(heirs []heir, rivals partition) (all []*Belief, fork bool) {
	if len(heirs) == 1 {
		return heirs[0].current, false
	}
	slices.SortStableFunc(heirs, func(a, b heir) int { return event.Compare(a.Event, b.Event) })
	write, count, most := 0, 0, 0
	seenIn := make(map[*Belief]int) // the last write to lead to each
	for i, h := range heirs {
		if i == 0 || !naming.SameWrite(heirs[i-1].Event, h.Event) {
			write, count = write+1, 0
		}
		for _, b := range h.current {
			if b = rivals.root(b); seenIn[b] == 0 {
				all = append(all, b)
			}
			if seenIn[b] != write {
				seenIn[b], count = write, count+1
			}
		}
		most = max(most, count)
	}
	return all, len(all) > most
}

// corrects reports whether b, which replaces old, is a writer's new version of it.
// What is read from a document, a conversation or a commit is not, and nor is old
// itself, brought back with no new detail.
func (b *Belief) corrects(old *Belief) bool {
	switch {
	case old.IsNote() || b.ACM != nil:
		return false
	case b.SourceType == naming.HandEdit || b.StandsIn():
		return true
	case !b.Is(event.ShapeStatement) || b.SourceType == naming.Commit:
		return false
	}
	return naming.Gist(b.Content) != naming.Gist(old.Content) ||
		b.Pin && !old.Pin || !b.ValidTo.IsZero() && !b.ValidTo.Equal(old.ValidTo) || len(b.Code) > len(old.Code)
}

// setForks makes a conflict of each set of rivals that differ in their words,
// with those that any of them is in conflict with already.
func setForks(tips []*Belief, rivals partition) {
	seen := make(map[*Belief]bool)
	var all []*Belief
	for _, tip := range tips {
		if seen[tip] {
			continue
		}
		for _, b := range append([]*Belief{tip}, tip.Conflict...) {
			if rivals.join(tip, b); !seen[b] {
				seen[b], all = true, append(all, b)
			}
		}
	}
	groups := make(map[*Belief][]*Belief)
	for _, b := range all {
		root := rivals.root(b)
		groups[root] = append(groups[root], b)
	}
	for _, group := range groups {
		gist := naming.Gist(group[0].Content)
		if slices.ContainsFunc(group, func(b *Belief) bool { return naming.Gist(b.Content) != gist }) {
			slices.SortFunc(group, recorded)
			for _, b := range group {
				b.Conflict = group
			}
		}
	}
}

// A partition sorts beliefs into sets. Each leads to another of its set, but for the root.
type partition map[*Belief]*Belief

func (p partition) root(b *Belief) *Belief {
	for p[b] != nil {
		if above := p[p[b]]; above != nil {
			p[b] = above // so that the way is shorter next time
		}
		b = p[b]
	}
	return b
}

// join puts b's set into a's.
func (p partition) join(a, b *Belief) {
	if a, b = p.root(a), p.root(b); a != b {
		p[b] = a
	}
}
