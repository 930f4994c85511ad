package search

import (
	"slices"
	"strings"
	"time"
)

// A Question is what to look for.
type Question struct {
	Terms    []Term
	Dates    []string // terms for the times that it names
	Years    []string // and for those that favour a match, but find nothing alone
	Words    []string // as typed, in lower case
	Sentence bool     // it has stop words, so is no list of keywords
	text     string
	sequence []string // its terms in order, without compounds
	literal  []Term   // Terms, with "yesterday" and the like taken as words and not as dates
}

// A Term is a word, or a compound, as the index spells it.
type Term struct {
	Text   string
	Weight float64
	Guess  bool // a text need not have it: a doubtful word, or two in case it writes them as one
}

func (t Term) in(terms []Term) bool {
	return slices.ContainsFunc(terms, func(o Term) bool { return o.Text == t.Text })
}

// secondary is the weight of a compound's parts, and of a guess at a compound.
const secondary = 0.5

// Parse reads a question that is asked at now. Any text is one.
func Parse(text string, now time.Time) Question {
	q := Question{text: text, Words: words(strings.ToLower(Fold(text)))}
	q.Words = q.Words[:min(len(q.Words), 4*maxTerms)]
	dateWords := q.readDates(now)
	q.readTerms(text, nil)
	if q.literal = q.Terms; len(dateWords) > 0 {
		q.Terms, q.sequence, q.Sentence = nil, nil, false
		q.readTerms(text, dateWords)
	}
	return q
}

// readTerms fills in q's terms. A text need not have the words that name a date.
func (q *Question) readTerms(text string, dateWords []string) {
	add := func(t Term) {
		if len(q.Terms) < maxTerms && !t.in(q.Terms) {
			q.Terms = append(q.Terms, t)
		}
	}
	var guesses []string
	tokenize(text, func(term string, kind tokenKind) {
		if slices.Contains(dateWords, term) {
			kind = doubtful
		}
		switch kind {
		case word, compound:
			add(Term{Text: term, Weight: 1})
		case stop, styled:
			q.Sentence = true
		case doubtful:
			guesses = append(guesses, term)
		case part:
			add(Term{Text: term, Weight: secondary})
		}
		if (kind == word || kind == part) && len(q.sequence) < maxTerms {
			q.sequence = append(q.sequence, term)
		}
	})
	for i := 1; i < len(q.Words); i++ {
		if a, b := q.Words[i-1], q.Words[i]; !lookUp(a).stop && !lookUp(b).stop {
			guesses = append(guesses, lookUp(join(a+" "+b)).stem)
		}
	}
	for _, term := range guesses {
		add(Term{Text: term, Weight: secondary, Guess: true})
	}
}

// passageWords is about two sentences, not counting stop words.
const passageWords = 20

// A Closeness says how a text holds a question's terms, each from 0 to 1.
type Closeness struct {
	Passage float64 // the share of their worth that its best passage has
	Phrase  float64 // the share of the question's pairs of words that are side by side in it too
}

// maxRead is how much of a text is read for closeness.
const maxRead = 32 << 10

// Closeness measures text, given what each term of q is worth.
func (q Question) Closeness(text string, worth map[string]float64) Closeness {
	type hit struct {
		term string
		at   int
	}
	var hits []hit
	at := 0
	tokenize(text[:min(len(text), maxRead)], func(term string, kind tokenKind) {
		if kind == word || kind == part {
			if at++; worth[term] > 0 {
				hits = append(hits, hit{term, at})
			}
		}
	})
	var c Closeness
	var sum, total, pairs float64
	within, adjacent, first := make(map[string]int), make(map[[2]string]bool), 0
	for i, h := range hits {
		if within[h.term]++; within[h.term] == 1 {
			sum += worth[h.term]
		}
		for ; hits[first].at <= h.at-passageWords; first++ {
			if within[hits[first].term]--; within[hits[first].term] == 0 {
				sum -= worth[hits[first].term]
			}
		}
		c.Passage = max(c.Passage, sum)
		if i > 0 && hits[i-1].at == h.at-1 {
			adjacent[[2]string{hits[i-1].term, h.term}] = true
		}
	}
	for i, term := range q.sequence {
		if !slices.Contains(q.sequence[:i], term) {
			total += worth[term]
		}
		if i > 0 {
			w := min(worth[q.sequence[i-1]], worth[term])
			if pairs += w; adjacent[[2]string{q.sequence[i-1], term}] {
				c.Phrase += w
			}
		}
	}
	return Closeness{ratio(c.Passage, total), ratio(c.Phrase, pairs)}
}

func ratio(some, all float64) float64 {
	if all == 0 {
		return 0
	}
	return min(some/all, 1)
}
