package rank

import (
	"sync"
	"time"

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

	Time  func() tense.Reading
	code  codeQuestion
	lists map[*cache.Index][]search.List
}

// Parse reads a question that is asked at now. What not every read needs is left until it is wanted.
func Parse(text string, now time.Time) *Question {
	return &Question{
		Text: text, Question: search.Parse(text, now), Keywords: search.Terms(text), code: askOfCode(text),
		lists: map[*cache.Index][]search.List{},
		Time:  sync.OnceValue(func() tense.Reading { return tense.Read(text, now) }),
	}
}
