package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/memory/fact"
)

// noteAsked lists the pending tombstones as this user's, which hides their text in every private copy.
func noteAsked(f *folder.Folder) {
	names, _ := rawlog.PendingIn(f).Names() // the commit reports a failure
	var stones []*event.Event
	for _, name := range names {
		data, _ := os.ReadFile(rawlog.PendingIn(f).File(name))
		stones = append(stones, rawlog.EventsIn(data)...)
	}
	stones = slices.DeleteFunc(stones, func(e *event.Event) bool { return !e.IsTombstone() || e.SourceType == rawlog.Repeated })
	rawlog.Asked.Add(f, stones) // must not stop this store's purge; the step for the others reports it
}

type teamKey struct{}

// within returns the context for reading one more layer, which need not open the team's again.
func (ls Layers) within(ctx context.Context) context.Context {
	if len(ls) == 0 || ls[0].Scope != fact.Team {
		return ctx
	}
	return context.WithValue(ctx, teamKey{}, ls[0].Tx)
}

// inherited returns the tombstones from outside a private store that hide its events. The
// global store is every project's, so it heeds only what the user asked for.
func (s *Store) inherited(ctx context.Context) ([]*event.Event, error) {
	all, unfinished, err := rawlog.Purges(s.Folder)
	if err != nil || s.Scope == fact.Global {
		return unfinished, err
	}
	var team []*event.Event
	read := func(tx *cache.Tx) (err error) {
		team, err = tx.Log.Purges()
		return err
	}
	if tx, open := ctx.Value(teamKey{}).(*cache.Tx); open {
		err = read(tx)
	} else {
		err = s.wider[0].Call().Borrow(ctx, func(team *Store) error { return team.Read(ctx, Quick, read) })
	}
	return append(all, team...), err
}

// readPrivate is [Store.Read] for a private store, whose cache it first rids of what was purged elsewhere.
func (s *Store) readPrivate(ctx context.Context, depth Depth, read func(*cache.Tx) error) error {
	stones, err := s.inherited(ctx)
	for heeded := false; err == nil && !heeded; {
		err = s.cache.read(ctx, s.View(), depth, func(tx *cache.Tx) (err error) {
			if heeded, err = tx.Inherits(stones); heeded && err == nil {
				return read(tx)
			}
			return err
		})
		if !heeded && err == nil {
			err = s.cache.update(ctx, s.View(), Quick, func(tx *cache.Tx) error { return tx.Inherit(stones) })
		}
	}
	return err
}

// historyMark exists from when a private store starts to commit a purge until its history has gone.
func historyMark(stateDir string) string { return filepath.Join(stateDir, "history-has-purged-text") }

func markHistory(f *folder.Folder) error {
	if !f.Private() {
		return nil
	}
	return os.WriteFile(historyMark(f.StateDir()), nil, 0o666)
}

// DropHistory leaves a private store one commit, if a purge has been committed to it. The
// log has all that the store knows, and a text can be in any old page, name or message.
func (s *Store) DropHistory(ctx context.Context) error {
	if err := s.attach(ctx); err != nil || !folder.FileExists(historyMark(s.StateDir())) {
		return err
	}
	return s.locked(ctx, Change{}, func(w *writer) error {
		if deferred, err := w.CommitPending(ctx); deferred || err != nil {
			return errors.Join(err, errors.New("the purge could not be committed"))
		}
		sign, err := w.Signer()
		if err == nil {
			err = s.Repo.DropHistory(ctx, "purge: begin the history again", sign)
		}
		if err == nil {
			err = s.cache.scrub(ctx, w.View)
		}
		if err != nil {
			return err
		}
		return os.RemoveAll(historyMark(s.StateDir()))
	})
}

// PurgeCopies takes the chosen events out of the clone's copies of the team's log files, and
// empties the other work trees' caches. With rebuild, this one's is made afresh too.
func (s *Store) PurgeCopies(ctx context.Context, rebuild bool, chosen func(rawlog.Copy, *event.Event) bool) error {
	if s.Repo == nil {
		return nil
	}
	unlock, err := lock(ctx, s.Folder, maxLockWait)
	if err != nil {
		return err
	}
	defer unlock()
	err = rawlog.EachCopy(s.Folder, func(c rawlog.Copy) error {
		return rawlog.PendingIn(s.Folder).Purge(c, func(e *event.Event) bool { return chosen(c, e) })
	})
	for _, dir := range s.OtherStateDirs() {
		cache.Remove(dir)
	}
	if !rebuild {
		return err
	}
	return errors.Join(err, s.cache.update(ctx, s.View(), Rebuild, (*cache.Tx).ScrubLater), s.cache.scrub(ctx, s.View()))
}

// EachEvent is [Draft.EachEvent] for a reader.
func (s *Store) EachEvent(ctx context.Context, visit func(e *event.Event, digest string)) error {
	v := s.View()
	if err := v.ReadHead(ctx); err != nil {
		return err
	}
	return (&Draft{view: v}).EachEvent(visit)
}
