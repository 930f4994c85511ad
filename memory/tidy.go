package memory

import (
	"context"

	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/memory/report"
)

// Listed is what [Store.List] found: pages, or else facts.
type Listed struct {
	Pages []fact.Topic `json:"pages,omitzero"`
	Facts []fact.Item  `json:"facts,omitzero"`
	notice.List
}

// List returns the current facts of a subject or a page or, if name is empty, the pages that have any.
func (s *Store) List(ctx context.Context, name string) (Listed, error) {
	return reading(ctx, s, func(r recall.Reader) (l Listed, err error) {
		if name == "" {
			l.Pages, err = r.Topics(ctx)
		} else {
			l.Facts, err = r.List(ctx, name)
		}
		return l, err
	})
}

// Move files some current facts of one layer under another subject, or on the page at a path.
// They keep their history, credit, pin, ties, speaker, trust and dates, and their old ids still name them.
func (s *Store) Move(ctx context.Context, ids []string, subject string) (report.FactsMoved, error) {
	return writeAbout(ctx, s, ids, func(call *store.Call) (report.FactsMoved, error) { return judge.MoveFacts(ctx, call, ids, subject) })
}

// Undo takes back the last write that this clone made to any layer that s reads, by new
// events. Each further call goes one write further back. A purge cannot be undone.
func (s *Store) Undo(ctx context.Context) (report.Undone, error) {
	scopes, _ := s.Scopes()
	if scopes.Agent && scopes.Write != fact.Team {
		scopes.Read = fact.Personal
	}
	return acrossLayers(ctx, s, func(stores judge.Stores) (report.Undone, error) { return stores.Undo(ctx, scopes.Read) })
}
