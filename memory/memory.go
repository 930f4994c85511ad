// Package memory is engram9's Go API: a store of facts that lives in a git
// repository, where every write is a signed commit.
//
// The command line is a thin layer over it, and the JSON form of each result is
// what the matching command prints with --json. Reads describe facts in the types of
// package [fact], and writes return those of package [report].
package memory

import (
	"context"
	"crypto"
	"errors"
	"path/filepath"
	"sync"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/govern"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/memory/report"
)

// Options adjust how a store is opened. The zero value is ready to use.
type Options struct {
	// Create lets the first write set up a folder that is not a store yet.
	Create bool
	// Key signs seals and commits. If nil, the key is ENGRAM9_SIGNING_KEY, else
	// git's SSH signing key, else one made once in the user's config folder;
	// and commits are signed as git would sign them, where that needs no prompt.
	Key crypto.Signer
	// Notify is told of every notice as it arises, for a terminal or a log: those that
	// results hold, and those of work in the background.
	Notify func(Notice)
	// Progress is told how long work is going. A total of 0 is not known.
	Progress func(task string, done, total int)
	// Behind, if set, keeps a read from waiting for another process or for a rebuild
	// of the cache. It answers from what the cache had, which may be nothing, and calls this.
	Behind func()
	// Models, if not nil, lets the store send text to a model. Nothing else ever does.
	Models *ModelOptions

	// Branch has [Init] keep the store on a branch of its own in the working
	// folder's repository, checked out in dir or else in the git directory.
	Branch string
	// CI has [Init] commit a workflow for "github" or "gitlab", and leave the pages to it.
	CI string
}

// A Notice is a warning or a remark, such as that a secret was redacted. A result
// holds those of its own call.
type Notice = notice.Notice

// WithVia returns a context whose writes record that their caller came over a protocol,
// so that a name which it gives is not taken for the signer's. It is for servers.
func WithVia(ctx context.Context, via event.Via) context.Context { return judge.WithVia(ctx, via) }

// A Store is an open knowledge store. It is safe for concurrent use, and any
// number of processes may have the same store open. Recall, Context, History and
// Review do not queue behind a write. No callback in [Options] runs beside another.
type Store struct {
	*opened
	scopes *Scopes // nil if it knows the team's layer alone
}

// opened is what a Store shares with those that [Store.With] makes of it.
type opened struct {
	*layer   // the team's
	private  private
	models   model.Set
	inUse    report.ModelsInUse
	endpoint embedding.Embedder // nil unless one is chosen
	begun    govern.Sessions
}

// Open opens the store in dir, which may be any folder of a git repository or a
// repository of its own. It changes nothing.
func Open(ctx context.Context, dir string, opts Options) (*Store, error) {
	s, inner := &Store{opened: new(opened)}, opts.inner()
	inner.Embedder = s.embedder
	var err error
	if opts.Key != nil {
		if inner.Key, err = signing.From(opts.Key); err != nil {
			return nil, err
		}
	}
	pool, err := store.OpenPool(ctx, dir, inner)
	if err != nil {
		return nil, err
	}
	if opts.Models != nil {
		err = pool.Call().Hold(func(st *store.Store) error { return s.useModels(st, *opts.Models) })
	}
	if err == nil {
		s.layer, err = s.layerOn(pool, opts.Models != nil && opts.Models.KeySuffices)
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	s.inUse.BatchTimeout = s.notes.Timeout()
	return s, nil
}

// inner returns the options for every opening of one store. Its callbacks take turns.
func (o Options) inner() store.Options {
	var turn sync.Mutex
	inTurn := func(set bool, call func()) {
		if set {
			turn.Lock()
			defer turn.Unlock()
			call()
		}
	}
	inner := store.Options{
		Create: o.Create,
		Notify: func(e *fault.Error) {
			inTurn(o.Notify != nil, func() { o.Notify(Notice{Message: e.Error(), Hint: e.Hint}) })
		},
		Progress: func(task string, done, total int) {
			if o.Progress != nil && turn.TryLock() { // a read does not wait to say how far it has got
				defer turn.Unlock()
				o.Progress(task, done, total)
			}
		},
	}
	if o.Behind != nil {
		inner.Behind = func() { inTurn(true, o.Behind) }
	}
	return inner
}

// Find returns the nearest folder at or above dir that is a store, or the store
// in that folder's "knowledge". At the top of a repository it also looks for a
// store on a branch of its own, and checks that out if need be.
func Find(ctx context.Context, dir string) (string, error) { return folder.Find(ctx, dir) }

// Dir returns the store's folder, as an absolute path with forward slashes.
func (s *Store) Dir() string { return filepath.ToSlash(s.pool.Dir()) }

// Close releases the store, once the calls that are under way have ended.
func (s *Store) Close() (err error) {
	s.private.mu.Lock()
	layers := []*layer{s.private.personal, s.private.global, s.layer} // each may be reading the next
	s.private.mu.Unlock()
	for _, l := range layers {
		if l != nil {
			l.statements.Wait()
			err = errors.Join(err, l.pool.Close())
		}
	}
	return err
}

// Hint returns what a user can do about an error from this package, or "".
func Hint(err error) string { return fault.Hint(err) }

// A result is what a request returns: a type R that holds a [notice.List].
type result[R any] interface {
	*R
	Add(...Notice)
}

// request runs do, and adds the notices of its call to its result.
func request[R any, P result[R]](s *Store, do func(*store.Call) (R, error)) (R, error) {
	call := s.pool.Call()
	r, err := do(call)
	P(&r).Add(call.Notices...)
	return r, err
}

// holding is a request that has the store to itself from start to end.
func holding[R any, P result[R]](s *Store, do func(*store.Store) (R, error)) (R, error) {
	return request[R, P](s, func(call *store.Call) (r R, err error) {
		err = call.Hold(func(st *store.Store) (err error) {
			r, err = do(st)
			return err
		})
		return r, err
	})
}
