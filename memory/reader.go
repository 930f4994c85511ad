package memory

import (
	"context"
	"errors"

	"github.com/engram9/engram9/internal/store"
)

// maxSpares bounds the extra openings of a store, each of which has its own memo
// of the cache.
const maxSpares = 4

// spares lets reads go on while the store is busy. It has a place for each
// opening, which holds nil until one is needed.
type spares struct {
	free chan *store.Store
	open func(context.Context) (*store.Store, error)
}

func newSpares(dir string, opts store.Options) spares {
	sp := spares{
		free: make(chan *store.Store, maxSpares),
		open: func(ctx context.Context) (*store.Store, error) { return store.Open(ctx, dir, opts) },
	}
	for range maxSpares {
		sp.free <- nil
	}
	return sp
}

// reader returns the store for one read to have to itself, until it calls done.
// That is the usual opening if it is idle, so a command pays for no second one.
func (s *Store) reader(ctx context.Context) (_ *Store, done func(), err error) {
	if s.mu.TryLock() {
		return &Store{store: s.store}, s.mu.Unlock, nil
	}
	var spare *store.Store
	select {
	case spare = <-s.spares.free:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if spare == nil {
		if spare, err = s.spares.open(ctx); err != nil {
			s.spares.free <- nil
			return nil, nil, err
		}
	}
	return &Store{store: spare}, func() {
		if !spare.Established() { // it would never notice the first write setting the folder up
			spare.Close()
			spare = nil
		}
		s.spares.free <- spare
	}, nil
}

// close waits for the reads that are under way.
func (sp spares) close() (err error) {
	for range maxSpares {
		if spare := <-sp.free; spare != nil {
			err = errors.Join(err, spare.Close())
		}
	}
	for range maxSpares {
		sp.free <- nil
	}
	return err
}
