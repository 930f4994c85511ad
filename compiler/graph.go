package compiler

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A graph is a log with each event once and its references resolved.
type graph struct {
	nodes []*node            // facts and notes, in the order recorded
	marks []*event.Event     // what targets them, in the order recorded
	byID  map[string][]*node // more than one if texts share an id

	decisions []*event.Event // merges, disputes, pairings, archivings and restorings, in the order recorded
}

// A node is a statement in the graph of what replaces what.
type node struct {
	Statement
	copies   []*event.Event // every line with this id and text
	replaces []*node
	belief   *Belief
	height   int // see measure
}

func newGraph(events []*event.Event) *graph {
	g := &graph{byID: make(map[string][]*node, len(events))}
	for _, e := range events {
		switch {
		case e.Kind == event.Merge || e.Kind == event.Dispute || e.Kind == event.Pairing || e.Kind == event.Archive || e.Kind == event.Restore:
			g.decisions = append(g.decisions, e)
		case e.Is(event.ShapeMark):
			g.marks = append(g.marks, e)
		case e.OnPage() || e.IsNote() || e.StandsIn():
			g.add(e)
		}
	}
	for _, n := range g.nodes {
		if n.Name = n.ID; len(g.byID[n.ID]) > 1 {
			n.Name = clash(n.Event)
		}
	}
	slices.SortFunc(g.nodes, func(a, b *node) int {
		return cmp.Or(event.Compare(asRecorded(a.Event), asRecorded(b.Event)), cmp.Compare(a.Name, b.Name))
	})
	for _, events := range [][]*event.Event{g.marks, g.decisions} {
		slices.SortFunc(events, func(a, b *event.Event) int { return cmp.Or(event.Compare(a, b), bytes.Compare(a.Line, b.Line)) })
	}
	for _, n := range g.nodes {
		g.link(n)
	}
	return g
}

// add files e under its id. Of two lines with one id and text, the smaller
// stands for both, whichever came first.
func (g *graph) add(e *event.Event) {
	for _, n := range g.byID[e.ID] {
		if sameText(n.Event, e) {
			n.copies = append(n.copies, e)
			if e.IsTombstone() == n.IsTombstone() && bytes.Compare(e.Line, n.Line) < 0 || e.IsTombstone() && !n.IsTombstone() {
				n.Event = e
			}
			return
		}
	}
	n := &node{Statement: Statement{Event: e}, copies: []*event.Event{e}}
	g.byID[e.ID] = append(g.byID[e.ID], n)
	g.nodes = append(g.nodes, n)
}

func sameText(a, b *event.Event) bool {
	if a.StandsIn() || b.StandsIn() {
		return a.StandsIn() && b.StandsIn() && a.Purged.Name == b.Purged.Name
	}
	return a.Content == b.Content
}

// clash returns e's name where texts share its id.
func clash(e *event.Event) string {
	if e.StandsIn() && e.Purged.Name != "" {
		return e.Purged.Name
	}
	return naming.Clash(e.ID, e.Content)
}

func (n *node) isFact() bool {
	return n.Kind == event.Fact || n.StandsIn() && n.Purged.Kind == event.Fact
}

// link adds the edges that any copy of n records, in an order that does not
// depend on the order of the copies.
func (g *graph) link(n *node) {
	slices.SortFunc(n.copies, func(a, b *event.Event) int { return bytes.Compare(a.Line, b.Line) })
	for _, e := range n.copies {
		n.replaces = append(n.replaces, g.resolve(e.Supersedes)...)
		for _, later := range g.resolve(e.SupersededBy) {
			later.replaces = append(later.replaces, n)
		}
	}
}

// resolve returns the statements that names refer to. A bare id means every
// text that has it, and a name that nothing has is passed over: its event may
// be on a branch that has not been merged.
func (g *graph) resolve(names []string) []*node {
	var found []*node
	for _, name := range names {
		start := len(found)
		found = append(found, g.byID[name]...)
		if id := naming.BareID(name); id != name {
			for _, n := range g.byID[id] {
				if clash(n.Event) == name || n.StandsIn() && n.Purged.Name == "" {
					found = append(found, n)
				}
			}
		}
		slices.SortFunc(found[start:], func(a, b *node) int { return cmp.Compare(a.Name, b.Name) })
	}
	return found
}
