package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Pairs finds the guesses that stand. It keeps its first failure, and finds nothing after that.
type Pairs struct {
	*Beliefs
	Err error

	knownAt time.Time
	own     *[]*event.Event // of the write, if it is for one
}

// ReadPairs returns the pairs of a log, as they were known at a time unless that is zero.
func ReadPairs(tx *cache.Tx, knownAt time.Time) *Pairs {
	ps := &Pairs{knownAt: knownAt, own: new([]*event.Event)}
	ps.Beliefs = newBeliefs(tx.KnownAt(knownAt).Beliefs, tx.Log, func(err error) { ps.Err = cmp.Or(ps.Err, err) })
	return ps
}

// Paired returns the ids among some names that any guess is on. It folds nothing.
func (ps *Pairs) Paired(names []string) map[string]bool {
	events, err := ps.log.GuessesOn(names)
	ps.check(err)
	paired := make(map[string]bool)
	for _, g := range ps.guessesIn(events) {
		paired[naming.BareID(g.Older)], paired[naming.BareID(g.Newer)] = true, true
	}
	return paired
}

// With returns the pairs that b is in, whatever has become of either side.
func (ps *Pairs) With(b *compiler.Belief) []compiler.Pair {
	names := b.Names()
	events, err := ps.log.GuessesOn(names)
	ps.check(err)
	own := (*ps.own)[max(0, len(*ps.own)-maxCompared):]
	return compiler.Pairs(slices.DeleteFunc(ps.guessesIn(append(events, own...)), func(g event.Guess) bool {
		return !slices.Contains(names, g.Older) && !slices.Contains(names, g.Newer)
	}), ps.Named)
}

// Open returns the pairs of which both sides are current, and in no conflict with each other.
func (ps *Pairs) Open() []compiler.Pair {
	events, err := ps.log.Guesses()
	ps.check(err)
	return slices.DeleteFunc(compiler.Pairs(ps.guessesIn(events), ps.Named), func(p compiler.Pair) bool { return !open(p) })
}

func open(p compiler.Pair) bool {
	return p.Older.IsCurrent() && p.Newer.IsCurrent() && !slices.Contains(p.Older.Conflict, p.Newer)
}

func (ps *Pairs) guessesIn(events []*event.Event) (guesses []event.Guess) {
	for _, e := range events {
		if ps.knownAt.IsZero() || !e.Timestamp.After(ps.knownAt) {
			guesses = append(guesses, e.Guesses()...)
		}
	}
	return guesses
}

// Leads reports whether trust and pins let the newer of a pair come before the older.
func Leads(p compiler.Pair) bool {
	trusted := p.Newer.Best <= p.Older.Best || p.Newer.Confirmed != nil
	return trusted && !Yields(p.Newer, p.Older) && (p.Newer.Pin || !p.Older.Pin)
}

// Displaces reports whether the older of a pair is served only under the newer.
func Displaces(p compiler.Pair) bool { return p.Probable && Leads(p) && !p.Older.Pin }

// Keep plans e, a person's word that the facts which ids name hold beside those that they are
// paired with. That is a confirmation of each older fact, and it returns those.
func (f *Facts) Keep(ids []string, e event.Event) (kept []*compiler.Belief, err error) {
	named, err := f.named(ids)
	if err != nil {
		return nil, err
	}
	for _, b := range named {
		pairs := slices.DeleteFunc(f.pairs.With(b), func(p compiler.Pair) bool { return !open(p) })
		for _, old := range f.beliefs.Of(b.Slug) {
			for _, later := range old.Disputed {
				if old == b || later == b {
					pairs = append(pairs, compiler.Pair{Older: old, Newer: later, Probable: true})
				}
			}
		}
		if len(pairs) == 0 {
			return nil, fault.New("%s is not paired with another current fact", naming.Brief(b.Name)).Next(`"engram9 review" lists the pairs`)
		}
		// Of several, the one that is meant has both sides named, or else is up for review with b as its older.
		for _, meant := range []func(compiler.Pair) bool{
			func(p compiler.Pair) bool { return slices.Contains(named, p.Older) && slices.Contains(named, p.Newer) },
			func(p compiler.Pair) bool { return p.Probable && p.Older == b },
			func(p compiler.Pair) bool { return p.Probable },
			func(p compiler.Pair) bool { return p.Older == b },
		} {
			if slices.ContainsFunc(pairs, meant) {
				pairs = slices.DeleteFunc(pairs, func(p compiler.Pair) bool { return !meant(p) })
			}
		}
		for _, p := range pairs {
			if !slices.Contains(kept, p.Older) {
				kept = append(kept, p.Older)
			}
		}
	}
	for _, b := range kept {
		err = cmp.Or(err, f.mark(new(e), event.Confirm, []*compiler.Belief{b}))
	}
	return kept, err
}
