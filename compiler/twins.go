package compiler

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A claim is what two facts must share to say the same thing.
type claim struct {
	slug, slot, gist string
	episode          string // the page, since the same thing can happen on two days
}

// believe gathers the graph's statements into beliefs. Equal facts are one
// belief unless one descends from the other: in A, B, A the second A is new.
func (g *graph) believe() []*Belief {
	equal := make(map[claim][]*node, len(g.nodes))
	speakers := g.moves()
	for _, n := range g.nodes {
		b := newBelief(n.Statement)
		if n.belief = b; n.IsNote() || n.StandsIn() || speakers[n] != nil {
			continue
		}
		c := claim{slug: b.Slug, slot: slot(n.Event), gist: naming.Gist(n.Content)}
		if strings.HasPrefix(b.Path, "episodic/") {
			c.episode = b.Path
		}
		equal[c] = append(equal[c], n)
	}
	acyclic := g.measure()
	for _, nodes := range equal {
		if len(nodes) > 1 && !(acyclic && inOneChain(nodes)) {
			unite(nodes, acyclic)
		}
	}
	beliefs := make([]*Belief, 0, len(g.nodes))
	for _, n := range g.nodes {
		if speaker := speakers[n]; speaker != nil {
			n.belief = speaker.belief
			n.belief.join(n.Statement)
			slices.SortStableFunc(n.belief.Statements, func(s, t Statement) int { return event.Compare(s.Event, t.Event) })
		} else if n.belief.Event == n.Event {
			beliefs = append(beliefs, n.belief)
		}
	}
	return beliefs
}

// measure gives each node a height above all that it replaces. It returns false if
// a cycle makes that impossible.
func (g *graph) measure() (acyclic bool) {
	const entered = -1
	acyclic = true
	var visit func(*node) int
	visit = func(n *node) int {
		if n.height == 0 {
			n.height = entered
			below := 0
			for _, old := range n.replaces {
				below = max(below, visit(old))
			}
			n.height = below + 1
		}
		acyclic = acyclic && n.height != entered
		return n.height
	}
	for _, n := range g.nodes {
		visit(n)
	}
	return acyclic
}

// inOneChain reports whether each node replaces the one before, as a restatement does.
func inOneChain(nodes []*node) bool {
	for i, n := range nodes[1:] {
		if !slices.Contains(n.replaces, nodes[i]) {
			return false
		}
	}
	return true
}

// unite gives one belief to the equal nodes of each generation, where a node's
// generation is the most equal nodes that any chain of supersession below it
// passes through.
func unite(equal []*node, acyclic bool) {
	member := make(map[*node]bool, len(equal))
	lowest := equal[0].height
	for _, n := range equal {
		member[n], lowest = true, min(lowest, n.height)
	}
	known := make(map[*node]int)
	var generation func(*node) int
	generation = func(n *node) int {
		g, seen := known[n]
		if seen || acyclic && n.height <= lowest { // no equal node lies below
			return g
		}
		known[n] = 0 // ends the walk on a cycle
		for _, old := range n.replaces {
			below := generation(old)
			if member[old] {
				below++
			}
			g = max(g, below)
		}
		known[n] = g
		return g
	}

	first := make(map[int]*Belief)
	for _, n := range equal {
		g := generation(n)
		b := first[g]
		if b == nil {
			first[g] = n.belief
			continue
		}
		n.belief = b
		b.join(n.Statement)
	}
}

// join adds to b a statement that says the same.
func (b *Belief) join(s Statement) {
	b.Statements, b.Best = append(b.Statements, s), min(b.Best, s.Tier())
	if s.Since().Before(b.From) {
		b.From = s.Since()
	}
	if s.ValidTo.IsZero() || !b.expiry.IsZero() && s.ValidTo.After(b.expiry) {
		b.expiry = s.ValidTo
	}
	b.settle()
}
