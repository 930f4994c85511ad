package search

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/text/prose"
)

// shortText is the most bytes that are quoted whole.
const shortText = 240

// Quote returns the sentence of text that has most of the question's words, or all
// of a short text. The share of them counts those in about too, such as a title.
func (q Question) Quote(text, about string) (quote string, share float64) {
	parts, best, most := sentences(text), 0, 0.0
	if len(parts) == 0 {
		return "", 0
	}
	for i, s := range parts {
		if some, _ := weigh(q.literal, s); some > most {
			best, most = i, some
		}
	}
	switch quote = parts[best]; {
	case len(text) <= shortText:
		quote = strings.Join(parts, " ")
	case best+1 < len(parts) && (strings.HasSuffix(quote, "?") || strings.HasSuffix(quote, ":")):
		quote += " " + parts[best+1] // it only leads up to the answer
	}
	telling := slices.DeleteFunc(slices.Clone(q.literal), func(t Term) bool { return slices.Contains(framing(), t) })
	if some, all := weigh(telling, quote+" "+about); some == 0 && all > 0 {
		return shorten(quote), 0 // it shares only the verb that frames the question
	}
	return shorten(quote), ratio(weigh(q.literal, quote+" "+about))
}

// framing are verbs that frame a question about anything: "Do we use X?", "Where is X defined?".
var framing = sync.OnceValue(func() []Term {
	return Parse("use, need, want, defined, declared", time.Time{}).Terms
})

// weigh returns the weight of the terms that text has, and of all that are no guess.
func weigh(terms []Term, text string) (some, all float64) {
	has, _ := Document{Text: text}.Postings()
	for _, t := range terms {
		if _, ok := has[t.Text]; ok {
			some += t.Weight
		}
		if !t.Guess {
			all += t.Weight
		}
	}
	return some, all
}

// Adds reports whether text has a word of the question that earlier lacks.
func (q Question) Adds(text, earlier string) bool {
	has, _ := Document{Text: text}.Postings()
	had, _ := Document{Text: earlier}.Postings()
	return slices.ContainsFunc(q.literal, func(t Term) bool {
		_, here := has[t.Text]
		_, there := had[t.Text]
		return here && !there && !t.Guess && !slices.Contains(framing(), t)
	})
}

// sentences splits text at the ends of sentences, paragraphs and list items, and
// leaves out headings and fences.
func sentences(text string) (found []string) {
	var words []string
	end := func() {
		for s := range prose.Sentences(strings.Join(words, " "), prose.Typed) {
			found = append(found, strings.TrimSpace(s))
		}
		words = nil
	}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.Trim(fields[0], "#") == "" || strings.HasPrefix(fields[0], "```") {
			end()
			continue
		}
		if marker := fields[0]; len(marker) == 1 && strings.Contains("-*+|", marker) || isNumber(strings.TrimSuffix(marker, ".")) && strings.HasSuffix(marker, ".") {
			end()
			fields = fields[1:]
		}
		words = append(words, fields...)
	}
	end()
	return found
}

// Excerpt returns text if it has at most limit lines that are not blank, and
// otherwise the run of that many which has most of some [Terms].
func Excerpt(text string, terms []string, limit int) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, shorten(line))
		}
	}
	if len(lines) <= limit {
		return strings.Join(lines, "\n")
	}
	best, bestScore := 0, 0
	for start := range lines {
		// The first line counts twice, so that the run begins where the matches do.
		run := strings.Join(lines[start:min(start+limit, len(lines))], "\n")
		if score := Matches(run, terms) + Matches(lines[start], terms); score > bestScore {
			best, bestScore = start, score
		}
	}
	best = min(best, len(lines)-limit)
	excerpt := strings.Join(lines[best:best+limit], "\n")
	if best > 0 {
		excerpt = "… " + strings.TrimSpace(excerpt)
	}
	if best+limit < len(lines) {
		excerpt += " …"
	}
	return excerpt
}

// Matches counts the terms in text, by their first letters as a cheap stem.
func Matches(text string, terms []string) int {
	text = strings.ToLower(text)
	n := 0
	for _, term := range terms {
		if strings.Contains(text, term[:min(len(term), 6)]) {
			n++
		}
	}
	return n
}

func shorten(line string) string {
	const limit = 400
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	return string([]rune(line)[:limit]) + "…"
}
