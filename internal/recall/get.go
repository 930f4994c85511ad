package recall

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/input/follow"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// A Belief is an item, with what replaced it and what it is in conflict with.
type Belief struct {
	fact.Item
	SupersededBy string
	Conflicts    []fact.Ref
}

// Get returns the belief with an id, or a unique suffix of one, or else a followed section or commit.
func (r Reader) Get(ctx context.Context, id string) (Belief, error) {
	got, err := r.getRecorded(ctx, id)
	if errors.Is(err, cache.ErrUnknownID) && follow.MayName(id) {
		return r.getFollowed(ctx, id, err)
	}
	return got, err
}

func (r Reader) getRecorded(ctx context.Context, id string) (Belief, error) {
	return read(ctx, r.Sources, func(sources []snapshot) (got Belief, err error) {
		s := &sources[0]
		b, err := s.together.Beliefs.Resolve(id)
		if err != nil {
			return got, err
		}
		rivals := slices.DeleteFunc(slices.Clone(b.Conflict), func(other *compiler.Belief) bool { return other == b })
		items, err := check(append(s.lookedUp(b), s.lookedUp(rivals...)...), purpose{now: time.Now()})
		if err != nil {
			return got, err
		}
		got = Belief{Item: items[0].Item, Conflicts: []fact.Ref{}}
		got.Credit = fact.CreditOf(b)
		for _, rival := range items[1:] {
			got.Conflicts = append(got.Conflicts, rival.Ref)
		}
		if b.Successor != nil {
			got.SupersededBy = b.Successor.Name
		}
		return got, nil
	})
}

const similarTerms = 32 // of a long text, those at its start

// Similar returns at most limit current facts that share half of f's words, or any word
// and its subject, nearest first.
func (r Reader) Similar(ctx context.Context, f fact.Ref, limit int) ([]fact.Hit, error) {
	terms := search.Terms(f.Text)
	terms = slices.Compact(slices.Sorted(slices.Values(terms[:min(len(terms), similarTerms)])))
	return read(ctx, r.Sources, func(sources []snapshot) ([]fact.Hit, error) {
		now, lists := time.Now(), make([][]candidate, len(sources))
		for i := range sources {
			matches, err := sources[i].tx.Matches.Search(terms, cache.Scope{Now: now}, 4*limit+1)
			if err != nil {
				return nil, err
			}
			for _, m := range matches {
				if len(lists[i]) >= limit || m.Name == f.ID || m.Authored != nil {
					continue
				}
				theirs := search.Terms(m.Content)
				shared := len(slices.DeleteFunc(slices.Clone(terms), func(t string) bool { return !slices.Contains(theirs, t) }))
				if shared > 0 && (2*shared >= len(terms) || f.Subject != naming.Unplaced && strings.EqualFold(m.Subject, f.Subject)) {
					m.Score = float64(shared) / float64(len(terms))
					lists[i] = append(lists[i], sources[i].matched(m)...)
				}
			}
		}
		items, err := check(merge(lists, slices.Repeat([]float64{1}, len(lists))), purpose{now: now, limit: limit})
		return hits(slices.DeleteFunc(items, func(it served) bool { return it.overridden }), false), err
	})
}
