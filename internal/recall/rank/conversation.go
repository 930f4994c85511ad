package rank

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/cache"
)

// A short turn leans on those around it: "Last May" answers whatever was just
// asked. A long one says its own piece, so these weights fade with length.
const (
	fromBefore   = 0.55 // the share that a turn gets of an earlier one's words
	fromQuestion = 0.9  // of the one just before, if that asks something
	fromAfter    = 0.35
	fading       = 0.85 // for each turn between
	shortTurn    = 40   // in words other than stop words
	again        = 0.5  // scales the share of a word that it has too
)

const (
	reach   = 2  // how many turns away words count
	anchors = 30 // how many of the best matches bring in the turns around them
)

// A thread links turns to the ones before and after them.
type thread struct {
	before, after map[int32]int32
	asks          map[int32]bool
}

// follow adds to matches the turns around the best of them, by words and by meaning.
func follow(tx *cache.Tx, matches []cache.Match, scope cache.Scope, nearest Near) ([]cache.Match, thread, error) {
	t := thread{make(map[int32]int32), make(map[int32]int32), make(map[int32]bool)}
	have := make(map[int32]bool)
	for _, m := range matches {
		have[m.Doc] = true
	}
	var near []int32
	for i, m := range matches {
		if !m.Is(event.ShapeTurn) || i >= anchors && !nearest.isAnchor(m.Doc) {
			continue
		}
		before, after, err := tx.Matches.Beside(m.Doc, scope, 2*reach)
		if err != nil {
			return nil, t, err
		}
		for _, doc := range slices.Concat(before[:min(len(before), reach)], after[:min(len(after), reach)]) {
			if !have[doc] {
				have[doc], near = true, append(near, doc)
			}
		}
		slices.Reverse(before)
		run := slices.Concat(before, []int32{m.Doc}, after)
		for i := 1; i < len(run); i++ {
			t.before[run[i]], t.after[run[i-1]] = run[i-1], run[i]
		}
	}
	turns, err := tx.Matches.First(slices.Values(near), scope, len(near), func(m cache.Match) bool { return m.Is(event.ShapeTurn) })
	matches = append(matches, turns...)
	for _, m := range matches {
		t.asks[m.Doc] = strings.ContainsAny(m.Content, "?？")
	}
	return matches, t, err
}

// brevity is 1 for a short turn, and falls towards 0 for a long one.
func brevity(words float64) float64 { return min(1, shortTurn/max(words, 1)) }

// terse is the brevity of m's text.
func terse(m *cache.Match) float64 { return brevity(float64(len(m.Content)) / bytesPerWord) }

// bytesPerWord turns a text's size into about as many words as the index counts.
const bytesPerWord = 10

// fromNeighbours returns what the turns around m add to its score: for each word, the most
// that any one of them offers. It also returns the share of the question that only
// they have.
func (t thread) fromNeighbours(ev *evidence, m *cache.Match) (score, share float64) {
	for i := range ev.words {
		l, most := &ev.words[i], 0.0
		walk := func(next map[int32]int32, nearest, weight float64) {
			doc := m.Doc
			for range reach {
				if doc = next[doc]; doc == 0 {
					return
				}
				if p, ok := l.Find(doc); ok {
					most = max(most, max(nearest, weight)*brevity(p.Words())*l.Score(p))
				}
				nearest, weight = 0, weight*fading
			}
		}
		asked := 0.0
		if t.asks[t.before[m.Doc]] {
			asked = fromQuestion
		}
		walk(t.before, asked, fromBefore)
		walk(t.after, 0, fromAfter)
		if _, has := l.Find(m.Doc); has {
			most *= again
		} else if most > 0 && ev.total > 0 {
			share += ev.worth[l.Text] / ev.total
		}
		score += most
	}
	return score * terse(m), share * terse(m)
}

// topical returns, by page, how much of the question each conversation has.
func topical(ev *evidence, matches []cache.Match) map[string]float64 {
	shares := make(map[string]float64)
	for i := range ev.words {
		l, most := &ev.words[i], make(map[string]float64)
		for _, m := range matches {
			if p, ok := l.Find(m.Doc); ok && m.Is(event.ShapeTurn) {
				most[m.Page] = max(most[m.Page], l.Score(p))
			}
		}
		for page, score := range most {
			shares[page] += score
		}
	}
	best := 0.0
	for _, score := range shares {
		best = max(best, score)
	}
	for page := range shares {
		shares[page] /= best
	}
	return shares
}

// roleAskedFor returns whose words a question to an assistant is after: "user" for "what
// did I", "assistant" for "what did you", and "" if it is both or neither.
func roleAskedFor(words []string) string {
	var mine, yours bool
	for i, w := range words {
		request := i > 0 && slices.Contains([]string{"can", "could", "would", "will", "do"}, words[i-1])
		mine = mine || w == "i" || w == "my"
		yours = yours || w == "your" || w == "you" && !request
	}
	switch {
	case mine == yours:
		return ""
	case mine:
		return "user"
	}
	return "assistant"
}

// plays reports whether a turn's speaker has a role, as chat logs spell it.
func plays(actor, role string) bool {
	actor = strings.ToLower(actor)
	return role != "" && (actor == role || actor == "human" && role == "user" || actor == "ai" && role == "assistant")
}
