package search

import (
	"math"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/prose"
)

// How often a word is expected in a text, for each word of that text.
const (
	everydayRate = 1.0 / 100   // at least, for an everyday word or a small number
	rareRate     = 1.0 / 10000 // for any other, until the store shows otherwise
	priorWords   = 5000        // how much of a store's text it takes to count as much as that guess
)

// leastWords keeps a text of two words from making every match a marvel.
const leastWords = 8

// identifierBits is what an identifier counts for beyond a word that is as rare. A word has
// many uses, but two texts that share an identifier are about the same code.
const identifierBits = 6

var identifier = lazy.Regexp(`\p{Ll}\p{Lu}|\pL_\pL`)

// Bearing returns, in bits, how much better d matches q than the best of so many texts would
// by chance. At 3, chance would do as well for about one prompt in eight if words were
// independent; it is negative if chance would do better. Lists are those of q's terms.
//
// Each word that d has counts by how unlikely a text of its length is to have it. From
// that go the bits that it takes to say which of q's words matched, and which of the texts
// did. So neither a long prompt nor a large store makes a match likelier to pass. A long text
// may stand on its best sentence, less the bits that say which that is.
func (q Question) Bearing(d Document, lists []List, among int) float64 {
	d.Text = d.Text[:min(len(d.Text), maxRead)]
	clues, heading := q.clues(), sampleOf(Document{Subject: d.Subject, Label: d.Label})
	bits := evidenceOf(clues, lists, sampleOf(d), heading)
	if passages := slices.Collect(prose.Sentences(d.Text, prose.Typed)); len(passages) > 2 {
		for _, p := range passages {
			bits = max(bits, evidenceOf(clues, lists, sampleOf(Document{Text: p}), heading)-math.Log2(float64(len(passages))))
		}
	}
	return bits - math.Log2(float64(max(among, 1)))
}

// evidenceOf returns the bits in a text and its heading having some of the clues.
func evidenceOf(clues []clue, lists []List, whole, heading sample) float64 {
	var found []float64
	for _, c := range clues {
		best := 0.0
		for _, t := range c.terms {
			rate := rateOf(t.Text, lists)
			bits := max(whole.surprise(t.Text, rate), heading.surprise(t.Text, rate))
			if t.Weight < 1 { // any part of the compound would have done
				bits -= math.Log2(float64(len(c.terms)))
			} else if c.identifier && bits > 0 {
				bits += identifierBits
			}
			best = max(best, bits)
		}
		if best > 0 {
			found = append(found, best)
		}
	}
	slices.Sort(found)
	slices.Reverse(found)
	best, sum := math.Inf(-1), 0.0
	for k, bits := range found {
		sum += bits - math.Log2(float64(len(clues)-k)/float64(k+1)) // in all, log2 of n choose k
		best = max(best, sum)
	}
	return best
}

// A clue is a telling word of a prompt, or a path or identifier with all of its parts.
type clue struct {
	terms      []Term
	identifier bool
}

func (q Question) clues() (clues []clue) {
	left := make(map[string]bool)
	for _, t := range q.literal {
		if !t.Guess && !chatter()[t.Text] {
			left[t.Text] = true
		}
	}
	for field := range strings.FieldsSeq(q.text) {
		var compound []Term
		tokenize(field, func(term string, kind tokenKind) {
			telling := left[term]
			switch delete(left, term); {
			case !telling:
			case kind == word:
				clues = append(clues, clue{terms: []Term{{Text: term, Weight: 1}}})
			case kind == part:
				compound = append(compound, Term{Text: term, Weight: secondary})
			default:
				compound = append(compound, Term{Text: term, Weight: 1})
			}
		})
		if compound != nil {
			clues = append(clues, clue{compound, identifier().MatchString(field)})
		}
		if len(left) == 0 {
			break
		}
	}
	return clues
}

// rateOf estimates how often a term comes in the texts other than one that has it.
func rateOf(term string, lists []List) float64 {
	rate := rareRate
	if i := slices.IndexFunc(lists, func(l List) bool { return l.Text == term }); i >= 0 {
		rate = (float64(max(lists[i].Holders-1, 0)) + priorWords*rareRate) / (lists[i].words + priorWords)
	}
	if everyday()[term] || isSmallNumber(term) {
		return max(rate, everydayRate)
	}
	return rate
}

// isSmallNumber reports whether a term is a number of two digits at most, such as 12 or 0.3.
func isSmallNumber(term string) bool {
	digits := strings.Replace(term, ".", "", 1)
	return len(digits) <= 2 && isNumber(digits)
}

// A sample is a text's terms, and its length.
type sample struct {
	terms map[string]Posting
	words int
}

func sampleOf(d Document) sample {
	terms, words := d.Postings()
	return sample{terms, max(words, leastWords)}
}

// surprise returns the bits in s having a term of some rate. A word that has come once
// tends to come again, so it takes four times the repeats to add a bit.
func (s sample) surprise(term string, rate float64) float64 {
	p, ok := s.terms[term]
	if !ok {
		return 0
	}
	return math.Log2(math.Sqrt(max(float64(p.halves)/2, 1)) / -math.Expm1(-rate*float64(s.words)))
}

// Bytes of a prompt.
const (
	longPrompt = 600
	longLine   = 300
)

// Ends returns the first and last lines of a long prompt, since a request goes before or
// after what was pasted. A short one has none.
func Ends(prompt string) []string {
	if prompt = strings.TrimSpace(prompt); len(prompt) <= longPrompt {
		return nil
	}
	first, _, _ := strings.Cut(prompt[:longLine], "\n")
	last := prompt[len(prompt)-longLine:]
	last = last[strings.LastIndexByte(last, '\n')+1:]
	return []string{strings.ToValidUTF8(first, ""), strings.ToValidUTF8(last, "")}
}
