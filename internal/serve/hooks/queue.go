package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/process"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// Worker is the name, in place of a hook's, under which the program calls [Drain].
const Worker = "drain"

// A queue is the slow work that hooks have left for a store. It lives in the git
// directory, one file a transcript, so a kill loses nothing and a repeat costs nothing.
type queue struct {
	store string
	env   []string // for the worker
}

// A job is a transcript to digest.
type job struct {
	Transcript string     `json:"transcript"`
	Session    string     `json:"session"`
	Ended      bool       `json:"ended"`
	Compacting bool       `json:"compacting,omitempty"` // the agent is about to lose what has been said
	Headless   bool       `json:"headless,omitempty"`   // the host says that no person typed the prompts
	Scope      fact.Scope `json:"scope,omitempty"`      // that the hook's environment chose
}

// open returns the queue's folder, and whether someone is writing to the store.
func (q queue) open(ctx context.Context) (dir string, locked bool, err error) {
	repo, err := gitstore.Open(ctx, q.store)
	if err != nil {
		return "", false, err
	}
	defer repo.Close()
	prefix, err := repo.Rel(q.store)
	dir = filepath.Join(repo.StateDir(), "queue-"+naming.Hash(prefix, 8))
	return dir, repo.Locked(), errors.Join(err, os.MkdirAll(dir, 0o777))
}

// add queues a job, and sees it done unless that would mean waiting for a lock.
func (q queue) add(ctx context.Context, j job) error {
	if info, err := os.Stat(j.Transcript); err != nil || !info.Mode().IsRegular() {
		return nil // a session in which nothing was said has none
	}
	dir, locked, err := q.open(ctx)
	if err != nil {
		return err
	}
	if j.Transcript, err = filepath.Abs(j.Transcript); err != nil {
		return err
	}
	data, _ := json.Marshal(j) // strings always marshal
	name := filepath.Join(dir, naming.Hash(string(data), 16))
	draft := fmt.Sprint(name, ".", os.Getpid())
	if err := errors.Join(os.WriteFile(draft, data, 0o666), os.Rename(draft, name+".json")); err != nil {
		return err
	}
	worker, err := q.start(dir)
	if worker != nil && !locked {
		worker.Wait() // Run does not wait for us beyond its patience
	}
	return err
}

// warm has the cache brought up to date for the next hook, unless a write is doing so.
func (q queue) warm(ctx context.Context) {
	if dir, locked, err := q.open(ctx); err == nil && !locked {
		q.start(dir)
	}
}

// start starts a worker, unless one is running. That one looks again before it ends.
func (q queue) start(dir string) (*exec.Cmd, error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	if free, err := lock.TryLock(); !free {
		return nil, err
	}
	lock.Unlock()
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	worker := exec.Command(program, "hook", Worker, "--data", q.store)
	worker.Env = q.env
	process.Detach(worker)
	return worker, worker.Start()
}

// Drain does the queued work of the store in dir, unless a worker is at it. What goes wrong
// is written to a file beside the queue, as nobody is watching.
func Drain(ctx context.Context, store string) error {
	dir, _, err := queue{store: store}.open(ctx)
	for more := err == nil; more; more = len(files(dir, ".json")) > 0 {
		// A hook that is only looking holds the lock for a moment.
		if done, err := exclusively(ctx, dir, 100*time.Millisecond, func() error { return work(ctx, store, dir) }); !done || err != nil {
			return err
		}
	}
	if err == nil {
		err = embed(ctx, store, dir)
	}
	return err
}

// maxFinish is how long [Finish] waits for a worker.
const maxFinish = 10 * time.Minute

// Finish does the jobs that hooks have queued for the store in dir, or waits until a worker has.
func Finish(ctx context.Context, store string) error {
	dir, _, err := queue{store: store}.open(ctx)
	if err != nil || len(files(dir, ".json"))+len(files(dir, ".taken")) == 0 {
		return nil // a store that has no queue has no jobs
	}
	_, err = exclusively(ctx, dir, maxFinish, func() error { return work(ctx, store, dir) })
	return err
}

// exclusively runs work with the queue to itself, if it can have that in time.
func exclusively(ctx context.Context, dir string, patience time.Duration, work func() error) (done bool, err error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if free, _ := lock.TryLockContext(brief, 5*time.Millisecond); !free {
		return false, nil
	}
	defer lock.Unlock()
	if err = work(); err != nil {
		err = errors.Join(err, noteFailure(dir, err))
	}
	return true, err
}

// maxEmbedding is how long a worker embeds. The next finds what is left.
const maxEmbedding = 30 * time.Second

// embed has a lock of its own, so that no job waits for it.
func embed(ctx context.Context, store, dir string) error {
	lock := flock.New(filepath.Join(dir, "embedding"))
	if free, err := lock.TryLock(); !free {
		return err
	}
	defer lock.Unlock()
	s, err := memory.Open(ctx, store, memory.Options{Models: &memory.ModelOptions{EmbedOnly: true}})
	if err != nil {
		return err
	}
	defer s.Close()
	brief, cancel := context.WithTimeout(ctx, maxEmbedding)
	defer cancel()
	s.With(memory.Scopes{}).Embed(brief)
	return nil
}

func work(ctx context.Context, store, dir string) error {
	s, err := memory.Open(ctx, store, memory.Options{Models: &memory.ModelOptions{}})
	if err != nil { // a model that is set up wrongly loses no session
		var bareErr error
		if s, bareErr = memory.Open(ctx, store, memory.Options{}); bareErr != nil {
			return bareErr
		}
	}
	defer s.Close()
	if _, err := s.With(memory.Scopes{}).Context(ctx, memory.Task{Budget: 1}); err != nil { // any read brings the cache up to date
		return err
	}
	// A job is taken before it is read, so that one queued meanwhile is done again.
	for _, name := range files(dir, ".json") {
		err = errors.Join(err, os.Rename(name, name+".taken"))
	}
	for _, name := range oldestFirst(files(dir, ".taken")) {
		failure := do(ctx, s, name)
		if err = errors.Join(err, failure); failure == nil || fault.IsUsage(failure) {
			os.Remove(name) // anything else may work next time
		}
		if err == nil {
			os.Remove(filepath.Join(dir, failureFile))
		}
	}
	return err
}

func do(ctx context.Context, s *memory.Store, name string) error {
	var j job
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &j)
	}
	if err != nil {
		return fault.Usage("%w", err)
	}
	session := memory.Session{ID: j.Session, Transcript: j.Transcript, Ended: j.Ended, Compacting: j.Compacting, Headless: j.Headless}
	if _, err = s.With(memory.Scopes{Write: j.Scope, Agent: true}).Capture(ctx, session); err != nil {
		return fmt.Errorf("%s: %w", j.Transcript, err)
	}
	return nil
}

// files returns those in dir that have an extension.
func files(dir, extension string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		if filepath.Ext(e.Name()) == extension {
			names = append(names, filepath.Join(dir, e.Name()))
		}
	}
	return names
}

// oldestFirst sorts files, so that a session's compaction comes before its end.
func oldestFirst(names []string) []string {
	written := make(map[string]time.Time)
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			written[name] = info.ModTime()
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return written[a].Compare(written[b]) })
	return names
}
