package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/ci"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/store/transfer"
	"github.com/engram9/engram9/internal/system/signing"
)

// Write makes a change, in at most one signed commit. It first sets the store up, if
// that has not been done. Events are safe once they are saved: if git is busy or
// signing fails after that, the write is Deferred and the next one commits it.
func (s *Store) Write(ctx context.Context, c Change) (r Receipt, err error) {
	created := s.New
	err = s.locked(ctx, c, func(w *writer) error {
		err := w.write(ctx)
		r = w.receipt
		return err
	})
	if r.Created = created; r.Commit != "" && s.Private() {
		s.Repo.PackOwn(ctx) // nobody need ever compile here; if this fails, the next write tries again
	}
	return r, err
}

// A writer is one holding of the write lock.
type writer struct {
	*folder.View
	store   *Store
	change  Change
	wiki    *pages.Wiki
	pending rawlog.Pending
	key     func() (*signing.Key, error) // waits for it to load
	signer  *signer                      // nil until a commit needs it
	events  []*event.Event               // this write's own
	receipt Receipt
}

// locked runs write as the only writer in this work tree, on a store that is set
// up and a repository that is safe to write.
func (s *Store) locked(ctx context.Context, c Change, write func(*writer) error) error {
	if s.Repo == nil {
		if err := errors.Join(s.MakeRepo(ctx), s.cache.close()); err != nil {
			return err
		}
	}
	ctx, wait := s.patience(ctx)
	unlock, err := lock(ctx, s.Folder, wait)
	if err != nil {
		return err
	}
	defer unlock()
	// A checkout, or another process, may have changed things since Open.
	if err := s.ReadConfig(ctx); err != nil {
		return err
	}
	v := s.View()
	v.Locked = true
	w := &writer{View: v, store: s, change: c, wiki: pages.Of(v), pending: rawlog.PendingIn(s.Folder)}
	if c.compiles() {
		defer v.StartStatus(ctx)()
	}
	w.key = sync.OnceValues(func() (*signing.Key, error) {
		// This also has git read its settings, which the commit will need.
		if gitKey := s.Repo.SSHSigningKey(ctx); s.key == nil {
			return signing.Load(gitKey)
		}
		return s.key, nil
	})
	go w.key()
	defer func() { s.key, _ = w.key() }()
	if s.New {
		err = s.SetUp(ctx, s.create)
	} else if !c.Full && s.cache.db == nil {
		s.cache.refresh(ctx, v, Quick) // while git runs; a failure will come again
	}
	if err == nil {
		err = w.pending.Tidy(ctx)
	}
	if err != nil {
		return err
	}
	return write(w)
}

// maxLockWait is how long a write waits for others. It outlasts the largest ingest,
// and ends the wait for a process that has been suspended.
const maxLockWait = 10 * time.Minute

func lock(ctx context.Context, f *folder.Folder, wait time.Duration) (unlock func(), err error) {
	f.Progress("Waiting for another write", 0, 0)
	defer f.Progress("Writing", 0, 0)
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if unlock, err = f.Repo.Lock(waiting); err != nil && waiting.Err() != nil && ctx.Err() == nil {
		err = fault.New("%w for %v", errStuck, wait).Next("nothing was recorded; let it finish or stop it, and try again")
	}
	return unlock, err
}

var errStuck = errors.New("another engram9 has been writing here")

// write is the path of every write: decide, seal and save, fold, commit.
func (w *writer) write(ctx context.Context) error {
	if done, err := w.prepare(ctx); done || err != nil {
		return err
	}
	if err := w.save(ctx); err != nil {
		return err
	}
	switch _, err := w.CommitPending(ctx); {
	case err != nil && len(w.events) > 0:
		return fault.New("the write is saved, but could not be committed: %w", err).Next(`once that is put right, run "engram9 compile"`)
	case err != nil:
		return err
	case w.change.Kind == Compile && !w.CanRender():
		w.Notify(w.OtherRender())
	case w.change.Kind == Purge:
		return w.store.cache.scrub(ctx, w.View)
	case w.change.Kind == Init:
		return w.introduceKey(ctx)
	}
	return nil
}

