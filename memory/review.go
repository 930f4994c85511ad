package memory

import (
	"context"
	"slices"

	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// A Review lists what needs a person's judgement.
type Review struct {
	Items []fact.ReviewItem `json:"items"`
	notice.List
}

// Review returns the facts that disagree, are objected to, keep failing, have expired or have drifted,
// and what is withheld for a broken seal or a changed file. Nothing is ever forgotten without a person's word.
func (s *Store) Review(ctx context.Context) (Review, error) {
	return reading(ctx, s, func(r recall.Reader) (Review, error) {
		items, err := r.Review(ctx)
		return Review{Items: items}, err
	})
}

// warnOfWithheld adds to a result what the team's log holds and no read serves.
func (s *Store) warnOfWithheld(ctx context.Context, to *notice.List) error {
	team := s.pool.Call()
	err := recall.Reader{Sources: []*store.Call{team}}.WarnOfWithheld(ctx)
	for _, n := range team.Notices {
		if !slices.Contains(to.Notices, n) {
			to.Add(n)
		}
	}
	return err
}
