package memory

import (
	"context"

	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// A Review lists what needs a person's judgement.
type Review struct {
	Items []fact.ReviewItem `json:"items"`
	notice.List
}

// Review returns the facts that disagree, are objected to, keep failing, have expired or have drifted.
// Nothing is ever forgotten without a person's word.
func (s *Store) Review(ctx context.Context) (Review, error) {
	return reading(ctx, s, func(r recall.Reader) (Review, error) {
		items, err := r.Review(ctx)
		return Review{Items: items}, err
	})
}
