package judge

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/handedit"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Draft is a write while it is being judged.
type Draft struct {
	*store.Draft
	Plan  *plan.Planner
	Store *store.Store

	Layers store.Layers // that Plan has in view; the last is the one being written
}

// Actor returns the name given or, if there is none, the user's.
func (d *Draft) Actor(ctx context.Context, given string) string {
	if given != "" {
		return given
	}
	return d.Store.User(ctx)
}

// A Change is a kind of write, and what plans its events. Plan may run more than once.
type Change struct {
	Kind store.Kind
	Full bool
	Plan func(*Draft) error

	Headline string // see [store.Change]
	Kept     []string
}

// Write is the way into the log. It redacts and judges what c plans, and has the
// store seal, fold and commit it. A request of several steps holds st for them all, so
// that no other write comes between them, and the store is not closed under it.
func Write(ctx context.Context, st *store.Store, c Change) (report.Written, store.Receipt, error) {
	var redacted []string
	r, err := st.Write(ctx, c.on(ctx, st, &redacted))
	st.NoteRedaction("", redacted)
	return written(st, r), r, err
}

// Record holds the store for one Write of the usual kind.
func Record(ctx context.Context, call *store.Call, plan func(*Draft) error) (w report.Written, err error) {
	err = call.Hold(func(st *store.Store) (err error) {
		w, _, err = Write(ctx, st, Change{Plan: plan})
		return err
	})
	return w, err
}

func written(st *store.Store, r store.Receipt) report.Written {
	w := report.Written{Commit: string(r.Commit), Deferred: r.Deferred, Publish: st.WeavingBranch(), Woven: r.Woven && r.Commit != ""}
	w.UpgradeDue = st.OlderRender()
	if st.Private() {
		w.Private = st.Scope
	}
	return w
}

// on returns c as the store takes it. The kind of each secret that it removes goes to redacted.
func (c Change) on(ctx context.Context, st *store.Store, redacted *[]string) store.Change {
	var embedder embedding.Embedder
	if c.Kind == store.Record || c.Kind == store.Compile {
		embedder = st.EmbedderForWrite(ctx)
	}
	return store.Change{Kind: c.Kind, Full: c.Full, Headline: c.Headline, Kept: c.Kept, Decide: func(draft *store.Draft) (events []*event.Event, err error) {
		decide := func(layers store.Layers) (err error) {
			d := &Draft{draft, newPlanner(layers), st, layers}
			d.Plan.Meaning.Use(ctx, embedder, func(err error) { st.Notify(store.WithoutMeaning(err)) })
			d.Plan.Placer.Private = st.Private()
			if st.Scope != fact.Global {
				d.Plan.Tie = drift.NewFinder(ctx, st).Ties
			}
			d.Plan.Outdated = func(b *compiler.Belief) bool {
				return input.CopiesOf(drift.WorkTree(ctx, st, ""), st.Redactor()).OutdatedAll(b) != nil
			}
			d.Plan.Owns = func(b *compiler.Belief) bool {
				home, err := layers.Home(b)
				d.Plan.Check(err)
				return home == len(layers)-1
			}
			switch c.Kind {
			case store.Record:
				d.heedPurges()
				if err = d.request(ctx, c.Plan); err == nil {
					d.logAuthored(nil)
				}
			case store.Purge:
				err = c.Plan(d)
			default:
				err = d.upkeep(c.Plan)
			}
			d.nameSigner(ctx)
			events, *redacted = d.Plan.Events, d.Plan.Redacted
			return cmp.Or(d.Plan.Err(), err)
		}
		if c.Kind == store.Record {
			err = st.InView(ctx, draft.Tx, decide)
		} else { // upkeep is of the store's own files
			err = decide(store.Layers{{Scope: st.Scope, Store: st, Tx: draft.Tx}})
		}
		return events, err
	}}
}

// newPlanner returns a planner for a write to the last of layers.
func newPlanner(layers store.Layers) *plan.Planner {
	last := len(layers) - 1
	return plan.New(layers.Together(last), layers[last].Store.Redactor(), time.Now())
}

// nameSigner puts the user's name on each fact that they record for someone else, since a page is made from events alone.
func (d *Draft) nameSigner(ctx context.Context) {
	user := sync.OnceValue(func() string {
		name, _ := d.Plan.Redactor.Text(d.Store.User(ctx))
		return name
	})
	for _, e := range d.Plan.Events {
		if e.Kind != event.Fact {
			continue
		}
		if e.Signer = ""; e.Actor != "" && !e.Promoted() && !strings.EqualFold(e.Actor, user()) {
			e.Signer = user()
		}
	}
}

// heedPurges keeps what this clone has purged from being read in again, even where git has dropped the tombstone.
func (d *Draft) heedPurges() {
	stones, _, _ := rawlog.Purges(d.Store.Folder) // a damaged list must not stop a write, and a compile reports it
	for _, e := range stones {
		d.Plan.Beliefs.Tombstones().Add(e)
	}
}

// request plans what a caller asked for. A fault that it meets is the request's own.
func (d *Draft) request(ctx context.Context, plan func(*Draft) error) error {
	d.Plan.Via = viaOf(ctx)
	warned, err := d.Store.WarnOfBadLines(d.Tx), plan(d)
	d.Plan.Via = "" // the pages that are logged next are not the caller's
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		refusal.Refused = true
	}
	return errors.Join(warned, err)
}

// upkeep plans a compile, which also looks for pages that facts have reached through a merge.
func (d *Draft) upkeep(plan func(*Draft) error) error {
	if err := plan(d); err != nil {
		return err
	}
	reached, err := d.Wiki.Contested()
	d.logAuthored(reached)
	return err
}

// logAuthored logs the text of each authored page that facts are about to be added to, and of some more.
func (d *Draft) logAuthored(more []string) {
	for _, page := range append(d.Plan.Pages(), more...) {
		text, ok := d.Authored(page)
		if !ok {
			continue
		}
		if err := handedit.RecordProse(d.Plan, page, text); err != nil {
			d.Store.Notify(fault.New("facts cannot be added to this page: %w", err).At(d.Store.Shown("wiki/"+page), 0))
		}
	}
}

type viaKey struct{}

// WithVia returns a context whose writes record that their caller came over a
// protocol. It is no field of a request, so no caller can set or clear it.
func WithVia(ctx context.Context, via event.Via) context.Context {
	return context.WithValue(ctx, viaKey{}, via)
}

func viaOf(ctx context.Context) event.Via {
	via, _ := ctx.Value(viaKey{}).(event.Via)
	return via
}
