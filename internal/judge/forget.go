package judge

import (
	"cmp"
	"context"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// Forget records e, a retraction or an end, against the fact with an id.
func Forget(ctx context.Context, call *store.Call, id string, e event.Event) (r report.Forgotten, err error) {
	w, err := Record(ctx, call, func(d *Draft) error {
		e.Actor = d.Actor(ctx, e.Actor)
		f, err := d.Plan.Facts.Forget(id, e)
		if err != nil {
			return err
		}
		if len(f.ObjectedTo) > 0 {
			r = report.Forgotten{EventID: f.Event.ID, Forgotten: []fact.Ref{}, Revived: []fact.Ref{}, ObjectedTo: fact.RefsOf(f.ObjectedTo)}
			return nil
		}
		if f.Successor != nil {
			call.Notify(fault.New("that fact had been superseded by %s, which is unaffected", f.Successor.Name))
		}
		r = report.Forgotten{Already: f.Event == nil, Forgotten: fact.RefsOf(f.Targets), Revived: fact.RefsOf(f.Revived)}
		if closer := cmp.Or(f.Event, f.Targets[0].Closer); closer != nil {
			r.EventID = closer.ID
		}
		return nil
	})
	r.Written = w
	return r, err
}
