package rank

import (
	"iter"
	"math"
	"slices"

	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// unasked is the score of a document that was chosen for q but has none of its
// words, beside that of the hit before it.
const unasked = 0.98

// mapped is the most that such a document scores if it is part of the code map. That puts
// a file's symbols, which the reader can see there, after its rules and commits.
const mapped = 0.5

// Among is Best over some documents, such as those about one file. Those that the
// question does not find follow, in the order given.
func Among(tx *cache.Tx, q Query, docs []int32) ([]cache.Match, error) {
	q.only = make(map[int32]bool, len(docs))
	for _, doc := range docs {
		q.only[doc] = true
	}
	found, err := Best(tx, q)
	if err != nil {
		return nil, err
	}
	rest, err := tx.Matches.First(slices.Values(docs), cache.Scope{AsOf: q.AsOf, Now: q.Now}, q.Limit-len(found), func(m cache.Match) bool {
		return !slices.ContainsFunc(found, func(f cache.Match) bool { return f.Doc == m.Doc })
	})
	for _, m := range rest {
		if m.Score = 1; len(found) > 0 {
			m.Score = math.Round(1e4*unasked*found[len(found)-1].Score) / 1e4
		}
		if m.SourceType == naming.Scanned {
			m.Score = min(m.Score, mapped)
		}
		m.Signals = []cache.Signal{{Name: "path", Factor: m.Score}}
		found = append(found, m)
	}
	return found, err
}

// within returns docs without those that q leaves out.
func (q Query) within(docs iter.Seq[int32]) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		docs(func(doc int32) bool { return q.only != nil && !q.only[doc] || yield(doc) })
	}
}
