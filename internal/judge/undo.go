package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// Undo takes back the user's last write that has not been undone, in the layer that only names or in
// any. An undo is no such write, so each one goes a step further back.
func (ss Stores) Undo(ctx context.Context, only fact.Scope) (r report.Undone, err error) {
	var last plan.Undo
	var scope fact.Scope
	err = store.ReadLayers(ctx, ss, func(layers store.Layers) (err error) {
		last, scope, err = lastWrite(layers, only)
		return err
	})
	if err != nil {
		return r, err
	}
	call, err := ss.In(scope)
	if err != nil {
		return r, err
	}
	var written []*event.Event
	err = call.Hold(func(st *store.Store) (err error) {
		r.Written, _, err = Write(ctx, st, Change{Headline: "undo: the write of " + naming.Inert(last.Events[0].ID), Plan: func(d *Draft) (err error) {
			last.By, last.Private = st.User(ctx), st.Private()
			r.Undone, err = d.Plan.Facts.Undo(last)
			written = d.Plan.Events
			return err
		}})
		return err
	})
	if personal := ss[len(ss)-1]; err == nil && personal.Scope() == fact.Personal && personal != call && personal.Exists() {
		_, err = Record(ctx, personal, func(d *Draft) error {
			kept, err := keepPersonal(ctx, d, written)
			r.Personal = fact.RefsOf(kept)
			return err
		})
	}
	r.At, r.Undone = last.Events[0].Timestamp, append([]report.Reversal{}, r.Undone...)
	return r, err
}

// keepPersonal gives personal memory back what it had before a wider write that has been
// undone by some events: the facts that were shared, and those that they put an end to.
func keepPersonal(ctx context.Context, d *Draft, undoing []*event.Event) (kept []*compiler.Belief, err error) {
	marks, err := d.Tx.Log.Marks()
	retracted := make(map[string]bool)
	for _, e := range undoing {
		if e.Kind != event.Retract {
			continue
		}
		retracted[e.Undoes] = true
		own, ownErr := d.Tx.Log.WithID(e.Undoes)
		if err = errors.Join(err, ownErr); len(own) > 0 {
			if b := d.Plan.Beliefs.Holding(own[0]); b != nil && b.ClosedOnlyBy(e) {
				kept = append(kept, d.Plan.Facts.Restate(b, compiler.Statement{Event: own[0], Name: b.Name}, e))
			}
		}
	}
	for _, e := range event.WithoutUndone(marks) {
		if retracted[outdatedBy(e)] {
			d.Plan.Add(&event.Event{Actor: d.Store.User(ctx), Trust: event.T1, Targets: e.Targets, Undoes: e.ID}, event.Undo)
			if b := d.Plan.Beliefs.Named(e.Targets[0]); b != nil && b.ClosedOnlyBy(e) {
				kept = append(kept, b)
			}
		}
	}
	return kept, err
}

// replacedBy begins the reason for the end of a personal fact that a wider one has outdated.
const replacedBy = "replaced by "

// outdatedBy returns the name of that wider fact, or "" if e is no such end.
func outdatedBy(e *event.Event) string {
	if name, ok := strings.CutPrefix(e.Content, replacedBy); ok && e.Kind == event.End && len(e.Targets) > 0 && name != naming.Brief(name) {
		return name
	}
	return ""
}

// lastWrite finds what there is to undo.
func lastWrite(layers store.Layers, only fact.Scope) (u plan.Undo, scope fact.Scope, err error) {
	files, err := ownFiles(layers)
	undone := make(map[[2]string]bool) // by layer and id
	u.Copies = make(map[string][]string)
	for len(files) > 0 && err == nil {
		scope = files[0].layer.Scope
		if u.Events, files, err = nextWrite(files); err != nil {
			break
		}
		passed := cmp.Or(only, fact.All) != fact.All && scope != only || !slices.ContainsFunc(u.Events, deliberate)
		for _, e := range u.Events {
			id := [2]string{string(scope), e.ID}
			passed = passed || undone[id] || e.Undoes != ""
			delete(undone, id) // an ingested id may have been used before
			if e.Undoes != "" {
				undone[[2]string{string(scope), e.Undoes}] = true
				for _, name := range e.Rewords {
					u.Copies[name] = append(u.Copies[name], e.ID)
				}
			}
		}
		switch {
		case passed:
		case slices.ContainsFunc(u.Events, (*event.Event).IsTombstone):
			return u, scope, fault.New("your last write was a purge, which cannot be undone: the text is gone").Next("remember what is true instead")
		default:
			return u, scope, nil
		}
	}
	return u, scope, cmp.Or(err, error(fault.New("there is no write of yours to undo here").Next(`"engram9 forget ID" retracts any fact`)))
}

// deliberate reports whether e is something that the user or their agent chose to write. Extraction
// goes with its note, a server writes for others, and the records of governance stay as they are.
func deliberate(e *event.Event) bool {
	extracted := e.Kind == event.Fact && len(e.Sources) > 0 && !e.Promoted() && len(e.Rewords) == 0
	logged := e.Kind == event.Prose && e.SourceType != naming.HandEdit
	return !extracted && !logged && e.Kind != event.Verdict && e.Kind != event.Pairing && e.ACM == nil && (e.Via != event.HTTP || e.MovedBy != "") && outdatedBy(e) == ""
}

type ownFile struct {
	cache.Dated
	layer *store.Layer
}

// ownFiles returns the user's log files, the last written first. Of the team's, they are those that this clone wrote.
func ownFiles(layers store.Layers) (files []ownFile, err error) {
	for i, l := range layers {
		kept, keptErr := rawlog.KeptOf(l.Store.Folder).Names()
		pending, pendingErr := rawlog.PendingIn(l.Store.Folder).Names()
		all, allErr := l.Tx.Files.Dated()
		err = errors.Join(err, keptErr, pendingErr, allErr)
		for _, f := range all {
			if _, own := slices.BinarySearch(kept, f.Path); own || l.Store.Private() || slices.Contains(pending, f.Path) {
				files = append(files, ownFile{f, &layers[i]})
			}
		}
	}
	slices.SortStableFunc(files, func(a, b ownFile) int { return cmp.Compare(b.Last, a.Last) })
	return files, err
}

// nextWrite returns the events of the first of files, and of those that the same write was split into.
func nextWrite(files []ownFile) (events []*event.Event, rest []ownFile, err error) {
	for rest = files; len(rest) > 0 && rest[0].layer == files[0].layer; rest = rest[1:] {
		more, err := rest[0].layer.Tx.Log.In(rest[0].Path)
		if err != nil || len(events) > 0 && (len(more) == 0 || more[len(more)-1].Seq+1 != events[0].Seq || !more[0].Timestamp.Equal(events[0].Timestamp)) {
			return events, rest, err
		}
		events = append(more, events...)
	}
	return events, rest, nil
}
