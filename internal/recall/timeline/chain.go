package timeline

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/search"
)

// A chain is the beliefs that one thing has gone through, oldest first.
type chain []*compiler.Belief

// answerable reports whether b may be given as an answer, now or about the past.
func answerable(b *compiler.Belief) bool {
	return b.Status == compiler.Current || b.Status == compiler.Superseded || b.Status == compiler.Ended
}

// links joins beliefs to one another, both ways.
type links map[*compiler.Belief][]*compiler.Belief

func (l links) join(a, b *compiler.Belief) {
	if b != nil {
		l[a], l[b] = append(l[a], b), append(l[b], a)
	}
}

// label gives n, which is not 0, to b and to all that it leads to, unless they have a label.
func (l links) label(labels map[*compiler.Belief]int, b *compiler.Belief, n int) {
	if labels[b] == 0 {
		labels[b] = n
		for _, o := range l[b] {
			l.label(labels, o, n)
		}
	}
}

// chains sorts beliefs into chains: by what replaced what, and by key, which also
// joins a value that ended to one that came later.
func chains(beliefs []*compiler.Belief) (all []chain) {
	joined := make(links)
	holder := make(map[[2]string]*compiler.Belief)
	for _, b := range beliefs {
		joined.join(b, b.Successor)
		if key := [2]string{b.Slug, keyOf(b)}; key[1] != "" {
			joined.join(b, holder[key])
			holder[key] = b
		}
	}
	place := make(map[*compiler.Belief]int)
	for _, b := range oldestFirst(beliefs) {
		if place[b] == 0 {
			all = append(all, nil)
			joined.label(place, b, len(all))
		}
		all[place[b]-1] = append(all[place[b]-1], b)
	}
	return all
}

// oldestFirst keeps the order recorded within a second, except that a belief
// comes before what replaced it.
func oldestFirst(beliefs []*compiler.Belief) chain {
	return slices.SortedStableFunc(slices.Values(beliefs), func(a, b *compiler.Belief) int {
		switch {
		case !a.From.Equal(b.From):
			return a.From.Compare(b.From)
		case a.Successor == b:
			return -1
		case b.Successor == a:
			return 1
		}
		return 0
	})
}

func (c chain) where(keep func(*compiler.Belief) bool) chain {
	return slices.DeleteFunc(slices.Clone(c), func(b *compiler.Belief) bool { return !keep(b) })
}

func (c chain) reversed() chain {
	c = slices.Clone(c)
	slices.Reverse(c)
	return c
}

// inReplacedDocument reports whether b is a section of a document that another replaced.
func inReplacedDocument(b *compiler.Belief) bool {
	return b.Is(event.ShapeSection) && b.Successor != nil && b.Successor.Slug != b.Slug
}

// oneEach keeps, of the sections of a document that was replaced whole, the one
// that scores highest. They held side by side, not in turn.
func (c chain) oneEach(score func(*compiler.Belief) float64) chain {
	chosen := make(map[string]*compiler.Belief)
	for _, b := range c.where(inReplacedDocument) {
		if o := chosen[b.Slug]; o == nil || score(b) > score(o) {
			chosen[b.Slug] = b
		}
	}
	return c.where(func(b *compiler.Belief) bool { return !inReplacedDocument(b) || chosen[b.Slug] == b })
}

// over reports whether b had stopped holding by now.
func over(b *compiler.Belief, now time.Time) bool { return !b.To.IsZero() && !b.To.After(now) }

// overlaps reports whether something that held from since until until did so at
// any time from from until just before to.
func overlaps(since, until, from, to time.Time) bool {
	return since.Before(to) && (until.IsZero() || until.After(from))
}

// isState reports whether e says how things are, which can change, rather than
// what happened or was said.
func isState(e *event.Event) bool {
	return (e.Is(event.ShapeStatement) || e.Is(event.ShapeSection)) && e.MemoryType != event.Episodic
}

// about returns all the words that b can be found by.
func about(e *event.Event) string { return e.Subject + " " + e.Key + " " + e.Content }

// coverage returns the share of the telling words of a phrase that are in text.
// Of no words, all are.
func coverage(text, phrase string) float64 { return termsIn(text, search.Terms(phrase)) }

// termsIn is coverage, given the phrase's telling words.
func termsIn(text string, terms []string) float64 {
	if len(terms) == 0 {
		return 1
	}
	found, words := 0, wordsOf(text)
	for _, term := range terms {
		if slices.ContainsFunc(words, func(w string) bool { return akin(w, term) }) {
			found++
		}
	}
	return float64(found) / float64(len(terms))
}

// wordsOf returns the telling words of a text of any length.
func wordsOf(text string) (words []string) {
	for fields := range slices.Chunk(strings.Fields(text), 8) {
		words = append(words, search.Terms(strings.Join(fields, " "))...)
	}
	return words
}

// akin reports whether two words are one, give or take an ending.
func akin(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, stem := range []string{a, strings.TrimRight(a, "esy")} {
		ending, ok := strings.CutPrefix(b, stem)
		if ok && (a == b || len(stem) > 1 && strings.Contains(" s es ies ed ied ing ment ments ", " "+ending+" ")) {
			return true
		}
	}
	return false
}
