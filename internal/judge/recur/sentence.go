// Package recur finds the sentences of episodes that would still mean something
// on a page of lasting knowledge, and the texts that are worth comparing. It is pure.
package recur

import (
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/prose"
	"github.com/engram9/engram9/internal/text/search"
)

// A Sentence is a statement that stands without its surroundings.
type Sentence struct {
	Text     string // a verbatim piece, less the words that date it
	Dated    bool   // it had such words, so it tells of a happening
	Personal bool   // it depends on who says it
}

const (
	maxSentence = 300 // bytes
	minTelling  = 3   // words
)

const moment = `(?:again|once more|today|yesterday(?: (?:morning|afternoon|evening))?|tonight|last night|this (?:morning|afternoon|evening)|(?:on )?\d{4}-\d\d-\d\d)`

var (
	shortened   = lazy.Regexp(`(?i)\b(?:etc|vs|mrs?|ms|dr|st|approx|\pL)$`)
	opening     = lazy.Regexp(`(?i)^` + moment + `[,:]?\s+`)
	closing     = lazy.Regexp(`(?i),?\s+` + moment + `$`)
	reason      = lazy.Regexp(`(?i)\s` + moment + `(,? (?:because|when|after|with|due to)\s)`)
	addressed   = lazy.Regexp(`, \p{Lu}\p{Ll}+$`)
	interjected = lazy.Regexp(`(?i)^(?:(?:yes|yeah|yep|well|oh|ok|okay|anyway|also|by the way|btw|fyi|remember|reminder|note|as i said)[,:]\s+|[-*]\s+)+`)
)

var (
	// Words that point at the listener, at earlier talk or at the moment of speaking.
	pointing = extract.Set(`you your yours yourself u ya it its this that these those he she him her his they them their here there
		now today tomorrow yesterday tonight soon recently lately ago later next`)
	// Words of plans, wishes, guesses and courtesies.
	unasserted = extract.Set(`let lets ll will gonna going wanna would wouldn could couldn might maybe perhaps probably if hope hopefully wish wait
		thanks thank thx sorry please congrats congratulations hi hey hello bye goodbye cheers welcome glad appreciate agree`)
	// Openings that lean on the sentence before, or that begin no statement.
	leaning = extract.Set(`a an and but so or because then what how why who when where which such sounds looks seems`)
	// Words that carry a mood and no information.
	hollow = extract.Set(`good great nice cool awesome amazing wonderful fantastic lovely fun happy excited proud grateful thankful lucky
		really so very super totally definitely absolutely sure just much lot lots always thing things stuff time day way
		love like feel feeling mean means make makes keep talk see hear know think get got been have has had all well too
		no not yes yeah oh wow ok okay`)
	// Words on which a statement cannot end once its date is gone.
	dangling = extract.Set(`is are was were be due until till by for from since on at of to starts ends`)
	speaker  = extract.Set(`i me my mine myself we us our ours`)
)

// Sentences returns the statements in text that stand alone. Questions, plans,
// small talk, code, and whatever needs its context are left out.
func Sentences(text string) []Sentence {
	if strings.Contains(text, "```") {
		return nil
	}
	var found []Sentence
	for line := range strings.Lines(strings.ReplaceAll(text, "… ", "…\n")) {
		for piece := range prose.Sentences(line, surelyEnds) {
			if s, ok := read(piece); ok {
				found = append(found, s)
			}
		}
	}
	return found
}

// surelyEnds does not cut after an initial or the like, since half a sentence may say something false.
func surelyEnds(head, stop, rest string) bool {
	return strings.TrimLeft(rest, " \t") != rest && (stop != "." || len(head) > maxSentence || !shortened().MatchString(head))
}

func read(piece string) (s Sentence, ok bool) {
	if len(piece) > maxSentence || strings.ContainsAny(piece, "?[]{}|") || strings.Count(piece, `"`)%2 == 1 {
		return s, false
	}
	whole := interjected().ReplaceAllString(strings.TrimRight(strings.TrimSpace(piece), ".!"), "")
	s.Text = whole
	for was := ""; was != s.Text; {
		was = s.Text
		s.Text = reason().ReplaceAllString(closing().ReplaceAllString(opening().ReplaceAllString(s.Text, ""), ""), "$1")
	}
	s.Dated = s.Text != whole
	words := strings.FieldsFunc(strings.ToLower(s.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	if len(words) == 0 || leaning[words[0]] || s.Dated && dangling[words[len(words)-1]] || strings.HasSuffix(s.Text, ":") ||
		addressed().MatchString(s.Text) ||
		slices.ContainsFunc(words, func(w string) bool { return pointing[w] || unasserted[w] }) {
		return s, false
	}
	s.Personal = slices.ContainsFunc(words, func(w string) bool { return speaker[w] })
	return s, !SmallTalk(s.Text)
}

// SmallTalk reports whether a text has too few telling words to be worth keeping in view.
func SmallTalk(text string) bool {
	telling := slices.DeleteFunc(search.Terms(text), func(w string) bool { return hollow[w] || speaker[w] || unasserted[w] || pointing[w] })
	return len(telling) < minTelling
}
