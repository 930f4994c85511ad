package memory

import (
	"context"

	"github.com/engram9/engram9/internal/fault"
)

type noticesKey struct{}

// WithNotices returns a context whose calls tell notify of their own notices, as
// well as [Options.Notify]. It lets a server hand each to the client that caused it.
func WithNotices(ctx context.Context, notify func(Notice)) context.Context {
	return context.WithValue(ctx, noticesKey{}, notify)
}

// overhear copies notices to ctx's listener until stop. The caller holds s.mu.
func (s *Store) overhear(ctx context.Context) (stop func()) {
	usual := s.store.Notify
	if notify, ok := ctx.Value(noticesKey{}).(func(Notice)); ok {
		s.store.Notify = func(e *fault.Error) {
			usual(e)
			notify(Notice{Message: e.Error(), Hint: e.Hint})
		}
	}
	return func() { s.store.Notify = usual }
}
