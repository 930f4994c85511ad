package inbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// Reword makes a statement a person's own, in other words.
func (it *Item) Reword(text, user string) {
	e := *it.statement
	e.ID, e.Content, e.Actor, e.Via, e.Trust, e.SourceType, e.Model = "", text, user, "", event.T1, "", ""
	it.Text, it.statement = text, &e
}

// Share plans an item's events in the store that it goes to, on the word of user. p has only
// that store in view, so no private id can reach it. What that store has already is left out.
// The result is the item as it turned out, and the personal facts that it stands for from now on.
func (it Item) Share(p *plan.Planner, user string) (shared fact.Offer, spent []string, err error) {
	var b *compiler.Belief
	switch {
	case it.Kept != nil:
		return it.Offer, nil, nil
	case it.mark != nil:
		return it.Offer, nil, p.Facts.ForgetVouched(*it.mark)
	case it.statement != nil && len(p.Beliefs.WithID(it.statement.ID)) == 0:
		e := it.public()
		if err := p.Clean(e); err != nil {
			return shared, nil, err
		}
		var replaced []*compiler.Belief
		for _, name := range it.replaces {
			if old := p.Beliefs.Named(name); old != nil && !slices.Contains(replaced, old) {
				replaced = append(replaced, old)
			}
		}
		o := p.Facts.Vouched(e, replaced, user)
		if b, it.Replaces = o.Belief, fact.RefsOf(o.Replaced); b.ID != it.statement.ID {
			spent, it.ID = append(spent, it.ID), b.Name
		}
	default:
		b = p.Beliefs.Named(it.ID)
	}
	for _, r := range it.Repeats {
		spent = append(spent, r.ID)
	}
	// Their order and their times would tell of the sessions.
	for _, u := range slices.SortedFunc(slices.Values(it.uses), func(a, b use) int { return strings.Compare(a.id, b.id) }) {
		if b != nil && len(p.Beliefs.WithID(u.id)) == 0 {
			err = cmp.Or(err, p.Facts.Credit(event.Event{ID: u.id, Result: u.result, Actor: user, Trust: event.T2}, b))
		}
	}
	return it.Offer, spent, err
}

// public returns the statement without what would tell of a session or of another private fact.
func (it Item) public() *event.Event {
	s := it.statement
	e := &event.Event{
		ID: s.ID, Content: s.Content, Actor: s.Actor, Via: s.Via, Trust: s.Trust, Model: s.Model,
		Subject: s.Subject, Key: s.Key, MemoryType: s.MemoryType, Confidence: s.Confidence,
		ValidFrom: s.Since(), ValidTo: s.ValidTo, Trigger: s.Trigger, Pin: s.Pin,
	}
	if s.SourceType != naming.Compaction {
		e.Source = s.Source
	}
	if it.To == fact.Team {
		e.Code = s.Code
	}
	return e
}
