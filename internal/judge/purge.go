package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/purge"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/store/trail"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Purge takes a text out of the widest store that has its id, and then out of every private
// copy. The first step's tombstones hide the copies, and say what is left to do if it is cut short.
type Purge struct {
	ID    string
	Like  event.Event // the actor, and the reason as Content
	Ended bool
	Scope fact.Scope // if it is a private one, the team's store is not to be written
}

// Run makes at most one commit in the team's store, and none for a private id.
func (p Purge) Run(ctx context.Context, stores Stores) (r report.Purged, err error) {
	home, named, err := p.find(ctx, stores)
	if err != nil {
		return r, err
	}
	var u purge.Result
	switch {
	case home == nil:
		u, err = p.unlogged(ctx, stores, named)
	case home.Scope() == fact.Team && cmp.Or(p.Scope, fact.Team) != fact.Team:
		err = fault.Usage("nothing was purged, as %s is in the team's store", p.ID).Next("give --scope team; that purges your private copies too")
	default:
		err = home.Hold(func(st *store.Store) (err error) {
			u, err = p.inStore(ctx, st)
			return err
		})
	}
	if err != nil {
		return r, err
	}
	r = u.Report
	if home == nil || home.Scope() != fact.Team {
		err = p.findInTeam(ctx, stores[0], u.Originals, &r.Remaining)
	}
	for i, e := range named {
		named[i] = purge.Undated(e) // a purge that is repeated takes what has been stated since
	}
	p.finish(ctx, stores, named, u.Originals, &r)
	err = errors.Join(err, stores[0].Hold(func(st *store.Store) error {
		if st.Repo == nil {
			return nil
		}
		var draftErr error
		if home != nil && home.Scope() == fact.Team {
			draftErr = trail.PurgeDrafts(ctx, st.Folder, u.Texts)
		}
		files, err := st.Holding(ctx, u.Texts)
		r.Remaining.Files = append(r.Remaining.Files, files...)
		return errors.Join(draftErr, err)
	}))
	return r, err
}

// find returns the events that the id names, and the widest store that has them, if any does.
func (p *Purge) find(ctx context.Context, stores Stores) (home *store.Call, named []*event.Event, err error) {
	p.ID = strings.TrimSpace(p.ID)
	bare := naming.BareID(p.ID)
	var ids []string
	note := func(events []*event.Event) (some bool) {
		for _, e := range events {
			if bare != "" && strings.HasSuffix(e.ID, bare) {
				ids, named, some = append(ids, e.ID), append(named, e), true
			}
		}
		return some
	}
	err = store.ReadLayers(ctx, stores, func(layers store.Layers) error {
		home, named, ids = nil, nil, nil
		for _, l := range layers {
			events, err := l.Tx.Log.WithSuffix(bare)
			if err != nil {
				return err
			}
			if note(events) && home == nil {
				home, _ = stores.In(l.Scope)
			}
		}
		team := layers[0].Store.Folder
		// What cannot be read here is reported when the copies are purged.
		rawlog.EachCopy(team, func(c rawlog.Copy) error {
			if home == nil && !c.Pending {
				note(rawlog.EventsIn(c.Data))
			}
			return nil
		})
		earlier, _, _ := rawlog.Purges(team)
		note(earlier)
		return nil
	})
	exact := slices.Contains(ids, bare)
	switch ids = slices.Compact(slices.Sorted(slices.Values(ids))); {
	case err != nil:
	case len(ids) == 0:
		home = stores[0] // which looks harder, and words the error
	case len(ids) > 1 && !exact:
		err = fault.Usage("more than one id ends in %q, such as %s", p.ID, wording.List(ids, 4)).Next("give more of the id")
	}
	return home, slices.DeleteFunc(named, func(e *event.Event) bool { return exact && e.ID != bare }), err
}

func (p Purge) inStore(ctx context.Context, st *store.Store) (u purge.Result, err error) {
	w, receipt, err := Write(ctx, st, Change{Kind: store.Purge, Plan: func(d *Draft) (err error) {
		p.Like.Actor = d.Actor(ctx, p.Like.Actor)
		u, err = purge.Plan(d.Plan, p.ID, p.Like, p.Ended, d.EachEvent)
		return err
	}})
	r := &u.Report
	if r.Written, r.Pages = w, append(r.Pages, receipt.Pages...); st.Private() {
		r.Commit = "" // it goes with the store's history
		return u, err
	}
	r.Rewrite = "git filter-repo --force --replace-text ~/leak.txt --replace-message ~/leak.txt"
	if len(u.LostPages) > 0 {
		r.Rewrite += " --invert-paths"
	}
	for _, page := range u.LostPages {
		r.Rewrite += " --path " + wording.Quote(st.InRepo(pages.InStore(page)))
	}
	return u, err
}

// unlogged purges what only a kept copy has, or has had. Its tombstone goes into no store.
func (p Purge) unlogged(ctx context.Context, stores Stores, named []*event.Event) (u purge.Result, err error) {
	u.Report = purge.NewReport()
	u.Report.EventID, u.Report.Discarded = named[0].ID, true
	i := slices.IndexFunc(named, func(e *event.Event) bool { return e.Kind != event.Purge })
	if i < 0 {
		return u, nil
	}
	e := named[i]
	u.Originals, u.Texts, u.Report.Purged, u.Report.Lines = []*event.Event{e}, []string{e.Content}, []string{e.ID}, 1
	return u, store.ReadLayers(ctx, stores[:1], func(layers store.Layers) error {
		team := layers[0].Store
		p.Like.Actor = cmp.Or(p.Like.Actor, team.User(ctx))
		stone, err := purge.Unlogged(newPlanner(layers), e, p.Like, p.Ended)
		if err != nil {
			return err
		}
		return rawlog.Asked.Add(team.Folder, []*event.Event{stone})
	})
}

