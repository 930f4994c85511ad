package memory

import (
	"cmp"
	"context"

	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/recall/compare"
	"github.com/engram9/engram9/internal/store"
)

// A Diff is what a merge would change. docs/teams.md lists its fields.
type Diff = compare.Report

// Diff says what merging the revision head, by default HEAD, into base would
// change. The result depends on those two commits and their history alone.
func (s *Store) Diff(ctx context.Context, base, head string) (d *Diff, err error) {
	err = s.pool.Call().Hold(func(st *store.Store) (err error) {
		d, err = recall.Diff(ctx, st, base, cmp.Or(head, "HEAD"))
		return err
	})
	return d, err
}
