package timeline

import (
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// maxGuessed bounds how many facts the guesses bring into one story.
const maxGuessed = 200

// guessedWith returns the pairs that lead on from some beliefs. Those that are only about the
// same thing count for one step, and only where no surer pair has either side in that role.
func guessedWith(ps *plan.Pairs, from []*compiler.Belief) (pairs []compiler.Pair) {
	queue := slices.Clone(from)
	var loose []compiler.Pair
	for i := 0; i < min(len(queue), len(from)+maxGuessed); i++ {
		for _, p := range ps.With(queue[i]) {
			switch {
			case !answerable(p.Older) || !answerable(p.Newer) || p.Older.Successor != nil || !p.Probable && i >= len(from):
				continue
			case !p.Probable:
				loose = append(loose, p)
			case !slices.ContainsFunc(pairs, func(o compiler.Pair) bool { return o.Older == p.Older && o.Newer == p.Newer }):
				pairs = append(pairs, p)
			}
			for _, b := range []*compiler.Belief{p.Older, p.Newer, p.Newer.Successor} {
				if b != nil && !slices.Contains(queue, b) {
					queue = append(queue, b)
				}
			}
		}
	}
	for _, p := range loose {
		if !slices.ContainsFunc(pairs, func(o compiler.Pair) bool { return o.Older.Name == p.Older.Name || o.Newer.Name == p.Newer.Name }) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// followGuesses adds to s the facts that its own are paired with, and makes each newer one the
// Successor of the older, whose status stays.
func (s *Story) followGuesses(tx *cache.Tx) error {
	ps := plan.ReadPairs(tx, time.Time{})
	var names []string
	for _, b := range s.Beliefs {
		names = append(names, b.Names()...)
	}
	paired := ps.Paired(names)
	if len(paired) == 0 {
		return ps.Err
	}
	var from []*compiler.Belief
	for i, b := range s.Beliefs {
		if same := ps.Named(b.Name); same != nil { // so that all are of one fold
			s.Beliefs[i] = same
		}
		if slices.ContainsFunc(b.Names(), func(name string) bool { return paired[naming.BareID(name)] }) {
			from = append(from, s.Beliefs[i])
		}
	}
	s.Guesses = make(map[*compiler.Belief]fact.Guess)
	for _, p := range guessedWith(ps, from) {
		if p.Older.Successor != nil || leadsTo(p.Newer, p.Older) {
			continue
		}
		if p.Older.Successor, s.Guesses[p.Older] = p.Newer, fact.Possible; p.Older.Status == compiler.Ended {
			delete(s.Guesses, p.Older) // someone has settled it
		} else if p.Probable {
			s.Guesses[p.Older] = fact.Probable
		}
		for b := p.Older; b != nil; b = b.Successor {
			if !slices.Contains(s.Beliefs, b) {
				s.Beliefs = append(s.Beliefs, b)
			}
		}
	}
	return ps.Err
}

func leadsTo(from, to *compiler.Belief) bool {
	for from != nil && from != to {
		from = from.Successor
	}
	return from == to
}

// guessed returns m among the facts that it is paired with, oldest first, if there are any.
func (a *asker) guessed(m cache.Match) (c chain) {
	if a.Kind == tense.During || a.Kind == tense.Gone || a.Kind == tense.Held || a.err != nil {
		return nil
	}
	if a.pairs == nil {
		a.pairs = plan.ReadPairs(a.tx, a.knownAt)
	}
	if b := a.pairs.Named(m.Name); b != nil {
		for _, p := range guessedWith(a.pairs, chain{b}) {
			if plan.Leads(p) {
				c = append(c, p.Older, p.Newer)
			}
		}
	}
	a.err = a.pairs.Err
	slices.SortFunc(c, compiler.Chronological)
	return slices.Compact(c)
}
