package memory

import (
	"context"

	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// ErrUnknownID is wrapped by the error for an id that no event has.
var ErrUnknownID = cache.ErrUnknownID

// A Fact is a belief that a result mentions.
type Fact = fact.Ref

// A Belief is a fact or a note, current or not.
type Belief struct {
	fact.Item
	SupersededBy string `json:"superseded_by"` // the id of what replaced it, if anything did
	Conflicts    []Fact `json:"conflicts"`
	notice.List
}

// Get returns the belief with an id, or with a unique suffix of one.
func (s *Store) Get(ctx context.Context, id string) (Belief, error) {
	return reading(ctx, s, func(r recall.Reader) (Belief, error) { return beliefOf(r.Get(ctx, id)) })
}

// Show is [Store.Get] for a name that may also be a subject or a page's path. It then
// returns the page, with its path for an id and its Markdown for a text.
func (s *Store) Show(ctx context.Context, name string) (Belief, error) {
	return reading(ctx, s, func(r recall.Reader) (Belief, error) { return beliefOf(r.Show(ctx, name)) })
}

func beliefOf(b recall.Belief, err error) (Belief, error) {
	return Belief{Item: b.Item, SupersededBy: b.SupersededBy, Conflicts: b.Conflicts}, err
}

// Similar returns at most limit current facts that f may repeat or replace, nearest
// first: those that share half of its words, or any word and its subject.
func (s *Store) Similar(ctx context.Context, f Fact, limit int) ([]Hit, error) {
	found, err := reading(ctx, s, func(r recall.Reader) (found Recalled, err error) {
		found.Hits, err = r.Similar(ctx, f, limit)
		return found, err
	})
	return found.Hits, err
}
