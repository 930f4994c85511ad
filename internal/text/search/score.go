package search

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync"
)

// BM25's constants: how soon repeats stop counting, and how much length matters.
const (
	saturation = 1.2
	lengthBias = 0.75
)

// A List is all that the index has on a term.
type List struct {
	Term
	Postings []Posting // by document
	IDF      float64
	InTurns  float64 // scales its weight in turns of a conversation
	Holders  int     // how many documents have it, in this index and any that were joined to it
	docs     float64 // out of how many
	words    float64 // and how many words those have in all
	damping  *damping
}

// A Corpus sums up the index.
type Corpus struct {
	docs, words float64
	damping     *damping
}

// damping says, by a posting's length, how many repeats of a term earn half of the most that it can.
type damping [math.MaxUint8 + 1]float64

// newDamping judges lengths beside the usual one. Being shorter than least gains a text nothing.
func newDamping(usual, least float64) *damping {
	d := new(damping)
	for i := range d {
		d[i] = saturation * (1 - lengthBias + lengthBias*max(Posting{length: uint8(i)}.Words(), least)/usual)
	}
	return d
}

// sectionWords is the usual length of a section of a document, not counting stop words.
const sectionWords = 80

var amongSections = sync.OnceValue(func() *damping { return newDamping(sectionWords, sectionWords/2) })

// AmongSections makes l judge a text's length beside that of a document's section, and not
// beside the mean. Thousands of one-line commits would make every section seem long-winded.
func (l *List) AmongSections() { l.damping = amongSections() }

// NewCorpus describes an index of docs documents with so many words in all.
func NewCorpus(docs, words int64) *Corpus {
	return &Corpus{float64(docs), float64(words), newDamping(float64(max(words, 1))/float64(max(docs, 1)), 0)}
}

// List takes a term's postings.
func (c *Corpus) List(t Term, postings []Posting) List {
	if byDoc := func(a, b Posting) int { return cmp.Compare(a.Doc, b.Doc) }; !slices.IsSortedFunc(postings, byDoc) {
		slices.SortFunc(postings, byDoc)
	}
	l := List{Term: t, Postings: postings, InTurns: 1, damping: c.damping}
	l.Join(List{Holders: len(postings), docs: c.docs, words: c.words})
	return l
}

// Join counts another index's documents towards the term's rarity, so that scores
// from the two can be compared.
func (l *List) Join(other List) {
	l.Holders, l.docs, l.words = l.Holders+other.Holders, l.docs+other.docs, l.words+other.words
	n := float64(l.Holders)
	l.IDF = math.Log(1 + (max(l.docs-n, 0)+0.5)/(n+0.5))
}

// Docs returns how many documents there are, with the term or without.
func (l *List) Docs() int { return int(l.docs) }

// Rarest returns the IDF of a term that no document has, which is the highest.
func (l *List) Rarest() float64 { return math.Log(1 + (l.docs+0.5)/0.5) }

// Find returns a document's posting.
func (l *List) Find(doc int32) (Posting, bool) {
	i, ok := slices.BinarySearchFunc(l.Postings, doc, func(p Posting, doc int32) int { return cmp.Compare(p.Doc, doc) })
	if !ok {
		return Posting{}, false
	}
	return l.Postings[i], true
}

// Worth is what the term counts for in a question.
func (l *List) Worth() float64 { return l.Weight * l.IDF }

// Score returns the term's share of a document's BM25 score.
func (l *List) Score(p Posting) float64 {
	n := float64(p.halves) / 2
	score := l.Worth() * n * (saturation + 1) / (n + l.damping[p.length])
	if p.flags&inTurn != 0 {
		score *= l.InTurns
	}
	return score
}

// A Tally adds up scores by document.
type Tally struct {
	low    int32
	scores []float32
}

// NewTally returns an empty tally, with room for the documents of lists.
func NewTally(lists []List) *Tally {
	var low, high int32
	for _, l := range lists {
		if n := len(l.Postings); n > 0 {
			low, high = min(low, l.Postings[0].Doc), max(high, l.Postings[n-1].Doc)
		}
	}
	return &Tally{low, make([]float32, high-low+1)}
}

// Of returns the score of a document, to read or change.
func (t *Tally) Of(doc int32) *float32 { return &t.scores[doc-t.low] }

// Add adds the scores of lists.
func (t *Tally) Add(lists []List) {
	for i := range lists {
		for _, p := range lists[i].Postings {
			*t.Of(p.Doc) += float32(lists[i].Score(p))
		}
	}
}

// Best yields the documents that have a score, best first, and of equals the last
// added. It sorts no more of them than are asked for.
func (t *Tally) Best() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for below, n := uint64(math.MaxUint64), 128; ; n *= 8 {
			ranks := t.highest(n, below)
			for _, below = range slices.Backward(ranks) {
				if !yield(int32(uint32(below)) + t.low) {
					return
				}
			}
			if len(ranks) < n {
				return
			}
		}
	}
}

// highest returns, sorted, the n highest ranks below one. A rank is a document's score
// and then its place; the bits of positive numbers sort as those do.
func (t *Tally) highest(n int, below uint64) (ranks []uint64) {
	trim := func() {
		slices.Sort(ranks)
		ranks = slices.Delete(ranks, 0, max(len(ranks)-n, 0))
	}
	var floor uint64
	for i, score := range slices.Backward(t.scores) {
		if rank := uint64(math.Float32bits(score))<<32 | uint64(i); rank > floor && rank < below && score > 0 {
			if ranks = append(ranks, rank); len(ranks) == 2*n {
				trim()
				floor = ranks[0]
			}
		}
	}
	trim()
	return ranks
}
