package compiler

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/wording"
)

// Plain reports whether b is a current statement on a page, rather than a
// section, a turn or prose. Only those are merged or disputed.
func (b *Belief) Plain() bool {
	return b.Status == Current && b.Is(event.ShapeStatement) && !b.Ephemeral()
}

// eachPair visits the plain beliefs of one subject and page that decisions of a
// kind name together, the earlier first.
func (g *graph) eachPair(kind event.Kind, visit func(a, b *Belief)) {
	for _, e := range g.decisions {
		if e.Kind != kind {
			continue
		}
		targets := g.resolve(e.Targets)
		for _, m := range targets {
			for _, n := range targets {
				a, b := m.belief, n.belief
				if a.Plain() && b.Plain() && a.Conflict == nil && b.Conflict == nil && a.Slug == b.Slug && a.Path == b.Path && Chronological(a, b) < 0 {
					visit(a, b)
				}
			}
		}
	}
}

// MergeOrder orders the beliefs of a merge: the first one's words and details stand for all.
func MergeOrder(a, b *Belief) int {
	return cmp.Or(trueFirst(slot(a.Event) != "", slot(b.Event) != ""), trueFirst(a.Pin, b.Pin), recorded(a, b))
}

// merge makes one belief of those that a merge names. It comes after retraction
// and supersession, so dropping one wording on another branch leaves the other.
func (g *graph) merge(beliefs []*Belief) ([]*Belief, partition) {
	into := make(partition)
	g.eachPair(event.Merge, func(a, b *Belief) {
		if a, b = into.root(a), into.root(b); MergeOrder(a, b) > 0 {
			a, b = b, a
		}
		into.join(a, b)
	})
	if len(into) == 0 {
		return beliefs, into
	}
	for _, n := range g.nodes {
		n.belief = into.root(n.belief)
	}
	for _, b := range beliefs {
		if b.Successor = into.root(b.Successor); into[b] != nil {
			into.root(b).absorb(b)
		}
	}
	return slices.DeleteFunc(beliefs, func(b *Belief) bool { return into[b] != nil }), into
}

// followMerges gives each merged belief's place among the replacements to the one that
// speaks for it, from where a [RunningFold] carries on.
func followMerges(rings [][]*Belief, merged partition) {
	if len(merged) == 0 {
		return
	}
	for _, b := range slices.Concat(rings...) {
		b.reachedBy = merged.root(b.reachedBy)
		for i, old := range b.replaces {
			b.replaces[i] = merged.root(old)
		}
		if root := merged.root(b); root != b {
			root.replaces = append(root.replaces, b.replaces...)
		}
	}
}

// absorb gives b the provenance, trust and credit of another belief.
func (b *Belief) absorb(other *Belief) {
	b.Statements = slices.Concat(b.Statements, other.Statements)
	slices.SortStableFunc(b.Statements, func(s, t Statement) int { return event.Compare(s.Event, t.Event) })
	if b.Best = min(b.Best, other.Best); other.From.Before(b.From) {
		b.From = other.From
	}
	b.takeCredit(other)
}

// dispute notes on each belief the later ones that may contradict it.
func (g *graph) dispute() {
	g.eachPair(event.Dispute, func(older, newer *Belief) {
		if !older.ConfirmedSince(newer) && !slices.Contains(older.Disputed, newer) {
			older.Disputed = append(older.Disputed, newer)
		}
	})
}

// ConfirmedSince reports whether a person has checked b since other was recorded.
func (b *Belief) ConfirmedSince(other *Belief) bool {
	return b.Confirmed != nil && event.Compare(b.Confirmed, other.Stated().Event) > 0
}

// disputes returns, for each statement that is in any, the group that disputes join, newest first.
func disputes(statements []*Belief) map[*Belief][]*Belief {
	near := make(map[*Belief][]*Belief)
	for _, b := range statements {
		for _, later := range b.Disputed {
			near[b], near[later] = append(near[b], later), append(near[later], b)
		}
	}
	seen, groups := make(map[*Belief]bool), make(map[*Belief][]*Belief)
	for _, b := range statements {
		if near[b] == nil {
			continue
		}
		var group []*Belief
		for queue := []*Belief{b}; len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !seen[next] {
				seen[next], group, queue = true, append(group, next), append(queue, near[next]...)
			}
		}
		slices.SortFunc(group, func(a, b *Belief) int { return Chronological(b, a) })
		for _, member := range group {
			groups[member] = group
		}
	}
	return groups
}

// Related returns the links of all b's statements.
func (b *Belief) Related() []event.Link {
	links := slices.Clip(b.Links)
	for _, s := range b.Statements {
		if s.Event != b.Event {
			links = append(links, s.Links...)
		}
	}
	return links
}

// promotion is the attribution of a fact that was drawn from episodes.
func promotion(b *Belief) string {
	var sources []string
	for _, s := range b.Statements {
		sources = append(sources, s.Sources...)
	}
	noun := "episode"
	if b.Model != "" {
		noun = "source" // a model also draws on lasting facts
	}
	return "Drawn from " + wording.Count(len(distinct(sources)), noun) + ", as of " + day(b.From) + "."
}
