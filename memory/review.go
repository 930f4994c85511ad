package memory

import (
	"context"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/naming"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/wording"
)

// A Review lists what needs a person's judgement.
type Review struct {
	Items []ReviewItem `json:"items"`
}

// A ReviewItem is one thing to settle.
type ReviewItem struct {
	Reason  string     `json:"reason"` // conflict
	Facts   []string   `json:"facts"`  // the ids in Details
	Details []Reviewed `json:"details"`
}

// Reviewed is a fact under review.
type Reviewed struct {
	Fact
	Actor  string `json:"actor"`
	Forget string `json:"forget"` // the command to run if it is wrong
}

// Review returns the facts that are in conflict.
func (s *Store) Review(ctx context.Context) (Review, error) {
	var r Review
	err := s.read(ctx, store.Quick, func(tx *cache.Tx) error {
		r = Review{Items: []ReviewItem{}}
		conflicts, err := tx.Conflicts()
		for _, rivals := range conflicts {
			r.Items = append(r.Items, reviewItem("conflict", rivals...))
		}
		return err
	})
	return r, err
}

func reviewItem(reason string, beliefs ...*compiler.Belief) ReviewItem {
	item := ReviewItem{Reason: reason}
	for _, b := range beliefs {
		item.Facts = append(item.Facts, b.Name)
		item.Details = append(item.Details, Reviewed{Fact: factOf(b), Actor: b.Actor, Forget: wording.Command("forget", naming.Brief(b.Name))})
	}
	return item
}
