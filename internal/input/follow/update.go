package follow

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/engram9/engram9/internal/store/cache"
)

// apply brings the index level with the checkout.
func (u *update) apply(ctx context.Context, tx *cache.Tx) error {
	// Another process may have done some of it while this one waited for the lock.
	if stored, err := tx.Followed().State(); err != nil {
		return err
	} else if !bytes.Equal(stored, u.stored) {
		again, err := u.compare(ctx, tx)
		if err != nil {
			return err
		}
		if *u = *again; !u.needed() {
			return nil
		}
	}
	u.index = tx.Followed()
	tombstones, err := u.index.Censor(u.tombstones)
	if u.purged = (purged{tombstones}); err != nil {
		return err
	}
	err = u.load(ctx)
	if errors.Is(err, errUnrelated) {
		u.index = tx.Followed()
		if err = u.startOver(ctx); err == nil {
			err = u.load(ctx)
		}
	}
	if err != nil {
		return err
	}
	ended, err := u.ended(ctx)
	if err != nil {
		return err
	}
	distrusted, err := u.distrusted(ctx)
	if err != nil {
		return err
	}
	u.now.Head = u.head
	return u.index.Finish(ended, distrusted, u.now.encode())
}

func (u *update) load(ctx context.Context) error {
	if u.store.Behind() != nil && (u.bytes > briefBytes || u.fresh && u.hasManyCommits(ctx)) {
		return errBehind
	}
	add := func() error {
		if err := u.loadCommits(ctx); err != nil {
			return err
		}
		return u.loadDocuments(ctx)
	}
	if u.fresh {
		return u.index.Fill(add)
	}
	return add()
}

// inOrder passes each job that produce submits to consume, in the same order. The jobs
// run beside each other, and only a few wait at once.
func inOrder[T any](ctx context.Context, produce func(ctx context.Context, submit func(job func() T) error) error, consume func(T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan chan T, 2*runtime.GOMAXPROCS(0))
	var producer errgroup.Group
	producer.Go(func() error {
		defer close(results)
		return produce(ctx, func(job func() T) error {
			result := make(chan T, 1)
			results <- result
			go func() { result <- job() }()
			return ctx.Err()
		})
	})
	var err error
	for result := range results {
		if value := <-result; err == nil {
			if err = consume(value); err != nil {
				cancel()
			}
		}
	}
	return cmp.Or(err, producer.Wait())
}
