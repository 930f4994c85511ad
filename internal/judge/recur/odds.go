package recur

import (
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/search"
)

var (
	denying = extract.Set(`no not never t without`)
	mending = extract.Set(`succeeded successful successfully passed green fixed resolved recovered worked`)
)

// AtOdds reports whether two sentences differ in a way that a model of meaning makes little of:
// only one denies or says that all is well, each has a name or a number that the other lacks,
// or one word stands in the place of another, as "rose" may for "fell".
func AtOdds(a, b string) bool {
	x, y := search.Stems(a), search.Stems(b)
	return says(a, denying) != says(b, denying) || says(a, mending) != says(b, mending) ||
		lacking(values(a), y) > 0 && lacking(values(b), x) > 0 || lacking(x, y) == 1 && lacking(y, x) == 1
}

func says(text string, set map[string]bool) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(w string) bool { return set[w] })
}

// values returns the stems of a sentence's names and numbers.
func values(text string) (stems []string) {
	for i, w := range strings.Fields(text) {
		if strings.ContainsFunc(w, unicode.IsDigit) || i > 0 && strings.ContainsFunc(w, unicode.IsUpper) && w != "I" {
			stems = append(stems, search.Stems(w)...)
		}
	}
	return stems
}

// lacking counts those of some words that are not among others.
func lacking(some, others []string) int {
	return len(slices.DeleteFunc(slices.Clone(some), func(w string) bool { return slices.Contains(others, w) }))
}
