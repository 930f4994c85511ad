package inbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/memory/fact"
)

// Reword plans a person's own words for a statement, in personal memory and in its place, and
// returns the item for those. So they hold on every branch, and outlast a share that is undone.
func (it Item) Reword(p *plan.Planner, text, user string) (Item, error) {
	e := it.public()
	e.ID, e.Content, e.Actor, e.Via, e.Trust, e.Source, e.SourceType, e.Model = "", text, user, "", event.T1, "", fromInbox, ""
	e.ForGlobal = it.To == fact.Global
	if mentions(it.Text, e.Subject) && !mentions(text, e.Subject) { // a name that was edited out must not stay as the page's
		placed := extract.Place(text, extract.Context{Now: p.Now})
		e.Subject, e.Key = placed.Subject, placed.Key
	}
	if err := p.Clean(e); err != nil {
		return it, err
	}
	if !alike.Rewords(it.Text, text) {
		it.uses = nil // they were of another claim
	}
	return it.Restate(p, e), nil
}

// Restate plans e in personal memory, in place of the item's statement, and returns the item for it.
func (it Item) Restate(p *plan.Planner, e *event.Event) Item {
	names := []string{it.ID}
	for _, r := range it.Repeats {
		names = append(names, r.ID)
	}
	b := p.Facts.State(e, named(p, names)).Belief
	to, caution := it.To, it.Caution
	it.Offer, it.statement = offerOf(b.Event, b.Name, b.Content, it.Why), b.Event
	it.To, it.Caution, it.Editable = to, caution, true
	return it
}

// Censor has hide rewrite the texts that sharing the item would record. If that changes a
// statement, it returns the new one, for [Item.Restate].
func (it *Item) Censor(hide func(texts ...*string) error) (*event.Event, error) {
	if it.mark != nil {
		return nil, hide(&it.Text, &it.mark.Content)
	} else if it.statement == nil {
		return nil, nil
	}
	s, e := it.statement, it.public()
	err := hide(&e.Content, &e.Subject, &e.Key, &e.Trigger, &it.Source)
	if e.Content == s.Content && e.Subject == s.Subject && e.Key == s.Key && e.Trigger == s.Trigger {
		return nil, err
	}
	e.ID, e.Source, e.SourceType = "", it.Source, fromInbox
	return e, err
}

// named returns those of some beliefs that p has in view.
func named(p *plan.Planner, names []string) (beliefs []*compiler.Belief) {
	for _, name := range names {
		if b := p.Beliefs.Named(name); b != nil && !slices.Contains(beliefs, b) {
			beliefs = append(beliefs, b)
		}
	}
	return beliefs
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
		o := p.Facts.Vouched(e, named(p, it.replaces), user)
		it.Pinned = it.Pinned || o.PinKept
		if b, it.Replaces = o.Belief, fact.RefsOf(o.Replaced); b.ID != it.statement.ID {
			spent, it.ID = append(spent, it.ID), b.Name
		}
	default:
		b = p.Beliefs.Named(it.ID)
	}
	spent = append(spent, it.outdates...)
	for _, r := range it.Repeats {
		spent = append(spent, r.ID)
	}
	// Their order and their times would tell of the sessions.
	for _, u := range slices.SortedFunc(slices.Values(it.uses), func(a, b use) int { return strings.Compare(a.id, b.id) }) {
		if b != nil && len(p.Beliefs.WithID(u.id)) == 0 {
			err = cmp.Or(err, p.Facts.Credit(event.Event{ID: u.id, Result: u.result, EvidenceKind: u.from.EvidenceKind, Actor: user, Trust: event.T2, SourceType: fromInbox}, b))
		}
	}
	return it.Offer, spent, err
}

// public returns the statement without what would tell of a session or of another private fact.
func (it Item) public() *event.Event {
	s := it.statement
	e := &event.Event{
		ID: s.ID, Content: s.Content, Actor: s.Actor, Via: s.Via, Trust: s.Trust, Model: s.Model, Source: it.Source,
		Subject: s.Subject, Key: s.Key, MemoryType: s.MemoryType, Confidence: s.Confidence,
		ValidFrom: s.Since(), ValidTo: s.ValidTo, Trigger: s.Trigger, Pin: s.Pin,
	}
	if it.To == fact.Team {
		e.Code = s.Code
	}
	return e
}
