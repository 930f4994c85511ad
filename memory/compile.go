package memory

import (
	"cmp"
	"context"
	"time"

	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/judge/notes"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/memory/report"
)

// DefaultArchiveAfter is how old a distilled episode must be to be archived.
const DefaultArchiveAfter = 90 * 24 * time.Hour

// CompileOptions adjust [Store.Compile] and [Store.Check].
type CompileOptions struct {
	Full  bool // rebuild the cache and render every page, rather than only what changed
	Retry bool // first reset the notes whose verdict is failed or unknown; Check ignores it

	// Encoding names that of the store's own files that are not UTF-8, which are first
	// rewritten. Check ignores it.
	Encoding string

	// Consolidate promotes what recurs across episodes, merges near-duplicates, flags
	// contradictions and archives spent pages. Each decision is an event.
	Consolidate  bool
	ArchiveAfter time.Duration // how old an episode must be; DefaultArchiveAfter if zero
}

func (s *Store) compiler(opts CompileOptions) judge.Compile {
	return judge.Compile{
		Full: opts.Full, LeaveNotes: s.models.Ingest != nil,
		Consolidate: opts.Consolidate, ArchiveAfter: cmp.Or(opts.ArchiveAfter, DefaultArchiveAfter), Advisor: s.models.Compile,
	}
}

// Compile turns hand edits and pending notes into facts, brings the pages up to date
// on whatever branch this is, and commits. An edit that it cannot adopt, it leaves.
//
// With an ingest model the notes go to that, and stay pending if it is down. The
// user's private stores, if s has them, are compiled too; the result is the team's.
func (s *Store) Compile(ctx context.Context, opts CompileOptions) (report.Compiled, error) {
	return acrossLayers(ctx, s, func(stores judge.Stores) (report.Compiled, error) {
		if s.scopes != nil {
			defer stores.FinishPurges(ctx) // last, as the compile may find or commit a tombstone
		}
		for _, private := range stores[1:] {
			private.Try(ctx, func() error {
				_, err := s.compile(ctx, private, CompileOptions{Retry: opts.Retry})
				return err
			})
		}
		r, err := s.compile(ctx, stores[0], opts)
		if err == nil {
			stores.Meet(ctx, plan.OnCompile)
			err = recall.Reader{Sources: stores[:1]}.WarnOfBroken(ctx)
		}
		return r, err
	})
}

func (s *Store) compile(ctx context.Context, call *store.Call, opts CompileOptions) (r report.Compiled, err error) {
	from, err := textfile.ParseEncoding(opts.Encoding)
	if err == nil && opts.Encoding != "" {
		err = call.Hold(func(st *store.Store) error {
			_, err := st.Write(ctx, store.Change{Kind: store.Recode, Encoding: from})
			return err
		})
	}
	if err == nil && opts.Retry {
		err = notes.Retry(ctx, call)
	}
	if err != nil {
		return r, err
	}
	drained, err := s.layerOf(call.Scope()).notes.Drain(ctx, call)
	if err != nil {
		return r, err
	}
	if r, err = s.compiler(opts).Run(ctx, call); drained != nil {
		r.Queue, r.Notes = drained, drained.Integrated
	}
	return r, err
}

// CatchUp is a compile that is safe to run on a timer, behind the user's back. It
// turns pending notes into facts and commits what had to wait, but writes pages only
// on a branch where a write would. It adopts no hand edit, and does nothing during a merge.
func (s *Store) CatchUp(ctx context.Context) (report.Compiled, error) {
	return holding(s, func(st *store.Store) (report.Compiled, error) { return s.compiler(CompileOptions{}).CatchUp(ctx, st) })
}

// Check reports the pages that are not what the log compiles to. It writes nothing.
// What the log holds and no read serves is a notice.
func (s *Store) Check(ctx context.Context, opts CompileOptions) (report.Checked, error) {
	r, err := holding(s, func(st *store.Store) (report.Checked, error) { return s.compiler(opts).Check(ctx, st) })
	if err == nil {
		err = s.warnOfWithheld(ctx, &r.List)
	}
	return r, err
}

// Sync commits what is waiting, merges the remote's copy of the store's branch,
// brings the pages up to date and pushes, starting again if another clone pushes
// first. An empty remote means the branch's own, else origin, else the only one.
// It refuses a store that shares its branch with code, and never prompts.
func (s *Store) Sync(ctx context.Context, remote string) (r report.Synced, err error) {
	call := s.pool.Call()
	err = call.Hold(func(st *store.Store) error {
		x, err := st.Sync(ctx, remote, func() error {
			return call.Release(func() error {
				_, err := s.compile(ctx, call, CompileOptions{})
				return err
			})
		})
		r = report.Synced{Pulled: x.Pulled, Pushed: x.Pushed, Remote: x.Remote, Branch: x.Branch}
		return err
	})
	r.List = call.List
	return r, err
}
