package memory

import (
	"context"

	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/report"
)

// Upgrade brings the store's git rules, workflow and pages up to this release, in one
// commit. People's own lines stay, and hand edits are adopted as by [Store.Compile].
// On a store that is up to date it changes nothing.
func (s *Store) Upgrade(ctx context.Context) (report.Upgraded, error) {
	return holding(s, func(st *store.Store) (report.Upgraded, error) { return judge.Upgrade(ctx, st) })
}
