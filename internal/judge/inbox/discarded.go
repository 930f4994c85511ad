package inbox

import (
	"context"
	"maps"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// readKept finds this clone's writes that the checkout lacks.
func (in *Inbox) readKept(ctx context.Context) error {
	team := in.layers[0]
	kept := rawlog.KeptOf(team.Store.Folder)
	names, err := kept.Names()
	if err == nil {
		names, err = team.Tx.Files.Lacking(names)
	}
	var absent []rawlog.Write
	if err == nil {
		absent, err = kept.Read(ctx, names)
	}
	note := func(ids map[string]bool, writes []rawlog.Write) {
		for _, e := range eventsOf(writes) {
			ids[e.ID] = true
		}
	}
	note(in.elsewhere, slices.DeleteFunc(slices.Clone(absent), func(w rawlog.Write) bool { return w.Discarded }))
	purged := func(e *event.Event) bool { return in.p.Beliefs.Tombstones().Hiding(e) != nil }
	for _, group := range related(slices.DeleteFunc(absent, func(w rawlog.Write) bool { return !w.Discarded || slices.ContainsFunc(w.Events, purged) })) {
		// A share may have been undone for the sake of one item, so each is offered by itself again.
		if slices.ContainsFunc(group, func(w rawlog.Write) bool { return !in.isShare(w) }) {
			in.lost = append(in.lost, group)
			note(in.elsewhere, group)
		} else {
			note(in.unshared, group)
		}
	}
	return err
}

func eventsOf(writes []rawlog.Write) (events []*event.Event) {
	for _, w := range writes {
		events = append(events, w.Events...)
	}
	return events
}

// isShare reports whether a write was made from what personal memory has.
func (in *Inbox) isShare(w rawlog.Write) bool {
	return in.personal != nil && slices.ContainsFunc(w.Events, func(e *event.Event) bool {
		if e.Kind == event.Fact {
			has, err := in.personal.Tx.Log.Has(e.ID)
			in.p.Check(err)
			return has[e.ID]
		}
		return e.SourceType == fromInbox
	})
}

// discarded returns the writes that no branch has any more. Those that refer to each other
// are one item, so that a fact never comes back without its correction.
func (in *Inbox) discarded() (items []Item) {
	for _, group := range in.lost {
		if offer, missed := in.missed(eventsOf(group)); missed {
			it := Item{Offer: offer, rank: lost}
			for _, w := range group {
				it.Kept = append(it.Kept, w.Name)
			}
			items = append(items, it)
		}
	}
	return items
}

// related groups the writes that refer to each other's events.
func related(writes []rawlog.Write) [][]rawlog.Write {
	holder, parent := make(map[string]int), make([]int, len(writes))
	root := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	for i, w := range writes {
		parent[i] = i
		for _, e := range w.Events {
			holder[e.ID] = i
		}
	}
	for i, w := range writes {
		for _, e := range w.Events {
			for _, name := range append(e.References(), e.ID) {
				if j, held := holder[naming.BareID(name)]; held {
					parent[root(j)] = root(i)
				}
			}
		}
	}
	groups := make(map[int][]rawlog.Write)
	for i, w := range writes {
		groups[root(i)] = append(groups[root(i)], w)
	}
	return slices.Collect(maps.Values(groups))
}

// missed words what the team lacks for want of some events, if it lacks anything.
func (in *Inbox) missed(events []*event.Event) (offer fact.Offer, missed bool) {
	has, said := in.teamHas(len(events), func(i int) string { return events[i].ID }), make(map[string]bool)
	add := func(e *event.Event, id, text string) {
		if !missed {
			offer, missed = offerOf(e, id, text, fact.Discarded), true
		} else if !said[text] {
			offer.With = append(offer.With, text)
		}
		said[text] = true
	}
	for _, b := range compiler.Fold(events) {
		switch {
		case !b.IsCurrent() || has[b.ID] || in.restated(b):
		case b.Is(event.ShapeSection):
			add(b.Event, b.Name, b.Section.Title)
		default:
			add(b.Event, b.Name, b.Content)
		}
	}
	var retired []*compiler.Belief
	for _, e := range events {
		switch {
		case has[e.ID] || e.SourceType == event.Consolidation || e.Kind == event.Pairing:
		case e.ACM != nil && !e.OnPage():
			add(e, e.ID, string(e.Kind)+": "+e.Content)
		case e.Is(event.ShapeMark) && len(e.Targets) > 0:
			if b := in.teamBelief(e.Targets[0]); b != nil && b.IsCurrent() {
				add(e, e.ID, markText(e.Kind, b, e.Content))
			}
		default:
			for _, name := range e.Supersedes {
				if b := in.teamBelief(name); b != nil && b.IsCurrent() && b.Is(event.ShapeStatement) && !slices.Contains(retired, b) {
					retired = append(retired, b)
				}
			}
		}
	}
	offer.Replaces = fact.RefsOf(retired)
	return offer, missed
}

// restated reports whether the team has been told again what b says.
func (in *Inbox) restated(b *compiler.Belief) bool {
	log := in.layers[0].Tx.Log
	same, err := log.Stating(b.Content)
	if b.Origin != nil && b.Is(event.ShapeSection) {
		same, err = log.At(b.Origin.Place) // its file has been read again
	}
	in.p.Check(err)
	return slices.ContainsFunc(same, func(e *event.Event) bool {
		if event.Compare(e, b.Event) > 0 {
			return true
		}
		earlier := in.teamBelief(e.ID)
		return earlier != nil && earlier.IsCurrent() && !slices.Contains(b.Supersedes, e.ID)
	})
}

func (in *Inbox) teamBelief(name string) *compiler.Belief {
	b := in.p.Beliefs.Named(name)
	if b == nil {
		return nil
	}
	if own, scope := in.asShared(b); scope == fact.Team {
		return own
	}
	return nil
}
