package viewer

import (
	"math"
	"slices"
)

// A graph is pages and the links between them, laid out for an SVG.
type graph struct {
	Width, Height float64
	Nodes         []node
	Edges         [][2]*node
	Omitted       int // linked pages for which there is no room
}

type node struct {
	Page    *page
	X, Y, R float64
	Named   bool // if not, its title shows when it is pointed at
}

// Past these, a picture stops being readable.
const (
	maxNodes = 150
	maxNamed = 30
)

// graph draws the pages that have the most links.
func (s *site) graph() graph {
	degree := func(p *page) int { return len(p.In) + len(p.Out) }
	linked := slices.DeleteFunc(slices.Clone(s.pages), func(p *page) bool { return degree(p) == 0 })
	slices.SortStableFunc(linked, func(a, b *page) int { return degree(b) - degree(a) })
	g := graph{Width: 960, Height: min(640, 160+16*float64(len(linked))), Omitted: max(0, len(linked)-maxNodes)}
	g.Nodes = make([]node, len(linked)-g.Omitted)
	index := make(map[*page]*node)
	for i := range g.Nodes {
		y, x := math.Sincos(2.4 * float64(i)) // a sunflower's spiral, so that no two start together
		far := math.Sqrt(float64(i + 1))
		g.Nodes[i] = node{Page: linked[i], X: far * x, Y: far * y, R: min(12, 3+math.Sqrt(float64(degree(linked[i]))))}
		index[linked[i]] = &g.Nodes[i]
	}
	for _, n := range g.Nodes {
		for _, to := range n.Page.Out {
			if index[to] != nil {
				g.Edges = append(g.Edges, [2]*node{index[n.Page], index[to]})
			}
		}
	}
	g.relax()
	g.fit()
	g.name()
	return g
}

// relax is Fruchterman and Reingold's layout, with a pull to the centre that keeps islands near.
func (g *graph) relax() {
	const rounds, gravity = 200, 1.0
	for round := range rounds {
		moves := make(map[*node]complex128, len(g.Nodes))
		at := func(n *node) complex128 { return complex(n.X, n.Y) }
		for i := range g.Nodes {
			n := &g.Nodes[i]
			move := -gravity * at(n)
			for j := range g.Nodes {
				d := at(n) - at(&g.Nodes[j])
				move += d / complex(max(real(d)*real(d)+imag(d)*imag(d), 1e-4), 0)
			}
			moves[n] = move
		}
		for _, e := range g.Edges {
			d := at(e[1]) - at(e[0])
			pull := d * complex(0.2*math.Hypot(real(d), imag(d)), 0)
			moves[e[0]] += pull
			moves[e[1]] -= pull
		}
		for n, move := range moves {
			scale := min(0.2, (1-float64(round)/rounds)/math.Hypot(real(move), imag(move)))
			n.X, n.Y = n.X+scale*real(move), n.Y+scale*imag(move)
		}
	}
}

func (g *graph) fit() {
	var reachX, reachY float64
	for _, n := range g.Nodes {
		reachX, reachY = max(reachX, math.Abs(n.X), 1), max(reachY, math.Abs(n.Y), 1)
	}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		n.X, n.Y = g.Width/2+n.X/reachX*(g.Width/2-100), g.Height/2+n.Y/reachY*(g.Height/2-35)
	}
}

// name gives titles to the most linked pages, where they would not overlap.
func (g *graph) name() {
	var named []node
	for i, n := range g.Nodes {
		if len(named) < maxNamed && !slices.ContainsFunc(named, func(o node) bool { return math.Abs(o.X-n.X) < 170 && math.Abs(o.Y-n.Y) < 22 }) {
			g.Nodes[i].Named, named = true, append(named, n)
		}
	}
}
