// Package search turns texts and questions into the terms of an inverted index,
// scores its postings by BM25, and picks the part of a long text that answers a question.
package search

import (
	"slices"
	"strings"
	"unicode"
)

// maxTerms keeps a pasted page from becoming a query that takes minutes.
const maxTerms = 64

// Terms returns the words of a question that are worth looking for.
func Terms(question string) []string {
	var all, telling []string
	names := Names(question)
	for _, w := range words(strings.ToLower(question)) {
		if slices.Contains(all, w) {
			continue
		}
		if all = append(all, w); !among(stopWords, w) || slices.Contains(names, w) {
			telling = append(telling, w)
		}
		if len(telling) == maxTerms {
			break
		}
	}
	if len(telling) == 0 {
		return all
	}
	return telling
}

// stopWords say what kind of question is being asked, not what it is about.
const stopWords = " a about an and any are as at be been but by can could d did do does for from had has have he her him his" +
	" how i if in into is it its know ll m me my of on or our re s she should so t tell than that the their them then" +
	" there these they this those to us ve was we were what when where which who whom whose why will with would you your "

func words(text string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(blankSigns(text), outOfWord) {
		if !strings.ContainsFunc(word, unspaced) {
			found = append(found, word)
			continue
		}
		for runes := []rune(word); len(runes) > 0; {
			n := slices.IndexFunc(runes, func(r rune) bool { return unspaced(r) != unspaced(runes[0]) })
			if n < 0 {
				n = len(runes)
			}
			if !unspaced(runes[0]) || n == 1 {
				found = append(found, string(runes[:n]))
			} else {
				for i := range n - 1 {
					found = append(found, string(runes[i:i+2]))
				}
			}
			runes = runes[n:]
		}
	}
	return found
}

func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// Overlap returns the share of their telling words that two texts have in common,
// from 0 to just under 1.
func Overlap(a, b string) float64 {
	first, second := Terms(a), Terms(b)
	common := 0
	for _, w := range second {
		if slices.Contains(first, w) {
			common++
		}
	}
	return 2 * float64(common) / float64(len(first)+len(second)+1)
}
