package rank

import (
	"math"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store/cache"
)

// Likenesses, on the scale of [embedding.Scale].
const (
	unrelated = 0.1  // up to this it is chance
	related   = 0.15 // enough for a hit with none of the question's words
	sure      = 0.35 // below this such a hit may well be chance
)

const (
	meant         = 3   // the score for a likeness of 1, in words of the rarest kind
	beside        = 0.5 // scales what a turn gets of its neighbours' meaning, beside their words
	nearBest      = 0.5 // the least likeness, beside the best, of a hit with none of the words
	crowd         = 8   // enough documents to show what is usual among them
	maxNeighbours = 200 // that count as near at all
	byMeaning     = 30  // how many of them are weighed though words did not find them
)

// Near is the documents of a store that are nearest in meaning to a question.
type Near struct {
	docs     []int32 // those that are related, nearest first
	likeness map[int32]float64
	usual    float64 // the likeness that counts for nothing
}

// NearOf picks from all the documents of each of some stores those that stand out. Something is always nearest.
func NearOf(stores ...[]embedding.Neighbour) []Near {
	var n, sum, best float64
	for _, all := range stores {
		for _, a := range all {
			n, sum, best = n+1, sum+a.Likeness, max(best, a.Likeness)
		}
	}
	usual := unrelated
	if n >= crowd {
		usual = max(usual, sum/n)
	}
	near := make([]Near, len(stores))
	for i, all := range stores {
		all = slices.DeleteFunc(all, func(a embedding.Neighbour) bool { return a.Likeness <= usual })
		embedding.Sort(all)
		near[i] = Near{likeness: make(map[int32]float64), usual: usual}
		for _, a := range all[:min(len(all), maxNeighbours)] {
			if near[i].likeness[a.Doc] = a.Likeness; a.Likeness >= max(related, best*nearBest) {
				near[i].docs = append(near[i].docs, a.Doc)
			}
		}
	}
	return near
}

// join adds to the matches by words those that only meaning finds.
func (n Near) join(tx *cache.Tx, q Query, scope cache.Scope, matches []cache.Match) ([]cache.Match, error) {
	docs := slices.DeleteFunc(slices.Clone(n.docs), func(doc int32) bool {
		return slices.ContainsFunc(matches, func(m cache.Match) bool { return m.Doc == doc })
	})
	more, err := tx.Matches.First(q.within(slices.Values(docs)), scope, byMeaning, func(cache.Match) bool { return true })
	return append(matches, more...), err
}

// isAnchor reports whether doc is near enough to bring in the turns around it.
func (n Near) isAnchor(doc int32) bool {
	return slices.Contains(n.docs[:min(len(n.docs), anchors/2)], doc)
}

func (n Near) lead(doc int32) float64 { return max(n.likeness[doc]-n.usual, 0) }

// addMeaning adds to m's score what it means and, if it is a short turn, what those beside it do.
func (ev *evidence) addMeaning(t thread, m *cache.Match) {
	m.Likeness = ev.near.likeness[m.Doc]
	lead := ev.near.lead(m.Doc)
	if m.Is(event.ShapeTurn) {
		before := fromBefore
		if t.asks[t.before[m.Doc]] {
			before = fromQuestion
		}
		lead += beside * terse(m) * (before*ev.near.lead(t.before[m.Doc]) + fromAfter*ev.near.lead(t.after[m.Doc]))
	}
	add(m, "meaning", meant*ev.rarest*lead)
}

// Loose reports whether m was found by meaning alone, and is not near enough to rely on.
func Loose(m cache.Match) bool {
	return len(m.Signals) > 0 && m.Signals[0].Name == "meaning" && m.Likeness < sure
}

// Among texts that do not bear on a prompt, the share that reaches a likeness halves with each step.
const likenessPerBit = 0.04

// bearingByMeaning returns, in bits, how unlikely it is that one of so many texts has a likeness by chance.
func bearingByMeaning(likeness float64, texts int) float64 {
	if likeness < sure {
		return 0
	}
	return (likeness-unrelated)/likenessPerBit - math.Log2(float64(max(texts, 1)))
}
