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
}

// Compile turns pending notes into facts, brings the pages up to date on whatever
// branch this is, and commits both. It never overwrites a person's edit.
func (s *Store) Compile(ctx context.Context, opts CompileOptions) (Compiled, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var notes int
	d := s.extraction(&notes)
	r, err := s.store.Compile(ctx, opts.depth(), d.decide)
	s.noteRedaction("", d.redacted)
	return Compiled{
		PagesWritten: store.CountPages(r.Pages), Commit: string(r.Commit), Deferred: r.Deferred,
		Notes: notes, Files: append([]string{}, r.Pages...),
	}, err
}

// Checked says what [Store.Check] found.
type Checked struct {
	Stale []string `json:"stale"` // pages and indexes, relative to wiki/
}

// Check reports the pages that are not what the log compiles to. It writes nothing.
func (s *Store) Check(ctx context.Context, opts CompileOptions) (Checked, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stale, err := s.store.Check(ctx, opts.depth(), s.extraction(new(int)).decide)
	return Checked{Stale: append([]string{}, stale...)}, err
}

// extraction plans the facts of every pending note, and counts the notes.
func (s *Store) extraction(count *int) *decision {
	return &decision{Store: s, compile: true, judge: func(tx *cache.Tx, p *plan.Planner) error {
		notes, err := tx.Waiting()
		for i, note := range notes {
			s.store.Progress("Extracting notes", i, len(notes))
			p.Extract(note)
		}
		*count = len(notes)
		return err
	}}
}
