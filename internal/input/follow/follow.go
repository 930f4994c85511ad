// Package follow indexes a repository's documents and commit messages where they are.
// The index is a cache of its own. Each read first brings it level with the checkout, and
// nothing of it enters the log.
package follow

import (
	"context"
	"errors"
	"time"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
)

// How much is followed.
const (
	MaxCommits   = 100_000 // the newest
	MaxDocuments = 20_000  // rule files, and then those nearest the top
	MaxFileSize  = 1 << 20 // in bytes; a larger document is left out
)

// A read that must not wait catches up by itself on this much, and leaves more to another process.
const (
	briefCommits = 1000
	briefBytes   = 512 << 10
	briefTime    = time.Second
)

var errBehind = errors.New("too much to index without waiting")

// Read runs view on the index of the repository that s is about, without what the logs in
// others have purged. The index is nil if nothing is followed, if it cannot be had, which is
// a notice, or if it lags and s must not wait. If view meets damage, the index is
// deleted, and the read that Read is part of should start again.
func Read(ctx context.Context, s *store.Store, others []*cache.Tx, view func(*Index) error) (err error) {
	c := checkout{store: s, repo: s.Code(ctx, ""), others: others, storePaths: storePaths(s)}
	if c.repo == nil || c.repo.IsAnnex() || !s.Follows(folder.Docs) && !s.Follows(folder.Commits) {
		return view(nil)
	}
	viewed := false
	for _, dir := range store.FollowedDirs(s.Folder, c.repo) {
		for range 2 {
			viewed = false
			err = c.read(ctx, dir, func(x *Index) error {
				viewed = true
				return view(x)
			})
			switch {
			case errors.Is(err, cache.ErrDamaged):
				if dir != "" {
					cache.Remove(dir)
				}
				if viewed {
					return err
				}
				continue
			case viewed || ctx.Err() != nil:
				return err
			case errors.Is(err, errBehind):
				s.Behind()()
			default:
				s.Notify(fault.New("going on without the repository's documents and commits: %w", err).Next(`run "git fsck"`))
			}
			return view(nil)
		}
	}
	return err
}

// A checkout is a work tree that a store follows.
type checkout struct {
	store  *store.Store
	repo   *gitstore.Repo
	others []*cache.Tx

	storePaths []string
}

func (c checkout) read(ctx context.Context, dir string, view func(*Index) error) (err error) {
	work := ctx
	if c.store.Behind() != nil {
		var cancel context.CancelFunc
		work, cancel = context.WithTimeout(cache.Impatient(ctx), briefTime)
		defer cancel()
	}
	late := func(err error) error {
		if errors.Is(err, cache.ErrBusy) || work.Err() != nil && ctx.Err() == nil {
			return errBehind
		}
		return err
	}
	db, err := cache.Open(work, dir)
	if err != nil {
		return late(err)
	}
	defer db.Close()
	var u *update
	err = db.View(ctx, func(tx *cache.Tx) (err error) {
		if u, err = c.compare(ctx, tx); err != nil || u.needed() {
			return err
		}
		return view(&Index{tx, dir, c.repo.Root(), u.now})
	})
	if err != nil || !u.needed() {
		return err
	}
	err = db.Update(work, func(tx *cache.Tx) error { return u.apply(work, tx) })
	if err == nil && len(u.tombstones) > 0 {
		_, err = db.Scrub(work)
	}
	if err != nil {
		return late(err)
	}
	return db.View(ctx, func(tx *cache.Tx) error { return view(&Index{tx, dir, c.repo.Root(), u.now}) })
}
