package compiler

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler/event"
)

// A Pair is two beliefs, and the guess that stands between them. It ties no subjects
// together, and changes neither's status.
type Pair struct {
	Older, Newer *Belief
	Probable     bool         // the newer probably replaces the older; else they are about the same thing
	By           *event.Event // that recorded the guess
}

// Pairs returns what stands of some guesses, in the order recorded. The last guess on
// two beliefs counts, until a person confirms the older. named may return nil.
func Pairs(guesses []event.Guess, named func(string) *Belief) []Pair {
	var pairs []Pair
	seen := make(map[[2]*Belief]bool)
	for _, g := range slices.SortedFunc(slices.Values(guesses), func(a, b event.Guess) int {
		return cmp.Or(event.Compare(b.By, a.By), cmp.Compare(b.Older, a.Older), cmp.Compare(b.Newer, a.Newer), cmp.Compare(a.Degree, b.Degree))
	}) {
		older, newer := named(g.Older), named(g.Newer)
		if older == nil || newer == nil || older == newer || seen[[2]*Belief{older, newer}] {
			continue
		}
		seen[[2]*Belief{older, newer}], seen[[2]*Belief{newer, older}] = true, true
		kept := older.Confirmed != nil && event.Compare(older.Confirmed, newer.Stated().Event) > 0
		if !kept && (g.Degree == event.MayReplace || g.Degree == event.Resembles) {
			pairs = append(pairs, Pair{older, newer, g.Degree == event.MayReplace, g.By})
		}
	}
	slices.Reverse(pairs)
	return pairs
}

// pair has a page show each probable replacement among its own facts, as it does a dispute.
func (g *graph) pair() {
	var guesses []event.Guess
	for _, n := range g.nodes {
		guesses = append(guesses, n.Guesses()...)
	}
	for _, e := range g.decisions {
		guesses = append(guesses, e.Guesses()...)
	}
	for _, p := range Pairs(guesses, func(name string) *Belief {
		if nodes := g.resolve([]string{name}); len(nodes) == 1 {
			return nodes[0].belief
		}
		return nil
	}) {
		a, b := p.Older, p.Newer
		if p.Probable && a.Plain() && b.Plain() && a.Conflict == nil && b.Conflict == nil && a.Path == b.Path && Chronological(a, b) < 0 && !slices.Contains(a.Disputed, b) {
			a.Disputed = append(a.Disputed, b)
		}
	}
}
