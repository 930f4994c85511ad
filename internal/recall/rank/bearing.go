package rank

import (
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

// Bearing returns the [search.Question.Bearing] of a document of tx, or what its likeness
// to the question is worth, if that is more. Given how many documents tx has, among says of how many it is one.
func Bearing(tx *cache.Tx, q Query, d search.Document, likeness float64, among func(docs int) int) (float64, error) {
	ev, err := gather(tx, q)
	if err != nil || len(ev.Terms) == 0 {
		return 0, err
	}
	texts := among(q.Question.lists[tx.Index][0].Docs())
	bits := bearingByMeaning(likeness, texts)
	if len(ev.words) > 0 {
		bits = max(bits, q.Question.Bearing(d, ev.words, texts))
	}
	return bits, nil
}
