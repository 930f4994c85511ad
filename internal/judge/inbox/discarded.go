package inbox

import (
	"context"
	"maps"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/text/wording"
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
	if err == nil {
		in.absent, err = kept.Read(ctx, names)
	}
	for _, w := range in.absent {
		for _, e := range w.Events {
			in.elsewhere[e.ID] = true
		}
	}
	return err
}

// discarded returns the writes that no branch has any more. Those that refer to each other
// are one item, so that a fact never comes back without its correction.
func (in *Inbox) discarded() (items []Item) {
	purged := func(e *event.Event) bool { return in.p.Beliefs.Tombstones().Hiding(e) != nil }
	writes := slices.DeleteFunc(slices.Clone(in.absent), func(w rawlog.Write) bool { return !w.Discarded || slices.ContainsFunc(w.Events, purged) })
	for _, group := range related(writes) {
		var names []string
		var events []*event.Event
		for _, w := range group {
			names, events = append(names, w.Name), append(events, w.Events...)
		}
		if offer, missed := in.missed(events); missed {
			items = append(items, Item{Offer: offer, Kept: names, rank: lost})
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
	has := in.teamHas(len(events), func(i int) string { return events[i].ID })
	facts := slices.DeleteFunc(compiler.Fold(events), func(b *compiler.Belief) bool { return !b.IsCurrent() || has[b.ID] || in.restated(b) })
	if len(facts) > 0 {
		b, text := facts[0], facts[0].Content
		if b.Is(event.ShapeSection) {
			text = b.Section.Title
		}
		if len(facts) > 1 {
			text += " (and " + wording.Count(len(facts)-1, "more fact") + " written with it)"
		}
		return offerOf(b.Event, b.Name, text, fact.Discarded), true
	}
	for _, e := range events {
		switch {
		case has[e.ID] || e.SourceType == event.Consolidation:
		case e.ACM != nil && !e.OnPage():
			return offerOf(e, e.ID, string(e.Kind)+": "+e.Content, fact.Discarded), true
		case e.Is(event.ShapeMark) && len(e.Targets) > 0:
			if b := in.teamBelief(e.Targets[0]); b != nil && b.IsCurrent() {
				return offerOf(e, e.ID, string(e.Kind)+": "+b.Content, fact.Discarded), true
			}
		}
	}
	return offer, false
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
