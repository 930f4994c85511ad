package rank

import (
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

// Bearing returns the [search.Question.Bearing] of a document of tx. Given how many
// documents tx has, among says of how many it is one.
func Bearing(tx *cache.Tx, q Query, d search.Document, among func(docs int) int) (float64, error) {
	ev, err := gather(tx, q)
	if err != nil || len(ev.words) == 0 {
		return 0, err
	}
	own := q.Question.lists[tx.Index][0]
	return q.Question.Bearing(d, ev.words, among(own.Docs())), nil
}
