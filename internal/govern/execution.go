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
		problems, logErr := store.Problems(st.Folder, d.Tx)
		if len(problems) > 0 {
			logErr = problems[0] // a line that cannot be read may be the one that invalidated a memory
		}
		if err := errors.Join(err, logErr); err != nil {
			return err
		}
		var records experience.Records
		out, records, refused = step(experience.Rules{
			Log: executionLog(st, d.Tx, p), Authority: a, Now: time.Now().UTC().Truncate(time.Millisecond), NewID: uuid.NewString, Redact: p.RedactJSON,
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
		issue, refused = experience.Rules{Log: executionLog(st, tx, p)}.Issued(id)
		return p.Err()
	})
	if err != nil {
		return execution.Grant{}, experience.Unreadable(err)
	}
	return issue.Grant, refused
}

func executionLog(st *store.Store, tx *cache.Tx, p *plan.Planner) experience.Log {
	return acmlog.Read(p, func(e *event.Event) (bool, error) { return signers.Sealed(st.Folder, tx, e) })
}
