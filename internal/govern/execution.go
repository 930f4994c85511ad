package govern

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/judge/acmlog"
	"github.com/engram9/engram9/internal/judge/experience"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/signers"
)

// Rule answers a request of execution memory under the write lock, and only once its records are safe.
func Rule[In, Out any](ctx context.Context, call *store.Call, step func(experience.Rules, In) (Out, experience.Records, error), in In) (Out, error) {
	var out, none Out
	var refused error
	_, err := judge.Record(ctx, call, func(d *judge.Draft) error {
		st, p := d.Store, d.Plan
		a, err := Authority(ctx, st)
		if err := errors.Join(err, whole(st, d.Tx)); err != nil {
			return err
		}
		var records experience.Records
		out, records, refused = step(experience.Rules{
			Log: acmlog.Read(p, sealedIn(st, d.Tx)), Authority: a, Now: time.Now().UTC().Truncate(time.Millisecond), NewID: uuid.NewString, Redact: p.RedactJSON,
		}, in)
		return acmlog.Execution(p, records)
	})
	if err != nil {
		return none, experience.Unreadable(err)
	}
	return out, refused
}

// Grant returns a grant that was issued, whether or not it still holds.
func Grant(ctx context.Context, call *store.Call, id string) (execution.Grant, error) {
	var issue experience.Issue
	var refused error
	err := call.Read(ctx, func(st *store.Store, tx *cache.Tx) error {
		p := plan.New(tx, st.Redactor(), time.Now())
		issue, refused = experience.Rules{Log: acmlog.Read(p, sealedIn(st, tx))}.Issued(id)
		return p.Err()
	})
	if err != nil {
		return execution.Grant{}, experience.Unreadable(err)
	}
	return issue.Grant, refused
}

// Reports adds up the records of execution memory.
func Reports(ctx context.Context, call *store.Call, q execution.EvidenceRequest) (reports execution.Reports, refused error) {
	err := call.Read(ctx, func(st *store.Store, tx *cache.Tx) error {
		p, sealed := plan.New(tx, st.Redactor(), time.Now()), sealedIn(st, tx)
		reports, refused = experience.Rules{Log: acmlog.Read(p, sealed), Now: p.Now}.Reports(acmlog.History(p, sealed), q)
		return errors.Join(p.Err(), whole(st, tx))
	})
	if err != nil {
		return execution.Reports{}, experience.Unreadable(err)
	}
	return reports, refused
}

// whole fails if a line of the log cannot be read: it may be the one that invalidated a memory.
func whole(st *store.Store, tx *cache.Tx) error {
	problems, err := store.Problems(st.Folder, tx)
	if len(problems) > 0 {
		return problems[0]
	}
	return err
}

func sealedIn(st *store.Store, tx *cache.Tx) func(*event.Event) (bool, error) {
	return func(e *event.Event) (bool, error) { return signers.Sealed(st.Folder, tx, e) }
}
