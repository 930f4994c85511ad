package recall

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// This file has the part of the check that follows the guesses which writes have recorded.

const (
	maxBeside = 2 // later facts that come with an item
	maxWas    = 5 // earlier ones that are shown under it
)

// guesses finds the pairs of one check's candidates.
type guesses struct {
	purpose
	pairs  *plan.Pairs       // nil if no candidate is from a log
	paired map[string]bool   // by id, the candidates that any guess is on
	under  map[string]string // by a displaced fact's name, the one that it is shown under
	err    error
}

func guessesOn(candidates []candidate, p purpose) *guesses {
	g := &guesses{purpose: p, under: make(map[string]string)}
	var names []string
	for _, c := range candidates {
		if !c.source.indexed() {
			if names = append(append(names, c.match.Name), c.match.Sources...); g.pairs == nil {
				g.pairs = plan.ReadPairs(c.source.together, p.knownAt)
			}
		}
	}
	if g.pairs != nil {
		g.paired = g.pairs.Paired(names)
	}
	return g
}

func (g *guesses) failure() error {
	if g.pairs == nil {
		return nil
	}
	return cmp.Or(g.err, g.pairs.Err)
}

// holds reports whether b is in force at the time that the read is about.
func (g *guesses) holds(b *compiler.Belief) bool {
	begun := g.now
	if !g.past {
		begun = begun.Add(cache.ClockSkew)
	}
	return b.Status != compiler.Retracted && b.Status != compiler.Purged && !b.From.After(begun) && (b.To.IsZero() || b.To.After(g.now))
}

// A side is the other fact of a pair, which has passed the check.
type side struct {
	served
	compiler.Pair
}

// sides returns the older and the newer facts that s is paired with, the latest first.
func (g *guesses) sides(s served) (older, newer []side) {
	probed := func(name string) bool { return g.paired[naming.BareID(name)] }
	if g.pairs == nil || s.source.indexed() || s.belief == nil && !probed(s.ID) && !slices.ContainsFunc(s.match.Sources, probed) || s.belief != nil && !slices.ContainsFunc(s.belief.Names(), probed) {
		return nil, nil
	}
	b := g.pairs.Named(s.ID)
	if b == nil {
		return nil, nil
	}
	for _, p := range slices.Backward(g.pairs.With(b)) {
		other, list := p.Newer, &newer
		if other == b {
			other, list = p.Older, &older
		}
		if !g.holds(p.Older) || !g.holds(p.Newer) || slices.Contains(b.Conflict, other) || len(*list) == maxWas || list == &older && !plan.Displaces(p) {
			continue
		}
		if it, ok := g.pass(s.candidate, other); ok {
			*list = append(*list, side{it, p})
		}
	}
	return older, newer
}

// pass checks b, which comes on the strength of c.
func (g *guesses) pass(c candidate, b *compiler.Belief) (served, bool) {
	home, err := c.source.home(b)
	next := []candidate{c.standIn(home, b)}
	waiting, waitingErr := waitingAmong(next, g.advice)
	it := served{Item: next[0].item(g.purpose), candidate: next[0]}
	for _, name := range b.Names() {
		g.paired[naming.BareID(name)] = true
	}
	g.err = cmp.Or(g.err, err, waitingErr, it.examine(g.purpose))
	return it, !it.withheld(g.purpose) && !it.altered && !waiting[b.Name]
}

// apply notes on s what it is paired with. If the reader goes by the items, it also returns the
// candidates that must come before s and just after it, and whether s is only shown under the first of those.
func (g *guesses) apply(s *served) (before, after []candidate, displaced bool) {
	older, newer := g.sides(*s)
	for i := 0; i < len(older) && len(s.Was) < maxWas; i++ {
		if old := older[i]; old.ID != s.ID && !slices.ContainsFunc(s.Was, func(d fact.Dated) bool { return d.ID == old.ID }) {
			further, _ := g.sides(old.served)
			s.Was, older = append(s.Was, old.Dated()), append(older, further...)
		}
	}
	if i := slices.IndexFunc(newer, func(n side) bool { return plan.Displaces(n.Pair) && g.top(n.ID) != s.ID }); i >= 0 && g.arranges() {
		g.under[s.ID], newer[i].forOlder = newer[i].ID, s.Text
		return []candidate{newer[i].candidate}, nil, true
	}
	if slices.ContainsFunc(newer, func(n side) bool { return n.Probable }) {
		s.flag(fact.PossiblyOutdated, true)
		newer = slices.DeleteFunc(newer, func(n side) bool { return !n.Probable }) // or they would pass for its replacements too
	}
	for _, n := range newer[:min(len(newer), maxBeside)] {
		s.Later, n.forOlder = append(s.Later, n.Dated()), s.Text
		switch n.beside = true; {
		case !g.arranges() || s.beside: // or one match could bring a whole chain
		case plan.Leads(n.Pair) && n.Newer.Credit.Reliability() >= n.Older.Credit.Reliability():
			before = append(before, n.candidate)
		default:
			after = append(after, n.candidate)
		}
	}
	return before, after, false
}

// arranges reports whether the pairs decide what is served. The timeline has chosen its own order.
func (g *guesses) arranges() bool { return g.advice && !g.timeline }

// top returns the fact that a name is shown under, or the name itself.
func (g *guesses) top(name string) string {
	for g.under[name] != "" {
		name = g.under[name]
	}
	return name
}
