package rank

import (
	"sync"
	"time"

	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

// A Question is a text that has been read in each way that ranking, the timeline and
// packing need. One serves a whole read, however many stores that searches.
type Question struct {
	Text            string
	search.Question          // its terms, as the index spells them
	Keywords        []string // its telling words, as typed

	Time    func() tense.Reading
	Claim   func() alike.Claim
	code    codeQuestion
	lists   map[*cache.Index][]search.List
	nearTop map[*cache.Index]float64 // of each store that has been searched, the least score that is near its top
}

// Parse reads a question that is asked at now. What not every read needs is left until it is wanted.
func Parse(text string, now time.Time) *Question {
	return &Question{
		Text: text, Question: search.Parse(text, now), Keywords: search.Terms(text), code: askOfCode(text),
		lists: map[*cache.Index][]search.List{}, nearTop: map[*cache.Index]float64{},
		Time:  sync.OnceValue(func() tense.Reading { return tense.Read(text, now) }),
		Claim: sync.OnceValue(func() alike.Claim { return alike.Read(text) }),
	}
}

// Bar returns a [Query]'s Bar, from the searches of some other stores so far.
func (q *Question) Bar(others []*cache.Index) (bar float64) {
	for _, index := range others {
		bar = max(bar, q.nearTop[index])
	}
	return bar
}