// findInTeam lists the team's events that have the words of a private purge, which leaves them alone.
func (Purge) findInTeam(ctx context.Context, team *store.Call, originals []*event.Event, r *report.Remaining) error {
	trace := purge.NewTrace(nil, originals)
	return team.Hold(func(st *store.Store) error {
		return st.EachEvent(ctx, func(e *event.Event, _ string) {
			if (trace.Hides(e) || trace.Quotes(e)) && !slices.Contains(r.Team, e.ID) {
				r.Team = append(r.Team, e.ID)
			}
		})
	})
}

// FinishPurges takes out of the private copies what a purge that was cut short, or a teammate's, has hidden.
func (ss Stores) FinishPurges(ctx context.Context) {
	Purge{}.finish(ctx, ss, nil, nil, new(report.Purged))
}

// finish takes out of the private copies the words of originals, and what stones or any unfinished purge hide.
// Where it fails it says so, and the next call tries again.
func (p Purge) finish(ctx context.Context, stores Stores, stones, originals []*event.Event, r *report.Purged) {
	team, failed := stores[0], false
	check := func(place, dir string, err error) {
		if err != nil {
			failed, r.Remaining.Folders = true, append(r.Remaining.Folders, folder.ShortPath(dir))
			team.Notify(fault.New("a copy of a purged text may remain in %s: %w", place, err).
				Next(`put that right and run "engram9 compile", or delete %s`, folder.ShortPath(dir)))
		}
	}
	var project folder.Folder
	var shared []*event.Event
	err := team.Borrow(ctx, func(st *store.Store) error {
		project = *st.Folder
		return st.Read(ctx, store.Quick, func(tx *cache.Tx) (err error) {
			shared, err = tx.Log.Purges()
			return err
		})
	})
	if err != nil {
		check("your private memory", project.PrivateDir(), err)
		return
	}
	listed, asked, err := rawlog.Purges(&project)
	check("this clone's private files", project.PrivateDir(), err)
	due := append(rawlog.Without(shared, listed), asked...)
	// The team's tombstones reach what is this clone's, but never the global store.
	clone := purge.NewTrace(slices.Concat(stones, listed, shared), originals)
	for _, c := range stores[1:] {
		trace, wanted := clone, p.ID != "" || len(due) > 0
		if c.Scope() == fact.Global {
			trace, wanted = purge.NewTrace(slices.Concat(stones, asked), originals), p.ID != "" || len(asked) > 0
		}
		if c.Exists() {
			c.Hold(func(st *store.Store) error {
				var err error
				if wanted {
					err = p.repeat(ctx, st, trace, r)
				}
				check("your "+string(c.Scope())+" memory", st.Dir(), cmp.Or(err, st.DropHistory(ctx)))
				return nil
			})
		}
	}
	if p.ID == "" && len(due) == 0 || project.Repo == nil {
		return
	}
	check("this clone's copies of the team's writes", project.KeptDir(), team.Hold(func(st *store.Store) error {
		return purgeCopies(ctx, st, clone, shared, len(rawlog.Without(asked, shared)) > 0)
	}))
	check("the digests of your sessions", project.SessionsDir(), sessions.Of(&project).Purge(clone.InSessions()))
	if !failed {
		check("this clone's private files", project.PrivateDir(), rawlog.Finished.Add(&project, due))
	}
}

// repeat purges a private store of what trace finds in it, and adds the words of that to trace.
func (p Purge) repeat(ctx context.Context, st *store.Store, trace *purge.Trace, r *report.Purged) error {
	if err := st.Read(ctx, store.Quick, func(*cache.Tx) error { return nil }); err != nil {
		return err
	}
	var u purge.Result
	w, _, err := Write(ctx, st, Change{Kind: store.Purge, Plan: func(d *Draft) (err error) {
		like := event.Event{Actor: d.Actor(ctx, p.Like.Actor), Content: p.Like.Content, SourceType: rawlog.Repeated}
		u, err = purge.Repeat(d.Plan, trace, like, p.Ended, d.EachEvent)
		return err
	}})
	if u.Report.Lines > 0 && err == nil {
		r.Copies = append(r.Copies, st.Scope)
	}
	for _, id := range u.Report.Remaining.Events {
		if !slices.Contains(r.Remaining.Events, id) {
			r.Remaining.Events = append(r.Remaining.Events, id)
		}
	}
	if err == nil && w.Deferred {
		return errors.New("the purge could not be committed")
	}
	return err
}

// purgeCopies takes what trace finds out of the kept copies. A write that waits in another work
// tree is bound for the team's history, so only the team's own tombstones reach it.
func purgeCopies(ctx context.Context, st *store.Store, trace *purge.Trace, shared []*event.Event, rebuild bool) error {
	team := purge.NewTrace(shared, nil)
	// The copies tell what the text was, and so which others quote it.
	rawlog.EachCopy(st.Folder, func(c rawlog.Copy) error { // a failure will come again
		for _, e := range rawlog.EventsIn(c.Data) {
			trace.Learn(e)
		}
		return nil
	})
	for _, e := range trace.Originals {
		team.Learn(e)
	}
	return st.PurgeCopies(ctx, rebuild, func(c rawlog.Copy, e *event.Event) bool {
		if c.Pending {
			return team.Hides(e) || !e.OnPage() && team.Quotes(e)
		}
		return trace.Hides(e) || trace.Quotes(e)
	})
}
