package memory

import (
	"context"

	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
)

// Pages lists at most limit pages in order of path, beginning after the given
// one. It includes those that this branch has yet to write.
func (s *Store) Pages(ctx context.Context, after string, limit int) ([]fact.Listing, error) {
	return s.team().Pages(ctx, after, max(limit, 0))
}

// Page returns the Markdown of a page that [Store.Pages] lists, as the log now has
// it. For any other path the error wraps [io/fs.ErrNotExist].
func (s *Store) Page(ctx context.Context, path string) (string, error) {
	return s.team().Page(ctx, path)
}

// PageHistories returns every page with all that the log says of it, in order of path.
// It costs as much as the log is long.
func (s *Store) PageHistories(ctx context.Context) ([]fact.PageHistory, error) {
	return s.team().PageHistories(ctx)
}

// team begins a read of the team's layer, the only one whose pages are shown.
func (s *Store) team() recall.Reader { return recall.Reader{Sources: []*store.Call{s.pool.Call()}} }
