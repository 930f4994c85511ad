package store

import (
	"context"
	"errors"
	"sync"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/notice"
)

// maxSpares bounds the extra openings of a store, each of which has its own memo
// of the cache.
const maxSpares = 4

// A Pool lets any number of goroutines use one store. Writes take turns on its
// first opening. A read that finds that busy uses a spare, as another process would.
type Pool struct {
	turn   sync.Mutex
	first  *Store
	spares chan *Store // nil stands for one that is not open yet
	opts   Options

	warming sync.RWMutex // see [Pool.Warm]
}

// OpenPool opens the store in dir. It changes nothing.
func OpenPool(ctx context.Context, dir string, opts Options) (*Pool, error) {
	first, err := Open(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	p := &Pool{first: first, spares: make(chan *Store, maxSpares), opts: opts}
	for range maxSpares {
		p.spares <- nil
	}
	return p, nil
}

// Warm opens the store's repository and cache while the caller goes on. A failure will come again when they are used.
func (p *Pool) Warm(ctx context.Context) {
	if !p.Call().Exists() || !p.turn.TryLock() {
		return
	}
	p.warming.Lock()
	go func() {
		defer p.warming.Unlock()
		defer p.turn.Unlock()
		if s := p.first; s.cache.db == nil && s.attach(ctx) == nil && s.Repo != nil {
			s.cache.db, _ = cache.Open(cache.Impatient(ctx), s.StateDir())
		}
	}()
}

// Dir returns the store's folder.
func (p *Pool) Dir() string { return p.first.Dir() }

// Close releases the store, once the calls that are under way have ended.
func (p *Pool) Close() error {
	p.turn.Lock()
	defer p.turn.Unlock()
	var err error
	for range maxSpares {
		if spare := <-p.spares; spare != nil {
			err = errors.Join(err, spare.Close())
		}
	}
	for range maxSpares {
		p.spares <- nil
	}
	return errors.Join(err, p.first.Close())
}

// A Call is one request's use of a pool. It is for one goroutine.
type Call struct {
	notice.List // for its result
	pool        *Pool
	optional    bool // within [Call.Try]
	givenUp     bool // by Try, for the rest of the request
}

// Call begins a request.
func (p *Pool) Call() *Call { return &Call{pool: p} }

// Notify tells the user of something that is no failure.
func (c *Call) Notify(e *fault.Error) {
	c.Notices = append(c.Notices, notice.Notice{Message: e.Error(), Hint: e.Hint})
	c.pool.opts.Notify(e)
}

// Progress says how long work is going. A total of 0 is not known.
func (c *Call) Progress(task string, done, total int) { c.pool.opts.Progress(task, done, total) }

// Hold gives use the store to itself, after the calls that hold it already.
func (c *Call) Hold(use func(*Store) error) error {
	c.pool.turn.Lock()
	defer c.pool.turn.Unlock()
	return c.lend(c.pool.first, use)
}

// Release, within a Hold, lets others have the store while other runs, which may hold it itself.
func (c *Call) Release(other func() error) error {
	c.pool.turn.Unlock()
	defer func() {
		c.pool.turn.Lock()
		c.pool.first.Notify, c.pool.first.optional = c.Notify, c.optional
	}()
	return other()
}

// Borrow is Hold for a use that only reads. It does not queue behind a write.
func (c *Call) Borrow(ctx context.Context, use func(*Store) error) (err error) {
	p := c.pool
	p.warming.RLock()
	free := p.turn.TryLock()
	p.warming.RUnlock()
	if free { // so a command pays for no second opening
		defer p.turn.Unlock()
		return c.lend(p.first, use)
	}
	var spare *Store
	select {
	case spare = <-p.spares:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { p.spares <- spare }()
	if spare == nil {
		if spare, err = Open(ctx, p.Dir(), p.opts); err != nil {
			return err
		}
	}
	if err = c.lend(spare, use); !spare.Established() { // it would never notice the first write setting the folder up
		spare.Close()
		spare = nil
	}
	return err
}

// Read runs view on the log as it stands. It does not queue behind a write.
func (c *Call) Read(ctx context.Context, view func(*Store, *cache.Tx) error) error {
	return c.Borrow(ctx, func(s *Store) error {
		return s.Read(ctx, Quick, func(tx *cache.Tx) error { return errors.Join(s.WarnOfBadLines(tx), view(s, tx)) })
	})
}

func (c *Call) lend(s *Store, use func(*Store) error) error {
	s.dropStaleRepo()
	s.Notify, s.optional = c.Notify, c.optional
	defer func() { s.Notify = c.pool.opts.Notify }()
	return s.Explain(use(s))
}

// WarnOfBadLines keeps a command that can go on without them from doing so silently.
func (s *Store) WarnOfBadLines(tx *cache.Tx) error {
	problems, err := Problems(s.Folder, tx)
	for _, p := range problems[:min(len(problems), 3)] {
		s.Notify(p)
	}
	if len(problems) > 3 {
		s.Notify(fault.New("%s of the log cannot be read", wording.Count(len(problems), "line")).Next(`"engram9 compile" lists them`))
	}
	return err
}
