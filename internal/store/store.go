package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/remote"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// Options say how to open a store.
type Options struct {
	Create   bool         // let the first write set the folder up
	Key      *signing.Key // if nil, the user's is found when first needed
	Notify   func(*fault.Error)
	Progress func(task string, done, total int)
	Behind   func() // if set, a read does not wait for the cache, and calls this if that lags the log

	Embedder func() (embedding.Embedder, error) // finds the model of meaning; either may be nil

	// For a private store; see [Pool.Private].
	scope   fact.Scope
	project *folder.Folder
	wider   []*Pool
}

// A Store is an open store. It is not safe for concurrent use, but any number of
// processes may use the same folder.
type Store struct {
	*folder.Folder
	Scope fact.Scope

	wider    []*Pool
	optional bool // the call that has it can go on without it
	cache    levelCache
	key      *signing.Key // nil until a write has found it
	keyGiven bool         // by Options, so git's way of signing is not followed
	create   bool
	embedder func() (embedding.Embedder, error)
}

// Open opens the store in dir. It changes nothing.
func Open(ctx context.Context, dir string, opts Options) (s *Store, err error) {
	s = &Store{Scope: cmp.Or(opts.scope, fact.Team), wider: opts.wider, cache: levelCache{behind: opts.Behind}, key: opts.Key, keyGiven: opts.Key != nil, create: opts.Create, embedder: opts.Embedder}
	if opts.project != nil {
		s.Folder = folder.OpenPrivate(dir, *opts.project)
	} else if s.Folder, err = folder.Open(ctx, dir, opts.Create); err != nil {
		return nil, err
	}
	s.Notify, s.Progress = opts.Notify, opts.Progress
	return s, nil
}

// Close releases the store.
func (s *Store) Close() error { return errors.Join(s.cache.close(), s.Folder.Close()) }

// Sync is [remote.Sync] on this store.
func (s *Store) Sync(ctx context.Context, name string, compile func() error) (remote.Result, error) {
	lock := func(ctx context.Context, write func(remote.Writer) error) error {
		return s.locked(ctx, Change{}, func(w *writer) error { return write(w) })
	}
	r, err := remote.Sync(ctx, s.Folder, lock, name, compile)
	if err == nil {
		s.Maintain(ctx)
	}
	return r, err
}

// Maintain lets git pack the objects that writes leave loose. That can be slow,
// so it is for commands that no agent is waiting on.
func (s *Store) Maintain(ctx context.Context) {
	if err := s.Repo.Maintain(ctx); err != nil {
		s.Notify(fault.New("git could not tidy the repository: %w", err).Next(`run "git gc"`))
	}
}

// Outgoing returns what every text passes through on its way to a model.
func (s *Store) Outgoing() func(string) string {
	redactor := s.Redactor()
	return func(text string) string {
		text, _ = redactor.Text(text)
		return text
	}
}

// NoteRedaction tells of the secrets, if any, that were taken out of a write or of one of its files.
func (s *Store) NoteRedaction(file string, rules []string) {
	if len(rules) > 0 {
		s.Notify(Redaction(rules).At(file, 0))
	}
}

// Redaction words that notice, given the rule behind each removal.
func Redaction(rules []string) *fault.Error {
	kinds := slices.Compact(slices.Sorted(slices.Values(rules)))
	return fault.New("redacted %s before saving (%s)", wording.Count(len(rules), "value"), wording.List(kinds, 5))
}
