package judge

import (
	"context"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// Outcome records e, an outcome, against the facts with some ids.
func Outcome(ctx context.Context, call *store.Call, ids []string, e event.Event) (r report.Credited, err error) {
	r.Written, err = Record(ctx, call, func(d *Draft) error {
		e.Actor = d.Actor(ctx, e.Actor)
		used, err := d.Plan.Facts.Outcome(slices.DeleteFunc(slices.Clone(ids), d.takesNoCredit), e)
		r.Facts = make([]report.CreditedFact, len(used))
		for i, b := range used {
			r.Facts[i] = report.CreditedFact{Ref: fact.RefOf(b), Credit: fact.CreditOf(b)}
		}
		return err
	})
	return r, err
}

// takesNoCredit reports, with a notice, whether a hit's id is an authored page's path, followed text's or a digest's.
// Whoever cites all that they recalled should not fail on that.
func (d *Draft) takesNoCredit(id string) bool {
	if _, said := sessions.Named(id); said {
		d.Store.Notify(fault.New("%s is from the digest of a session and not in the log, so it takes no credit", id))
		return true
	}
	if naming.IsFollowed(id) {
		if logged, _ := d.Tx.Log.Has(id); !logged[id] {
			d.Store.Notify(fault.New("%s is the repository's own text and not in the log, so it takes no credit", id))
			return true
		}
	}
	if !naming.ValidPage(id) {
		return false
	}
	_, authored := d.Authored(id)
	if authored {
		d.Store.Notify(fault.New("an authored page is not in the log, so it takes no credit").At(d.Store.Shown("wiki/"+id), 0))
	}
	return authored
}

// Confirm records e, a confirmation, against the facts with some ids.
func Confirm(ctx context.Context, call *store.Call, ids []string, e event.Event) (r report.Confirmed, err error) {
	r.Written, err = Record(ctx, call, func(d *Draft) error {
		e.Actor = d.Actor(ctx, e.Actor)
		checked, err := d.Plan.Facts.Confirm(ids, e, retie(drift.WorkTree(ctx, d.Store, "")))
		for _, b := range checked {
			if b.Conflict != nil {
				call.Notify(fault.New("%s is still in a conflict", b.Name).Next(`"engram9 review" shows how to forget its rivals`))
			}
		}
		r.Facts = fact.RefsOf(checked)
		return err
	})
	return r, err
}

// retie returns a function that gives a belief's ties as they now stand.
func retie(code *drift.Tree) func(*compiler.Belief) []event.Code {
	return func(b *compiler.Belief) []event.Code {
		if code == nil || !slices.ContainsFunc(b.Code, func(c event.Code) bool { return c.Digest != "" }) {
			return nil
		}
		ties := slices.Clone(b.Ties())
		for i, c := range ties {
			ties[i] = code.Follow(c)
		}
		return ties
	}
}