// prepare does what a kind of write needs first, and reports whether that is all.
func (w *writer) prepare(ctx context.Context) (done bool, err error) {
	switch w.change.Kind {
	case Record:
		for _, name := range w.change.Kept {
			err = errors.Join(err, rawlog.KeptOf(w.Folder).Restore(name))
		}
	case Compile:
		if err = w.restoreTornFiles(ctx); err == nil {
			err = w.settleMerge(ctx)
		}
	case CatchUp:
		w.receipt.Deferred = w.Repo.Busy() != nil
		return w.receipt.Deferred, nil
	case Purge:
		err = w.refusePurge()
	case Import:
		err = w.copyBundle(ctx)
	case Recode:
		return true, w.wiki.Recode(w.change.Encoding)
	case SetUpCI:
		return true, w.setUpCI(ctx)
	}
	return false, err
}

// save puts the events of the Decision, sealed, in the pending folder.
func (w *writer) save(ctx context.Context) error {
	if w.change.Decide == nil && w.change.depth() == Quick {
		return nil
	}
	decide := func(tx *cache.Tx) (err error) {
		w.events, err = (&Draft{tx, w.View, w.wiki}).decide(w.change)
		return err
	}
	err := w.store.cache.read(ctx, w.View, w.change.depth(), decide)
	if cache.Overtaken(err) { // it had something to note in the cache
		err = w.store.cache.update(ctx, w.View, w.change.depth(), decide)
	}
	if err != nil || len(w.events) == 0 {
		return err
	}
	key, _ := w.key() // the commit reports a failure
	if err = w.pending.Add(w.events, key); err == nil && w.change.Kind == Purge {
		noteAsked(w.Folder)
	}
	return err
}

// copyBundle writes an Import's files to the work tree. They are not events, so there is
// no pending folder for them to wait in.
func (w *writer) copyBundle(ctx context.Context) error {
	_, keyErr := w.key()
	if err := errors.Join(w.Repo.Busy(), keyErr); err != nil {
		return fault.New("cannot import now: %w", err).Next("nothing was imported; try again once that is over")
	}
	err := w.store.cache.read(ctx, w.View, Scan, func(tx *cache.Tx) (err error) {
		w.receipt.Imported, err = transfer.Import(w.View, tx, w.change.Bundle)
		return err
	})
	if err == nil {
		err = w.Repo.WriteFiles(w.FromTop(w.receipt.Imported.Files...))
	}
	if err != nil {
		return err
	}
	return w.store.cache.refresh(ctx, w.View, Scan)
}

func (w *writer) setUpCI(ctx context.Context) error {
	workflow, err := ci.File(ctx, w.Folder, w.change.Host)
	if err != nil {
		return err
	}
	config, err := w.ConfigForCI(ctx)
	if err != nil {
		return err
	}
	files := append(w.FromTop(gitstore.File{Path: folder.ConfigFile, Data: config}), workflow)
	w.receipt.Workflow = w.InTree(workflow.Path)
	if w.receipt.Commit, err = w.CommitFiles(ctx, "init: compile the pages in CI", files); !mustWait(err) {
		return err
	}
	w.Notify(fault.New("the workflow is written, but not committed, as %w", err).Next("commit it and %s with git", folder.ConfigFile))
	return w.Repo.WriteFiles(files)
}

// introduceKey lets git verify this user's commits, or says how to.
func (w *writer) introduceKey(ctx context.Context) error {
	key, _ := w.key()
	if key == nil {
		return nil
	}
	foreign, err := w.AllowSigners(ctx)
	if foreign != "" {
		w.Notify(fault.New("git checks signatures against %s, which does not list your engram9 key", folder.ShortPath(foreign)).
			Next(`for "git verify-commit" to know it, add this line there: %s namespaces="git" %s`, "engram9", key.Public()))
	}
	return err
}
