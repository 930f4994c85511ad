package judge

import (
	"context"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/archive"
	"github.com/engram9/engram9/internal/judge/consolidate"
	"github.com/engram9/engram9/internal/judge/handedit"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Compile turns hand edits and pending notes into facts, and brings the pages up to date.
type Compile struct {
	Full         bool
	LeaveNotes   bool // they are a model's to place, however long it is down
	Consolidate  bool
	ArchiveAfter time.Duration
	Advisor      model.Model // for pairs and the consolidation; may be nil

	reach  plan.Reach    // in which facts that have met are paired
	judged []event.Guess // by the Advisor
}

// Run compiles and commits. It holds the store only once the Advisor has answered.
func (c Compile) Run(ctx context.Context, call *store.Call) (r report.Compiled, err error) {
	var advice *consolidate.Advice
	if c.reach = plan.OnCompile; c.Consolidate {
		c.reach = plan.Wholly
	}
	if c.Advisor != nil {
		c.judged = askOfPairs(ctx, call, c.Advisor)
	}
	if c.Consolidate && c.Advisor != nil {
		advice = consolidate.Ask(ctx, call, c.Advisor)
	}
	err = call.Hold(func(st *store.Store) error { return compile(ctx, st, c.change(ctx, advice, &r), &r) })
	return r, err
}

// CatchUp is Run for a compile that nobody asked for. It only extracts notes.
func (c Compile) CatchUp(ctx context.Context, st *store.Store) (report.Compiled, error) {
	r := report.Compiled{Edits: []report.Edit{}, Restored: []report.Move{}}
	err := compile(ctx, st, Change{Kind: store.CatchUp, Plan: func(d *Draft) error { return c.extractNotes(d, &r) }}, &r)
	return r, err
}

// Check reports what Run would change, with no model's advice. It writes nothing.
func (c Compile) Check(ctx context.Context, st *store.Store) (report.Checked, error) {
	var r report.Compiled
	stale, err := st.Check(ctx, c.change(ctx, nil, &r).on(ctx, st, new([]string)))
	return report.Checked{Stale: append([]string{}, stale...), Restored: r.Restored, Consolidated: r.Consolidated}, err
}

// compile makes a change that fills r in, and completes r.
func compile(ctx context.Context, st *store.Store, change Change, r *report.Compiled) error {
	w, receipt, err := Write(ctx, st, change)
	if err == nil && !w.Deferred {
		st.Maintain(ctx)
	}
	r.PagesWritten, r.Commit, r.Deferred = store.CountPages(receipt.Pages), w.Commit, w.Deferred
	r.Files, r.Settled = append([]string{}, receipt.Pages...), append([]string{}, receipt.Settled...)
	return err
}

// change plans the events of every hand edit and pending note, then any
// consolidation, and counts them in r.
func (c Compile) change(ctx context.Context, advice *consolidate.Advice, r *report.Compiled) Change {
	return Change{Kind: store.Compile, Full: c.Full, Plan: func(d *Draft) (err error) {
		if r.Edits, err = d.recordEdits(ctx); err != nil {
			return err
		}
		if err := c.extractNotes(d, r); err != nil {
			return err
		}
		if r.Restored, err = archive.MendLinks(d.Plan); err == nil && c.Consolidate {
			d.Store.Progress("Consolidating", 0, 0)
			r.Consolidated, err = consolidate.Plan(d.Plan, advice, c.ArchiveAfter, d.HandTexts)
		}
		for _, g := range c.judged {
			if older, newer := d.Plan.Beliefs.Named(g.Older), d.Plan.Beliefs.Named(g.Newer); older != nil && newer != nil {
				d.Plan.Facts.Pair(older, newer, g.Degree).Model = c.Advisor.Name()
			}
		}
		for _, p := range d.Plan.Facts.Meet(c.reach) {
			if p.Probable && r.Consolidated != nil {
				r.Consolidated.Disputed = append(r.Consolidated.Disputed, report.Dispute{Older: fact.RefOf(p.Older), Newer: fact.RefOf(p.Newer)})
			}
		}
		return err
	}}
}

// recordEdits plans the events of every hand edit that can be read.
func (d *Draft) recordEdits(ctx context.Context) ([]report.Edit, error) {
	found, err := d.HandEdits(ctx)
	recorded := []report.Edit{}
	for _, e := range found {
		count, refusal := handedit.Record(d.Plan, e)
		if d.Adopted(e, refusal); refusal == nil && len(e.Versions) > 0 {
			recorded = append(recorded, count)
		}
	}
	return recorded, err
}

func (c Compile) extractNotes(d *Draft, r *report.Compiled) error {
	if c.LeaveNotes {
		return nil
	}
	notes, err := d.Notes.Waiting()
	for i, note := range notes {
		d.Store.Progress("Extracting notes", i, len(notes))
		d.Plan.Facts.Extract(note)
	}
	r.Notes = len(notes)
	return err
}
