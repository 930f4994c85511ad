package store

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
)

// A private store may appear, break or be replaced at any time, and the team's goes on regardless.

// Try runs a use of a private store that the request can do without, and reports whether it
// succeeded. A failure is a notice, after which the request leaves that store alone.
func (c *Call) Try(ctx context.Context, use func() error) bool {
	if c.givenUp || !c.Exists() {
		return false
	}
	defer func(was bool) { c.optional = was }(c.optional)
	c.optional = true
	err := use()
	if c.givenUp = err != nil; c.givenUp && ctx.Err() == nil {
		c.Notify(c.Unusable(err))
	}
	return err == nil
}

var errGoingOn = errors.New("going on without")

// Unusable words the notice for a private store that something has gone on without.
func (c *Call) Unusable(err error) *fault.Error {
	place := folder.ShortPath(c.pool.Dir())
	if errors.Is(err, cache.ErrBusy) || errors.Is(err, errStuck) {
		err = fault.New("%w for %v", errStuck, maxOptionalWait).Next("let it finish, or stop it")
	}
	if !strings.Contains(err.Error(), place) && !strings.Contains(err.Error(), c.pool.Dir()) {
		err = fault.New("%w", err).At(place, 0).Next("%s", fault.Hint(err))
	}
	return fault.New("%w your %s memory: %w", errGoingOn, c.Scope(), err).
		Next("%s", cmp.Or(fault.Hint(err), "check the disk's space, and the permissions of "+place))
}

// oncePerFault returns a notify that tells of a lasting fault only once, however many reads meet it.
func oncePerFault(notify func(*fault.Error)) func(*fault.Error) {
	var told sync.Map
	return func(e *fault.Error) {
		if e.File != "" || errors.Is(e, errGoingOn) {
			if _, again := told.LoadOrStore(e.Error(), true); again {
				return
			}
		}
		notify(e)
	}
}

// maxOptionalWait is how long another process can hold up a request that can do without the store.
const maxOptionalWait = 3 * time.Second

// patience returns how long to wait for the write lock, and a context that waits for the cache accordingly.
func (s *Store) patience(ctx context.Context) (context.Context, time.Duration) {
	if s.optional {
		return cache.WithPatience(ctx, maxOptionalWait), maxOptionalWait
	}
	return ctx, maxLockWait
}

// begin returns the context for a read.
func (s *Store) begin(ctx context.Context) (context.Context, error) {
	ctx, _ = s.patience(ctx)
	return ctx, s.attach(ctx)
}

// attach opens a private store that has been made since the last look.
func (s *Store) attach(ctx context.Context) error {
	if s.Repo != nil || !s.Private() {
		return nil
	}
	return errors.Join(s.cache.close(), s.Attach(ctx)) // the cache was an empty one, in memory
}

// dropStaleRepo keeps a server from using a private repository that has been damaged or moved away under it.
func (s *Store) dropStaleRepo() {
	if s.Private() && s.Repo != nil && !s.Repo.Intact() {
		s.cache.close()
		s.Detach()
	}
}
