package memory

import (
	"cmp"
	"context"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/judge/purge"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/memory/report"
)

// ForgetOptions say why a fact is forgotten.
type ForgetOptions struct {
	Reason string
	Ended  bool        // it was true and no longer is, rather than wrong
	Actor  string      // git's user name if empty
	Trust  event.Trust // of a retraction or an end; T1 if zero
}

// Forget retracts or ends the fact with an id, or with a unique suffix of one.
// Its text stays in the log and in its history. For an item of a session, the whole digest is deleted.
func (s *Store) Forget(ctx context.Context, id string, opts ForgetOptions) (report.Forgotten, error) {
	if _, ok := sessions.Named(id); ok && s.scopes != nil {
		if s.scopes.Agent {
			return report.Forgotten{}, fault.Usage("only the user can delete the digest of a session").Next("record what is true now, or ask them to run: engram9 forget %s", id)
		}
		return judge.ForgetSession(s.pool.Call(), id)
	}
	e := event.Event{Kind: event.Retract, Actor: opts.Actor, Content: strings.TrimSpace(opts.Reason), Trust: cmp.Or(opts.Trust, event.T1)}
	if opts.Ended {
		e.Kind = event.End
	}
	return writeAbout(ctx, s, []string{id}, func(call *store.Call) (report.Forgotten, error) { return judge.Forget(ctx, call, id, e) })
}

// Purge takes the text of a fact or a note, or the reason of a retraction, out of
// the log, the pages and the cache, with what was made from it. A sealed tombstone
// stays. The project's history keeps the text until it is rewritten.
//
// However s was opened, the text also leaves the user's private stores, with their
// history. The purge of a private id writes nothing to the team's store.
//
// What a current fact had replaced is current again, unless opts.Ended is set.
// During a merge or a rebase, Purge fails and changes nothing.
func (s *Store) Purge(ctx context.Context, id string, opts ForgetOptions) (report.Purged, error) {
	if _, ok := sessions.Named(id); ok { // a digest is in no log and no history
		_, err := judge.ForgetSession(s.pool.Call(), id)
		r := purge.NewReport()
		r.Purged = []string{id}
		return r, err
	}
	scopes, _ := s.Scopes()
	p := judge.Purge{ID: id, Like: event.Event{Actor: opts.Actor, Content: strings.TrimSpace(opts.Reason)}, Ended: opts.Ended, Scope: scopes.Write}
	return acrossLayers(ctx, s.With(scopes), func(stores judge.Stores) (report.Purged, error) { return p.Run(ctx, stores) })
}

// MoveOptions say why a page is archived or restored.
type MoveOptions struct {
	Reason string
	Actor  string // git's user name if empty
}

func (o MoveOptions) event() event.Event {
	return event.Event{Actor: o.Actor, Content: strings.TrimSpace(o.Reason), Trust: event.T1}
}

// Archive sets aside the compiled page with a path or a subject. Its facts stay
// as they are, and recall ranks them last.
func (s *Store) Archive(ctx context.Context, name string, opts MoveOptions) (report.Moved, error) {
	return request(s, func(call *store.Call) (report.Moved, error) { return judge.Archive(ctx, call, name, opts.event()) })
}

// Restore brings back the archived page with a path or a subject. Consolidation
// leaves it out of the archive until it gains a fact.
func (s *Store) Restore(ctx context.Context, name string, opts MoveOptions) (report.Moved, error) {
	return request(s, func(call *store.Call) (report.Moved, error) { return judge.Restore(ctx, call, name, opts.event()) })
}
