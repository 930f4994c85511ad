package memory

import (
	"context"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/memory/report"
)

// An Outcome says how a task went, and which facts it relied on.
type Outcome struct {
	Facts   []string // ids, or unique suffixes
	Success bool
	Note    string      // what the task was, or what went wrong
	Actor   string      // git's user name if empty
	Trust   event.Trust // T1 if zero
}

// Outcome credits or debits the facts that a task used. They rank a little higher
// or lower from then on, and one that keeps failing comes up in [Store.Review].
func (s *Store) Outcome(ctx context.Context, o Outcome) (report.Credited, error) {
	if len(o.Facts) == 0 {
		return report.Credited{}, fault.Usage("no fact is named").Next(`"engram9 recall" and "engram9 context" show ids`)
	}
	e := event.Event{Result: event.Failure, Actor: o.Actor, Content: strings.TrimSpace(o.Note), Trust: o.Trust}
	if o.Success {
		e.Result = event.Success
	}
	return writeAbout(ctx, s, o.Facts, func(call *store.Call) (report.Credited, error) { return judge.Outcome(ctx, call, o.Facts, e) })
}

// ConfirmOptions say who checked some facts, and how.
type ConfirmOptions struct {
	Note  string
	Actor string // git's user name if empty
}

// Confirm records that a person has checked some facts. That takes them out of
// review, unless they are in a conflict, and shows on their pages as OKF "verified".
func (s *Store) Confirm(ctx context.Context, ids []string, opts ConfirmOptions) (report.Confirmed, error) {
	if len(ids) == 0 {
		return report.Confirmed{}, fault.Usage("no fact is named").Next(`"engram9 review" shows ids`)
	}
	return writeAbout(ctx, s, ids, func(call *store.Call) (report.Confirmed, error) {
		return judge.Confirm(ctx, call, ids, event.Event{Actor: opts.Actor, Content: strings.TrimSpace(opts.Note)})
	})
}

// Keep records that some facts are true beside those that they seemed to replace, or be replaced by.
// It confirms the older of each pair, which is then served as any other fact is.
func (s *Store) Keep(ctx context.Context, ids []string, opts ConfirmOptions) (report.Confirmed, error) {
	if len(ids) == 0 {
		return report.Confirmed{}, fault.Usage("no fact is named").Next(`"engram9 review" shows ids`)
	}
	about := ids // what is said of a pair is private if either fact is
	_, err := acrossLayers(ctx, s, func(stores judge.Stores) (_ notice.List, err error) {
		about, err = stores.PairedWith(ctx, ids)
		return notice.List{}, err
	})
	if err != nil {
		return report.Confirmed{}, err
	}
	return writeAbout(ctx, s, about, func(call *store.Call) (report.Confirmed, error) {
		return judge.Keep(ctx, call, ids, event.Event{Actor: opts.Actor, Content: strings.TrimSpace(opts.Note)})
	})
}
