package memory

import (
	"context"

	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/plan"
	"github.com/engram9/engram9/internal/store"
)

// CompileOptions adjust [Store.Compile] and [Store.Check].
type CompileOptions struct {
	Full bool // rebuild the cache and render every page, rather than only what changed
}

func (o CompileOptions) depth() store.Depth {
	if o.Full {
		return store.Rebuild
	}
	return store.Scan
}

// Compiled says what [Store.Compile] did.
type Compiled struct {
	PagesWritten int      `json:"pages_written"` // written or removed; indexes do not count
	Commit       string   `json:"commit"`
	Deferred     bool     `json:"deferred"`
	Notes        int      `json:"notes"` // pending notes that became facts
	Files        []string `json:"files"` // pages and indexes, relative to wiki/
	Edits        []Edit   `json:"edits"` // the hand edits that were adopted
	// Settled lists the generated files that a merge or rebase had stopped on. They
	// are staged with the rest, and the commit is left to the user.
	Settled []string `json:"settled"`
}

// Compile turns hand edits and pending notes into facts, brings the pages up to date
// on whatever branch this is, and commits. An edit that it cannot adopt, it leaves.
func (s *Store) Compile(ctx context.Context, opts CompileOptions) (Compiled, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var c Compiled
	d := s.extraction(ctx, &c)
	r, err := s.store.Compile(ctx, opts.depth(), d.decide)
	s.noteRedaction("", d.redacted)
	if err == nil && !r.Deferred {
		s.store.Maintain(ctx)
	}
	c.PagesWritten, c.Commit, c.Deferred = store.CountPages(r.Pages), string(r.Commit), r.Deferred
	c.Files, c.Settled = append([]string{}, r.Pages...), append([]string{}, r.Settled...)
	return c, err
}

// Checked says what [Store.Check] found.
type Checked struct {
	Stale []string `json:"stale"` // pages and indexes, relative to wiki/
}

// Check reports the pages that are not what the log compiles to. It writes nothing.
func (s *Store) Check(ctx context.Context, opts CompileOptions) (Checked, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stale, err := s.store.Check(ctx, opts.depth(), s.extraction(ctx, new(Compiled)).decide)
	return Checked{Stale: append([]string{}, stale...)}, err
}

// extraction plans the events of every hand edit and pending note, and counts them in c.
func (s *Store) extraction(ctx context.Context, c *Compiled) *decision {
	return &decision{Store: s, compile: true, judge: func(tx *cache.Tx, p *plan.Planner) (err error) {
		if c.Edits, err = s.adoptEdits(ctx, tx, p); err != nil {
			return err
		}
		notes, err := tx.Waiting()
		for i, note := range notes {
			s.store.Progress("Extracting notes", i, len(notes))
			p.Extract(note)
		}
		c.Notes = len(notes)
		return err
	}}
}
