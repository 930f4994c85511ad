package compiler

import (
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A fact moves to another subject by a copy that rewords it. To a release that knows
// nothing of moves that is a supersession. Here the two are one belief, so whatever any
// branch says of either holds for both.

// moves returns, for each node that a move has left behind, the copy that speaks for it:
// of those that were not moved in turn, the last recorded.
func (g *graph) moves() map[*node]*node {
	copies, left := make(map[*node][]*node), make(map[*node]bool)
	for _, n := range g.nodes {
		if n.MovedBy == "" {
			continue
		}
		for _, old := range g.resolve(n.Rewords) {
			if old != n && slices.Contains(n.replaces, old) && differOnlyInPlace(n.Event, old.Event) {
				copies[n], copies[old], left[old] = append(copies[n], old), append(copies[old], n), true
			}
		}
	}
	speakers := make(map[*node]*node)
	for _, n := range slices.Backward(g.nodes) {
		if left[n] || speakers[n] != nil {
			continue
		}
		for queue := slices.Clone(copies[n]); len(queue) > 0; queue = queue[1:] {
			if other := queue[0]; other != n && speakers[other] == nil {
				speakers[other], queue = n, append(queue, copies[other]...)
			}
		}
	}
	return speakers
}

// differOnlyInPlace keeps a change of any other kind from passing for a move.
func differOnlyInPlace(a, b *event.Event) bool {
	return a.Is(event.ShapeStatement) && b.Is(event.ShapeStatement) && a.Ephemeral() == b.Ephemeral() &&
		a.Content == b.Content && a.Key == b.Key && a.Pin == b.Pin && a.Trigger == b.Trigger &&
		a.Actor == b.Actor && a.Via == b.Via && a.Tier() == b.Tier() && a.Since().Equal(b.Since()) && a.ValidTo.Equal(b.ValidTo)
}

// Stated returns the statement by which b was made, and not a copy that moved it.
func (b *Belief) Stated() Statement {
	if b.MovedBy != "" {
		for _, s := range b.Statements {
			if s.MovedBy == "" && s.Content == b.Content {
				return s
			}
		}
	}
	return b.Statement
}

// Left returns the pages that b has been moved from.
func (b *Belief) Left() (pages []string) {
	if len(b.Statements) == 1 || !b.shown() {
		return nil
	}
	for _, s := range b.Statements {
		if _, page := naming.Home(s.Event); page != b.Home() && b.WasMoved(s) {
			pages = append(pages, page)
		}
	}
	return pages
}

// WasMoved reports whether another of b's statements is a moved copy of s.
func (b *Belief) WasMoved(s Statement) bool {
	return slices.ContainsFunc(b.Statements, func(c Statement) bool { return c.MovedBy != "" && slices.Contains(c.Rewords, s.Name) })
}

// Unlink drops p's links to the pages that vacated accepts: those that all their
// facts have been moved from. [Pages] does so for the pages that it is given.
func (p *Page) Unlink(vacated func(page string) bool) { p.vacated = vacated }

// linkable reports whether a page that a fact links to is one to lead to.
func (p *Page) linkable(page string) bool {
	return naming.ValidPage(page) && (p.vacated == nil || !p.vacated(page))
}

// Left returns the pages that p's facts have been moved from.
func (p *Page) Left() (pages []string) {
	for _, b := range p.all {
		pages = append(pages, b.Left()...)
	}
	return pages
}
