package search

import (
	"strings"
	"time"
)

// shortText is the most bytes that are quoted whole.
const shortText = 240

// Quote returns the sentence of text that has most of the question's words, or all
// of a short text. The share of them counts those in about too, such as a title.
func Quote(text, about, question string) (quote string, share float64) {
	terms := Parse(question, time.Time{}).Terms
	covered := func(text string) (some, all float64) {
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
	parts, best, most := sentences(text), 0, 0.0
	if len(parts) == 0 {
		return "", 0
	}
	for i, s := range parts {
		if some, _ := covered(s); some > most {
			best, most = i, some
		}
	}
	switch quote = parts[best]; {
	case len(text) <= shortText:
		quote = strings.Join(parts, " ")
	case best+1 < len(parts) && (strings.HasSuffix(quote, "?") || strings.HasSuffix(quote, ":")):
		quote += " " + parts[best+1] // it only leads up to the answer
	}
	return shorten(quote), ratio(covered(quote + " " + about))
}

// sentences splits text at the ends of sentences, paragraphs and list items, and
// leaves out headings and fences.
func sentences(text string) (found []string) {
	var words []string
	end := func() {
		if len(words) > 0 {
			found, words = append(found, strings.Join(words, " ")), nil
		}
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
		for _, w := range fields {
			words = append(words, w)
			if strings.TrimRight(w, ".?!。？！") != w && w != "e.g." && w != "i.e." {
				end()
			}
		}
	}
	end()
	return found
}
