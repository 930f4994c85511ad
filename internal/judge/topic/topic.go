// Package topic ranks the pages that a fact could join. It is pure.
package topic

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Topic is the subject of a page, and what belongs on it.
type Topic struct{ Name, Holds string }

// Text is what a fact is compared with.
func (t Topic) Text() string { return t.Name + ": " + t.Holds }

// IsCommon reports whether a slug is that of a common topic.
func IsCommon(slug string) bool {
	return slices.ContainsFunc(Common, func(t Topic) bool { return naming.Slug(t.Name) == slug })
}

const (
	wordWeight  = 0.6  // of shared words, beside a likeness in meaning
	wordsAlone  = 1.4  // of the words that two facts share, if there is no model
	openingCost = 0.04 // of a page that does not exist yet
	leastFit    = 0.03
)

// A Page is a place for a fact.
type Page struct{ Path, Subject string }

// A Ranking says how well one fact fits each page. That is the sum of its likeness to the page's
// common topic, if the page has one, and to the nearest fact there. The second is squared:
// a faint likeness to one of many facts is chance, and would let a large page swallow everything.
type Ranking struct {
	words        Words
	meaning      bool
	topic, facts map[Page]float64
}

// NewRanking begins the ranking for a fact. Without meaning, every likeness given to it is 0.
func NewRanking(words Words, meaning bool) *Ranking {
	return &Ranking{words, meaning, make(map[Page]float64), make(map[Page]float64)}
}

// Topic offers the page of a common topic.
func (r *Ranking) Topic(page Page, exists bool, words Words, likeness float64) {
	stems := words.all
	if !r.meaning { // an everyday word is no evidence by itself, unless it is the topic's whole name
		if stems = words.telling; !strings.Contains(page.Subject, " ") {
			stems = append(slices.Clip(stems), words.all[0])
		}
	}
	if r.topic[page] = r.with(likeness, shared(r.words.all, stems)); !exists {
		r.topic[page] -= openingCost
	}
}

// Fact offers the page of another fact.
func (r *Ranking) Fact(page Page, words Words, likeness float64) {
	overlap := 0.0
	if slices.ContainsFunc(words.telling, func(stem string) bool { // that two things do the same does not make them one topic
		return slices.Contains(r.words.telling, stem) && !(slices.Contains(words.verb, stem) && slices.Contains(r.words.verb, stem))
	}) {
		overlap = shared(r.words.telling, words.telling)
	}
	alike := max(0, r.with(likeness, overlap))
	if !r.meaning {
		alike *= wordsAlone
	}
	r.facts[page] = max(r.facts[page], alike*alike)
}

func (r *Ranking) with(likeness, words float64) float64 {
	if !r.meaning {
		return words
	}
	return likeness + wordWeight*words
}

// Best returns the pages that the fact fits at all, best first.
func (r *Ranking) Best() []Page {
	fit := maps.Clone(r.facts)
	for page, n := range r.topic {
		fit[page] += n
	}
	maps.DeleteFunc(fit, func(_ Page, n float64) bool { return n < leastFit })
	return slices.SortedFunc(maps.Keys(fit), func(a, b Page) int {
		return cmp.Or(cmp.Compare(fit[b], fit[a]), cmp.Compare(a.Path, b.Path))
	})
}

// Words are the stems of a text: all of them, those that are not everyday words, and its verb.
type Words struct{ all, telling, verb []string }

// maxRead is how many bytes of a text say what its topic is.
const maxRead = 600

// WordsOf reads a text.
func WordsOf(text string) Words {
	text = text[:min(len(text), maxRead)]
	all := search.Stems(text)
	all = slices.DeleteFunc(all, func(stem string) bool { return len(stem) < 2 || '0' <= stem[0] && stem[0] <= '9' })
	var verbs []string
	for _, w := range extract.Read(text).Words {
		if w.Part == extract.Verb {
			verbs = append(verbs, search.Stems(w.Text)...)
		}
	}
	return Words{all, slices.DeleteFunc(slices.Clone(all), search.Everyday), verbs}
}

// shared returns the cosine of two sets of words.
func shared(a, b []string) float64 {
	both := 0.0
	for _, stem := range a {
		if slices.Contains(b, stem) {
			both++
		}
	}
	return both / math.Sqrt(float64(max(1, len(a)*len(b))))
}
