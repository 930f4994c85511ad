package inbox

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// fromInbox is the SourceType of a statement that was reworded in order to share it, and of a shared mark.
const fromInbox = "inbox"

// whyOffered says how a personal event came about, or returns "" if a person put it there to stay.
func whyOffered(e *event.Event) fact.Why {
	switch {
	case e.SourceType == naming.Compaction:
		return fact.Learned
	case e.Via == event.MCP || e.ForGlobal || e.SourceType == fromInbox:
		return fact.Proposed
	}
	return ""
}

// statements returns the personal facts that are on offer, with repeats folded.
func (in *Inbox) statements(enough int) (items []Item) {
	events, err := in.personal.Tx.Beliefs.Unexpired(in.p.Now)
	in.p.Check(err)
	refused := make(map[string]string) // by their claims, lest other words bring a dismissed one back
	events = slices.DeleteFunc(events, func(e *event.Event) bool {
		if in.dismissed[e.ID] {
			refused[claimOf(e)] = e.Content
		}
		return whyOffered(e) == "" && !in.unshared[e.ID] || !e.Is(event.ShapeStatement) || e.Ephemeral() || in.dismissed[e.ID] || in.elsewhere[e.ID]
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
		claim := claimOf(e)
		if text, ok := refused[claim]; ok && alike.Rewords(text, e.Content) {
			continue
		}
		it := in.statement(b)
		if i, repeats := first[claim]; repeats && alike.Rewords(items[i].Text, it.Text) { // "5 Mb" is not "5 MB"
			items[i].fold(it, b)
		} else if first[claim], items = len(items), append(items, it); len(items) > enough {
			break
		}
	}
	return items
}

// claimOf returns what a statement has in common with those that repeat it.
func claimOf(e *event.Event) string {
	if e.MemoryType == event.Episodic { // the same can happen twice
		return e.ID
	}
	// "It listens on port 80" says as many things as it has subjects.
	about := slices.DeleteFunc([]string{e.Subject, e.Key}, func(name string) bool { return name == "" || mentions(e.Content, name) })
	for _, c := range e.Code {
		about = append(about, c.String())
	}
	return fmt.Sprintf("%t %d %q %q %s", e.ForGlobal, e.ValidTo.Unix(), e.Trigger, about, cmp.Or(alike.Essence(e.Content), naming.Gist(e.Content)))
}

func mentions(text, name string) bool {
	words := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	return strings.Contains(words(text), words(path.Base(name)))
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
	if in.unshared[b.ID] {
		it.Why = fact.Discarded
	}
	// It was written knowing of the older rivals, which it would have replaced had a person said it.
	older := in.p.Facts.RetiredIfVouched(*b.Event)
	for _, rival := range b.Conflict {
		if !rival.From.After(b.From) {
			older = append(older, rival)
		} else if _, scope := in.asShared(rival); scope == it.To {
			it.Caution, it.rank = "a later fact disagrees, and would stand: "+rival.Content, outdated
		}
	}
	for _, o := range in.waiting {
		if o.Instead != nil && o.Instead.Name == b.Name {
			older = append(older, o.To)
		}
	}
	for _, old := range append(b.ReplacedBeyond(func(old *compiler.Belief) bool { return in.home(old).Scope == fact.Personal }), older...) {
		if own, scope := in.asShared(old); scope == fact.Personal && old != b && old.IsCurrent() && !slices.Contains(it.outdates, old.Name) {
			it.outdates = append(it.outdates, old.Name)
			it.retire(old)
		} else if own != nil && scope == it.To && !slices.Contains(it.replaces, own.Name) {
			if it.replaces = append(it.replaces, own.Name); own.IsCurrent() {
				it.retire(own)
			}
		}
	}
	it.rank += merit(b)
	it.count(in.uses[b])
	return it
}

// retire notes that sharing the item would put an end to b.
func (it *Item) retire(b *compiler.Belief) {
	if it.Replaces = append(it.Replaces, fact.RefOf(b)); len(it.Replaces) == 1 {
		it.rank += corrects
	}
	if b.Pin {
		it.Caution = "it overrules what " + b.Actor + " pinned, and takes the pin"
	} else if b.Best == event.T1 && it.Caution == "" {
		it.Caution = "it overrules what " + b.Actor + " said"
	}
}

// pointsBack matches a word that stands for something said earlier.
var pointsBack = lazy.Regexp(`(?i)(^|\b(use|do|keep|like|in|on|with|to|for|of) )(it|that|this|th[eo]se|them)\b`)

// merit says how much a statement is worth to others, from what it is and who said it.
func merit(b *compiler.Belief) int {
	rank := perRepeat * (len(b.Statements) - 1)
	if b.Best == event.T1 {
		rank += ownWords
	}
	if len(b.Code) > 0 {
		rank += tied
	}
	if pointsBack().MatchString(b.Content) {
		rank += vague
	}
	if b.MemoryType == event.Episodic || strings.HasPrefix(b.Slug, "people/") || b.Origin != nil && strings.Contains(b.Origin.Place, "#"+string(distill.Preference)) {
		rank += passing
	}
	return rank
}

// fold takes in an item that says the same, whose belief is b.
func (it *Item) fold(repeat Item, b *compiler.Belief) {
	it.Repeats, it.rank = append(it.Repeats, fact.RefOf(b)), it.rank+perRepeat
	it.replaces, it.Caution = append(it.replaces, repeat.replaces...), cmp.Or(it.Caution, repeat.Caution)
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
		it := Item{Offer: offerOf(e, e.ID, markText(kind, own, e.Content), whyOffered(e)), mark: &event.Event{
			Kind: kind, Targets: []string{own.Name}, Content: e.Content, Actor: e.Actor, Via: e.Via, Trust: e.Trust, ValidFrom: e.Since(),
			SourceType: fromInbox,
		}}
		it.To = scope
		it.retire(own)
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

// markText words a mark on b.
func markText(kind event.Kind, b *compiler.Belief, reason string) string {
	text := cmp.Or(map[event.Kind]string{event.Retract: "Wrong", event.End: "No longer true"}[kind], string(kind)) + ": " + b.Content
	if reason != "" {
		text += "\nReason: " + reason
	}
	return text
}

// gatherUses finds the personal outcomes that the team lacks.
func (in *Inbox) gatherUses() error {
	var all []use
	var targets []string
	for _, e := range in.marks {
		for i := 0; e.Kind == event.Outcome && i < len(e.Targets); i++ {
			all, targets = append(all, use{naming.SharedOutcome(e.ID, e.Targets[i]), e.Result, e}), append(targets, e.Targets[i])
		}
	}
	shared := in.teamHas(len(all), func(i int) string { return all[i].id })
	for i, u := range all {
		if shared[u.id] || in.elsewhere[u.id] {
			continue
		}
		if b := in.p.Beliefs.Named(targets[i]); b != nil && (!u.from.Inferred() || slices.ContainsFunc(b.Outcomes, func(e *event.Event) bool { return e.ID == u.from.ID })) {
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
