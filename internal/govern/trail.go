package govern

import (
	"cmp"
	"context"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/judge/acmlog"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/report"
)

// Log adds to the trail the entry that compose makes under the nearest scope's authority.
func Log(ctx context.Context, st *store.Store, agent string, compose func(acm.Authority) (acm.Entry, string, error)) (r report.Logged, err error) {
	a, err := Authority(ctx, st)
	if err != nil {
		return r, err
	} else if !a.Governed() {
		return r, fault.Usage("there is no %s folder here, and so no trail", acm.Folder).Next(`"engram9 acm init" makes one`)
	}
	entry, text, err := compose(a)
	if err != nil {
		return r, err
	}
	agent = cmp.Or(agent, st.User(ctx))
	e, w, err := addToTrail(ctx, st, agent, text, entry)
	if err == nil && entry.Step != acm.Review {
		inAnySession := func(*event.Event, acm.Entry) bool { return true }
		if id, err := begunBy(ctx, st, a, agent, inAnySession); err == nil && (id == "" || a.Err() != nil) {
			st.Notify(fault.New("%s %w, so a check will report this entry", agent, acm.ErrNotBegun).Next(`"engram9 acm begin" comes before any work`))
		}
	}
	return report.Logged{ID: e.ID, Step: entry.Step, Scope: entry.Scope, Written: w}, err
}

// addToTrail writes an entry, and returns its event.
func addToTrail(ctx context.Context, st *store.Store, agent, text string, entry acm.Entry) (e event.Event, w report.Written, err error) {
	w, _, err = judge.Write(ctx, st, judge.Change{Plan: func(d *judge.Draft) error {
		planned, err := acmlog.Trail(d.Plan, agent, text, entry)
		if err == nil {
			e = *planned
		}
		return err
	}})
	return e, w, err
}

// Trail returns the entries of every scope's trail, oldest first.
func Trail(ctx context.Context, call *store.Call) ([]report.TrailEntry, error) {
	var entries []report.TrailEntry
	err := call.Read(ctx, func(_ *store.Store, tx *cache.Tx) error {
		events, err := tx.Log.Records(event.Trail)
		entries = []report.TrailEntry{}
		for _, e := range events {
			if entry, ok := acm.EntryOf(e); ok {
				entries = append(entries, report.TrailEntry{ID: e.ID, Agent: e.Actor, At: e.Timestamp, Text: e.Content, Entry: entry})
			}
		}
		return err
	})
	return entries, err
}
