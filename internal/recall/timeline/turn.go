package timeline

import (
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/store/cache"
)

// A turn is one change in a chain.
type turn struct {
	at        time.Time
	old, next chain // what held just before and just after; next is empty after an end
}

// turns returns the changes in c, oldest first.
func (a *asker) turns(c chain) (all []turn) {
	recorded := slices.ContainsFunc(c, a.over)
	for i, b := range c {
		t := turn{at: b.To, old: chain{b}}
		switch {
		case !recorded && i+1 < len(c):
			t.at, t.next = c[i+1].From, chain{c[i+1]}
		case !a.over(b):
			continue
		case b.Successor != nil && answerable(b.Successor):
			t.next = chain{b.Successor}
		}
		if n := len(all) - 1; n >= 0 && len(t.next) > 0 && slices.Equal(all[n].next, t.next) {
			all[n].old = append(t.old, all[n].old...)
		} else {
			all = append(all, t)
		}
	}
	return all
}

// names reports whether any of c says that thing is so.
func (c chain) names(thing string) bool {
	return slices.ContainsFunc(c, func(b *compiler.Belief) bool {
		if b.Is(event.ShapeSection) {
			return coverage(b.Section.Title+" "+asserted(b.Content), thing) == 1
		}
		return coverage(asserted(b.Content), thing) == 1
	})
}

// turn returns the change in c that the question names: the last that brought or
// took away its thing or, if the thing is what c is about, the last of all.
func (a *asker) turn(c chain) (turn, bool) {
	turns := slices.DeleteFunc(a.turns(c), func(t turn) bool {
		return !a.To.IsZero() && (a.wall(t.at).Before(a.From) || !a.wall(t.at).Before(a.To))
	})
	if !a.Anchor.Earliest {
		slices.Reverse(turns)
	}
	// "After npm" means when it went, and "before npm" when it came.
	leaving := a.Anchor.Leaving || a.Kind == tense.After && !a.Anchor.Verb
	// The words that tell one value from another. The others name the chain.
	var telling string
	for _, word := range wordsOf(a.Anchor.Thing) {
		have := c.where(func(b *compiler.Belief) bool { return chain{b}.names(word) })
		labels := slices.ContainsFunc(c, func(b *compiler.Belief) bool { return b.Key != "" && coverage(b.Subject+" "+b.Key, word) == 1 })
		if len(have) > 0 && (len(have) < len(c) || len(c) == 1) && !labels {
			telling += " " + word
		}
	}
	for _, t := range turns {
		has, lacks := t.next, t.old
		if leaving {
			has, lacks = lacks, has
		}
		if telling != "" && has.names(telling) && !lacks.names(telling) {
			return t, true
		}
	}
	// No value was named, or none that came or went. "The timeout changed" names none.
	if leaving {
		turns = slices.DeleteFunc(turns, func(t turn) bool { return len(t.next) > 0 })
	}
	if len(turns) == 0 || a.Anchor.Value || !a.Anchor.Verb && a.Kind != tense.Change || !c.covers(a.Anchor.Thing) {
		return turn{}, false
	}
	return turns[0], true
}

// covers reports whether c, taken together, has enough of the words of a phrase.
func (c chain) covers(phrase string) bool {
	text := ""
	for _, b := range c {
		text += " " + about(b.Event)
	}
	return coverage(text, phrase) >= enough
}

// around answers "before X" and "after X", given the matches for the rest of the question.
func (a *asker) around(topical []cache.Match) (chain, time.Time) {
	anchors := topical
	if a.Anchor.Thing != "" {
		anchors = slices.DeleteFunc(a.search(a.parse(a.Anchor.Thing)), func(m cache.Match) bool {
			return m.Authored != nil || m.Is(event.ShapeTurn) || coverage(about(m.Event), a.Anchor.Thing) < 1
		})
	}
	anchors = anchors[:min(len(anchors), leaders)]
	// The question may be about the thing that changed, or about another at that time.
	topic := 0.0
	for _, m := range best(topical) {
		topic = max(topic, a.onTopic(m.Event))
	}
	var at time.Time
	for _, m := range anchors {
		c := a.story(m.Name)
		if !slices.ContainsFunc(c, a.over) && a.Firm && isState(m.Event) {
			c = a.guessed(m)
		}
		t, ok := a.turn(c)
		if !ok {
			continue
		}
		own := topic <= 0.5 || slices.ContainsFunc(c, func(b *compiler.Belief) bool { return a.onTopic(b.Event) >= topic })
		if i := slices.Index(c, t.old[0]); own && a.Kind == tense.Before {
			return slices.Concat(t.old, c[:i].reversed(), t.next), t.at
		} else if own && len(t.next) > 0 {
			return slices.Concat(t.next, c[i+1:], t.old), t.at
		} else if at.IsZero() {
			at = t.at
		}
	}
	if i := slices.IndexFunc(anchors, a.dates); at.IsZero() && i >= 0 {
		at = anchors[i].From
	}
	stories := a.stories(topical)
	if at.IsZero() || !a.Firm || len(stories) == 0 || !slices.ContainsFunc(stories[0], a.over) {
		return nil, at
	}
	if c := stories[0]; a.Kind == tense.Before {
		return c.where(func(b *compiler.Belief) bool { return b.From.Before(at) }).reversed(), at
	}
	return stories[0].where(func(b *compiler.Belief) bool { return !over(b, at) }), at
}

// dates reports whether m's own date is that of the change that the question
// names: it is an episode, or tells of a change.
func (a *asker) dates(m cache.Match) bool {
	return a.Anchor.Thing != "" && m.Kind == event.Fact && (m.MemoryType == event.Episodic || arrival().MatchString(m.Content))
}
