package compiler

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
)

// Everything that decides a belief's Status, Successor, Closer and To is in this
// file. [Fold] and [RunningFold] both go through it.

// A fate is what bears on whether a belief still holds.
type fate struct {
	expiry     time.Time    // when its statements say that it stops holding
	retraction *event.Event // the first
	end        *event.Event // the first
	tombstone  *event.Event
	cited      bool // it is a note that a fact came from

	replaces  []*Belief // directly
	reachedBy *Belief   // the earliest that replaces it, directly or through retracted ones
	cycle     []*Belief // those, itself included, that all replace one another; nil if none do
}

func (f *fate) retracted() bool {
	return f.retraction != nil || f.tombstone != nil && f.tombstone.Purged.Retracted
}

// settle works out b's state from its fate. A retraction outranks all else. Of an
// end and a successor, the earlier counts.
func (b *Belief) settle() {
	b.Status, b.Successor, b.Closer, b.To = Current, nil, nil, b.expiry
	if b.end != nil && b.tombstone == nil {
		b.Status, b.Closer = Ended, b.end
		b.until(b.end.Since())
	}
	switch next := b.reachedBy; {
	case b.retracted():
		if b.Status, b.Closer = Retracted, b.retraction; b.retraction != nil {
			b.To = b.retraction.Timestamp
		}
	case next != nil && (b.Status != Ended || cmp.Or(b.To.Compare(next.From), event.Compare(b.end, next.Event)) >= 0):
		b.Status, b.Successor, b.Closer = Superseded, next, nil
		b.until(next.From)
	case b.cited && b.Status == Current:
		b.Status = Extracted
	}
	if b.tombstone != nil {
		b.Status, b.Closer = Purged, nil
	}
}

// ClosedOnlyBy reports whether b would be current, were it not for e, a retraction or an end.
func (b *Belief) ClosedOnlyBy(e *event.Event) bool {
	none := func(other *event.Event) bool { return other == nil || other.ID == e.ID }
	return !b.IsCurrent() && b.reachedBy == nil && b.tombstone == nil && !b.cited && none(b.end) && none(b.retraction)
}

// until cuts b short at t.
func (b *Belief) until(t time.Time) {
	if b.To.IsZero() || t.Before(b.To) {
		b.To = t
	}
	if b.To.Before(b.From) {
		b.To = b.From
	}
}

// mark applies an event that targets b, or the tombstone that stands for it. Marks
// come in the order recorded.
func (b *Belief) mark(e *event.Event) {
	switch e.Kind {
	case event.Outcome, event.Confirm:
		b.credit(e)
	case event.Verdict:
		b.takeVerdict(e)
	case event.End:
		b.end = cmp.Or(b.end, e)
	case event.Retract:
		if !b.retracted() {
			b.retraction = e
		}
	case event.Purge:
		b.tombstone = e
	}
	b.settle()
}

// supersede marks every belief that an unretracted one reaches, however many
// retracted ones lie between. Beliefs that replace each other in a cycle all hold,
// until something outside the cycle replaces any of them. It returns what [rings] does.
func supersede(beliefs []*Belief) [][]*Belief {
	all := rings(beliefs)
	var successors []*Belief
	for _, ring := range all {
		if len(ring) > 1 {
			for _, b := range ring {
				b.cycle = ring
			}
		}
		if first := ring[0].firstUnretracted(); first != nil {
			successors = append(successors, first)
		}
	}
	slices.SortFunc(successors, Chronological) // so that nothing is reached twice
	for _, b := range successors {
		b.passDown(b)
	}
	return all
}

// ReplacedBeyond returns what b replaces, directly or through beliefs that are inside,
// and that is not inside itself.
func (b *Belief) ReplacedBeyond(inside func(*Belief) bool) (beyond []*Belief) {
	seen := map[*Belief]bool{b: true}
	for queue := slices.Clone(b.replaces); len(queue) > 0; queue = queue[1:] {
		if old := queue[0]; !seen[old] {
			if seen[old] = true; inside(old) {
				queue = append(queue, old.replaces...)
			} else {
				beyond = append(beyond, old)
			}
		}
	}
	return beyond
}

// Revivals returns, for each of a cluster's beliefs, those that would be current again if it alone were retracted.
func Revivals(cluster []*Belief) map[*Belief][]*Belief {
	replacers := make(map[*Belief][]*Belief)
	for _, b := range cluster {
		if !b.retracted() {
			for _, old := range b.ReplacedBeyond(func(between *Belief) bool { return between.retracted() }) {
				replacers[old] = append(replacers[old], b)
			}
		}
	}
	revivals := make(map[*Belief][]*Belief)
	for _, old := range cluster {
		if by := replacers[old]; len(by) == 1 && old.Status == Superseded && old.end == nil && !old.cited {
			revivals[by[0]] = append(revivals[by[0]], old)
		}
	}
	return revivals
}

// ring returns b's cycle, or b alone.
func (b *Belief) ring() []*Belief {
	if b.cycle == nil {
		return []*Belief{b}
	}
	return b.cycle
}

// firstUnretracted returns the earliest of b's ring that is not retracted, or nil.
func (b *Belief) firstUnretracted() (first *Belief) {
	for _, member := range b.ring() {
		if !member.retracted() {
			first = earlier(first, member)
		}
	}
	return first
}

// passDown makes successor reach whatever b, or any of its cycle, replaces outside that cycle.
func (b *Belief) passDown(successor *Belief) {
	for _, member := range b.ring() {
		for _, old := range member.replaces {
			if b.cycle == nil || old.cycle == nil || old.cycle[0] != b.cycle[0] {
				old.reach(successor)
			}
		}
	}
}

// reach gives b a successor, unless it has an earlier one.
func (b *Belief) reach(successor *Belief) {
	if earlier(b.reachedBy, successor) == b.reachedBy {
		return
	}
	for _, member := range b.ring() {
		member.reachedBy = successor
		member.settle()
	}
	if b.firstUnretracted() == nil {
		b.passDown(successor)
	}
}

func earlier(a, b *Belief) *Belief {
	if a == nil || b != nil && Chronological(b, a) < 0 {
		return b
	}
	return a
}

// rings returns the strongly connected components of the beliefs that replace
// or are replaced, each before any that reaches it (Tarjan's algorithm).
func rings(beliefs []*Belief) [][]*Belief {
	var (
		found [][]*Belief
		stack []*Belief
		low   = make(map[*Belief]int)
		visit func(*Belief) int
	)
	visit = func(b *Belief) int {
		if depth, seen := low[b]; seen {
			return depth
		}
		depth := len(stack)
		low[b], stack = depth, append(stack, b)
		for _, old := range b.replaces {
			low[b] = min(low[b], visit(old))
		}
		if low[b] == depth {
			found = append(found, slices.Clone(stack[depth:]))
			for _, member := range stack[depth:] {
				low[member] = math.MaxInt
			}
			stack = stack[:depth]
		}
		return low[b]
	}
	for _, b := range beliefs {
		if len(b.replaces) > 0 {
			visit(b)
		}
	}
	return found
}
