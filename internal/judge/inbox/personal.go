package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// whyOffered says how a personal event came about, or returns "" if a person put it there to stay.
func whyOffered(e *event.Event) fact.Why {
	switch {
	case e.SourceType == naming.Compaction:
		return fact.Learned
	case e.Via == event.MCP || e.ForGlobal:
		return fact.Proposed
	}
	return ""
}

// statements returns the personal facts that are on offer, with repeats folded.
func (in *Inbox) statements(enough int) (items []Item) {
	events, err := in.personal.Tx.Beliefs.Unexpired(in.p.Now)
	in.p.Check(err)
	events = slices.DeleteFunc(events, func(e *event.Event) bool {
		return whyOffered(e) == "" || !e.Is(event.ShapeStatement) || e.Ephemeral() || in.dismissed[e.ID] || in.elsewhere[e.ID]
	})
	shared := in.teamHas(len(events), func(i int) string { return events[i].ID })
	first := make(map[string]int) // of the items that make each claim
	for _, e := range events {
		if shared[e.ID] {
			continue
		}
		b := in.p.Beliefs.Holding(e)
		if b == nil || !b.IsCurrent() || in.home(b).Scope != fact.Personal || in.p.Beliefs.Tombstones().Hiding(e) != nil {
			continue
		}
		it := in.statement(b)
		claim := fmt.Sprint(it.To, b.Trigger, cmp.Or(alike.Essence(b.Content), naming.Gist(b.Content)))
		if i, repeats := first[claim]; repeats && b.MemoryType != event.Episodic {
			items[i].fold(it, b)
		} else if first[claim], items = len(items), append(items, it); len(items) > enough {
			break
		}
	}
	return items
}

func (in *Inbox) teamHas(n int, id func(int) string) map[string]bool {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = id(i)
	}
	has, err := in.layers[0].Tx.Log.Has(ids...)
	in.p.Check(err)
	return has
}

func (in *Inbox) statement(b *compiler.Belief) Item {
	it := Item{Offer: offerOf(b.Event, b.Name, b.Content, cmp.Or(whyOffered(b.Event), fact.Proposed)), statement: b.Event}
	if it.Editable = true; b.ForGlobal {
		it.To = fact.Global
	}
	// It was written knowing of the older rivals, which it would have replaced had a person said it.
	older := slices.DeleteFunc(slices.Clone(b.Conflict), func(rival *compiler.Belief) bool { return rival.From.After(b.From) })
	for _, o := range in.waiting {
		if o.Instead != nil && o.Instead.Name == b.Name {
			older = append(older, o.To)
		}
	}
	for _, old := range append(b.ReplacedBeyond(func(old *compiler.Belief) bool { return in.home(old).Scope == fact.Personal }), older...) {
		if own, scope := in.asShared(old); own != nil && scope == it.To && !slices.Contains(it.replaces, own.Name) {
			if it.replaces = append(it.replaces, own.Name); own.IsCurrent() {
				it.Replaces = append(it.Replaces, fact.RefOf(own))
			}
		}
	}
	if len(it.Replaces) > 0 {
		it.rank += corrects
	}
	if b.Best == event.T1 {
		it.rank += ownWords
	}
	if b.MemoryType == event.Episodic || b.Origin != nil && strings.Contains(b.Origin.Place, "#"+string(distill.Preference)) {
		it.rank += passing // of one day, or of one person
	}
	it.count(in.uses[b])
	return it
}

// fold takes in an item that says the same, whose belief is b.
func (it *Item) fold(repeat Item, b *compiler.Belief) {
	it.Repeats, it.rank = append(it.Repeats, fact.RefOf(b)), it.rank+perRepeat
	it.replaces = append(it.replaces, repeat.replaces...)
	for _, r := range repeat.Replaces {
		if !slices.Contains(it.Replaces, r) {
			it.Replaces = append(it.Replaces, r)
		}
	}
	it.count(repeat.uses)
}

// count adds to an item's credit.
func (it *Item) count(uses []use) {
	c := compiler.Credit{Uses: it.Uses, Wins: it.Wins}
	for _, u := range uses {
		c = c.After(u.result)
	}
	it.rank += perWin * (2*(c.Wins-it.Wins) - len(uses))
	it.uses, it.Credit = append(it.uses, uses...), fact.Credit{Reliability: c.Reliability(), Uses: c.Uses, Wins: c.Wins}
}

// retractions returns the wider facts that an agent has forgotten, or would have, and that others still go by.
func (in *Inbox) retractions() (items []Item) {
	offer := func(e *event.Event, kind event.Kind, b *compiler.Belief) {
		own, scope := in.asShared(b)
		if own == nil || !own.IsCurrent() || whyOffered(e) == "" {
			return
		}
		text := map[event.Kind]string{event.Retract: "Wrong: ", event.End: "No longer true: "}[kind] + own.Content
		if e.Content != "" {
			text += " (" + e.Content + ")"
		}
		it := Item{Offer: offerOf(e, e.ID, text, whyOffered(e)), rank: corrects, mark: &event.Event{
			Kind: kind, Targets: []string{own.Name}, Content: e.Content, Actor: e.Actor, Via: e.Via, Trust: e.Trust, ValidFrom: e.Since(),
		}}
		it.To, it.Replaces = scope, []fact.Ref{fact.RefOf(own)}
		items = append(items, it)
	}
	for _, e := range in.marks {
		if (e.Kind == event.Retract || e.Kind == event.End) && len(e.Targets) > 0 {
			if b := in.p.Beliefs.Named(e.Targets[0]); b != nil {
				offer(e, e.Kind, b)
			}
		}
	}
	for _, o := range in.waiting {
		if o.Instead == nil {
			offer(o.Event, event.Kind(o.Result), o.To)
		}
	}
	return items
}

// gatherUses finds the personal outcomes that the team lacks.
func (in *Inbox) gatherUses() error {
	var all []use
	var targets []string
	for _, e := range in.marks {
		for i := 0; e.Kind == event.Outcome && i < len(e.Targets); i++ {
			all, targets = append(all, use{naming.SharedOutcome(e.ID, e.Targets[i]), e.Result}), append(targets, e.Targets[i])
		}
	}
	shared := in.teamHas(len(all), func(i int) string { return all[i].id })
	for i, u := range all {
		if shared[u.id] || in.elsewhere[u.id] {
			continue
		}
		if b := in.p.Beliefs.Named(targets[i]); b != nil {
			in.uses[b] = append(in.uses[b], u)
		}
	}
	return in.p.Err()
}

// credit returns the team's facts that have private outcomes.
func (in *Inbox) credit() (items []Item) {
	for b, uses := range in.uses {
		if own, scope := in.asShared(b); scope == fact.Team && own != nil && own.IsCurrent() {
			it := Item{Offer: offerOf(own.Event, own.Name, own.Content, fact.Credited), rank: onlyCredit}
			it.count(uses)
			items = append(items, it)
		}
	}
	return items
}
