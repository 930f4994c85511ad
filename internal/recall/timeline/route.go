package timeline

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/store/cache"
)

// route answers from the timeline, or reports that it has nothing to say.
func (a *asker) route() (Answer, bool) {
	a.topic = a.parse(a.Topic)
	matches := a.search(a.topic)
	var first chain
	var at time.Time
	switch {
	case a.Kind == tense.Before || a.Kind == tense.After:
		first, at = a.around(matches)
	case a.literal(matches):
	case a.Kind == tense.During:
		return a.during(matches)
	case a.Topic == "" && (a.Kind == tense.Gone || a.Kind == tense.Change && !a.To.IsZero()):
		first = a.recent()
	default:
		if a.Topic == "" { // "What did we use originally?" has only its verb to go by
			matches = a.search(a.parse(a.Verb))
		}
		for _, c := range a.stories(matches) {
			if first, at = a.pick(c); len(first) > 0 {
				break
			}
		}
	}
	if len(first) == 0 {
		return Answer{}, false
	}
	rest := slices.DeleteFunc(matches, func(m cache.Match) bool { return !a.holds(m) })
	return Answer{Matches: a.scored(first, rest), Reading: a.Reading, At: at}, true
}

// literal reports whether the cue is part of what the best current match says, as
// in "The initial delay is 5s" or "The audit is in March 2026".
func (a *asker) literal(matches []cache.Match) bool {
	if a.Kind != tense.During && a.Kind != tense.First && a.Kind != tense.Previous {
		return false
	}
	return slices.ContainsFunc(best(matches), func(m cache.Match) bool {
		return m.Status == compiler.Current && strings.Contains(" "+strings.ToLower(asserted(m.Content))+" ", " "+strings.ToLower(a.Cue)+" ")
	})
}

// stories returns the chains of the best matches that have seen a change. A match
// that lacks words which a better one has is about something else.
func (a *asker) stories(matches []cache.Match) (all []chain) {
	need := 0.0
	for _, m := range best(matches) {
		covered := a.onTopic(m.Event)
		if m.Authored != nil || !isState(m.Event) {
			need = max(need, covered)
			continue
		}
		c := a.story(m.Name)
		if !slices.ContainsFunc(c, a.over) {
			c = a.guessed(m)
		}
		for _, b := range c {
			covered = max(covered, a.onTopic(b.Event))
		}
		if len(c) > 0 && covered >= need && covered >= enough {
			all = append(all, c)
		}
		need = max(need, covered)
	}
	return all
}

func (a *asker) over(b *compiler.Belief) bool { return over(b, a.query.Now) }

// pick orders a chain for a question that names no other time, or returns nothing.
func (a *asker) pick(c chain) (chain, time.Time) {
	c = c.where(func(b *compiler.Belief) bool { return !b.From.After(a.query.Now.Add(cache.ClockSkew)) })
	past := c.where(a.over)
	if len(past) == 0 && len(c) > 0 {
		past = c[:len(c)-1]
	}
	switch a.Kind {
	case tense.First, tense.Arc:
		return c, time.Time{}
	case tense.Previous, tense.Gone:
		return slices.Concat(past.reversed(), c), time.Time{}
	case tense.Held:
		// Only a word that the present value lacks shows that a past one is meant.
		now := 0.0
		for _, b := range c.where(func(b *compiler.Belief) bool { return !a.over(b) }) {
			now = max(now, termsIn(b.Subject+" "+b.Key+" "+asserted(b.Content), a.topic.Keywords))
		}
		return past.where(func(b *compiler.Belief) bool { return now < 1 && a.onTopic(b.Event) == 1 }).reversed(), time.Time{}
	}
	t, ok := a.turn(c)
	if !ok {
		return nil, time.Time{}
	}
	return slices.Concat(t.next, t.old), t.at
}

// during answers for a period: what held at its end, then what else held within it.
func (a *asker) during(matches []cache.Match) (Answer, bool) {
	if a.Topic == "" {
		matches = a.search(a.parse(a.Verb))
	}
	within := func(since, until time.Time) bool { return overlaps(a.wall(since), a.wall(until), a.From, a.To) }
	stories := a.stories(matches)
	// "As of" also rules out a fact that has no past, and had not begun.
	tooLate := a.Firm && len(matches) > 0 && isState(matches[0].Event) && !a.wall(matches[0].From).Before(a.To)
	if len(stories) == 0 && !tooLate {
		return Answer{}, false
	}
	var first chain
	if len(stories) > 0 {
		held := stories[0].where(func(b *compiler.Belief) bool { return within(b.From, b.To) }).reversed()
		first = slices.Concat(held.where(func(b *compiler.Belief) bool { return b.To.IsZero() || !a.wall(b.To).Before(a.To) }), held)
	}
	if len(first) == 0 {
		matches = best(matches) // a poor match must not pass for the answer
	}
	rest := slices.DeleteFunc(matches, func(m cache.Match) bool { return !within(m.From, m.To) })
	return Answer{Matches: a.scored(first, rest), Reading: a.Reading}, true
}

// recent answers "what changed last month" and "what do we no longer use".
func (a *asker) recent() (first chain) {
	to := a.To
	if to.IsZero() {
		to = a.wall(a.query.Now).Add(time.Second)
	}
	var names []string
	if a.Kind == tense.Gone && a.Verb != "" {
		for _, m := range a.search(a.parse(a.Verb)) {
			names = append(names, m.Name)
		}
	} else if a.err == nil {
		names, a.err = a.tx.Beliefs.Ending(a.From.Add(-widestZone), to.Add(widestZone), a.query.Limit+beyond)
	}
	var ended chain
	for _, name := range names {
		if len(ended) == a.query.Limit+spare {
			break
		}
		if b := a.belief(name); b != nil && !b.To.IsZero() && !a.wall(b.To).Before(a.From) && a.wall(b.To).Before(to) {
			ended = append(ended, b)
		}
	}
	slices.SortStableFunc(ended, func(a, b *compiler.Belief) int { return b.To.Compare(a.To) })
	for _, b := range ended {
		if a.Kind == tense.Change && b.Successor != nil && answerable(b.Successor) {
			first = append(first, b.Successor)
		}
		first = append(first, b)
	}
	return first
}
