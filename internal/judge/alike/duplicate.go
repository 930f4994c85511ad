// Package alike says how two statements in English bear on each other: whether
// they make one claim, or seem to give two values for one attribute of one thing.
//
// It is pure and needs no model. Nothing is retired on the word of [Compare], so
// unlike the extractor's rules it may guess.
package alike

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/judge/extract"
)

// Duplicate reports whether a and b make the same claim in slightly other words.
// They may differ in articles, inflection, voice, the spelling of a number and a
// few exact synonyms, but in no value, name, tense, negation or other word.
func Duplicate(a, b string) bool {
	key := Essence(a)
	return key != "" && key == Essence(b)
}

// Essence returns what a text shares with exactly its duplicates, so that they
// can be found with a map. It is empty for a text that is too long to tell.
func Essence(text string) string {
	r := extract.Read(text)
	if !r.Whole {
		return ""
	}
	var parts [extract.Verb + 1][]string
	for i, w := range r.Words {
		if s := essential(w, i == len(r.Words)-1); s != "" {
			parts[w.Part] = append(parts[w.Part], s)
		}
	}
	subject, verb, rest := parts[extract.Subject], parts[extract.Verb], parts[extract.Rest]
	if len(verb) > 1 && (verb[0] == "do" || verb[0] == "be" && !r.Passive) {
		verb = verb[1:]
	}
	if r.Passive && len(rest) > 1 && rest[0] == "by" {
		subject, rest = rest[1:], subject
		verb = slices.DeleteFunc(verb, func(w string) bool { return w == "be" })
	} else if r.Passive {
		verb = append(verb, "(passive)")
	}
	sides := []string{possessed(subject), possessed(slices.Concat(rest, parts[extract.Lead]))}
	if slices.Equal(verb, []string{"be"}) && slices.ContainsFunc(r.Words, func(w extract.Word) bool { return strings.EqualFold(w.Text, "the") }) {
		slices.Sort(sides) // "Ana is the lead" and "The lead is Ana"
	}
	if r.Past {
		verb = append(verb, "(past)")
	}
	if sides[0]+sides[1] == "" {
		return ""
	}
	return sides[0] + "\n" + strings.Join(verb, " ") + "\n" + sides[1]
}

// essential returns the form in which w counts, or "" if it does not.
func essential(w extract.Word, last bool) string {
	low := strings.ToLower(w.Text)
	switch {
	case w.Is&extract.Literal != 0, strings.ContainsAny(w.Text, "/_"), w.Text == "A" && w.Is&extract.Function == 0:
		return w.Text // letter case may matter
	case low == ",", last && (low == "." || low == "!"), idle[low]:
		return ""
	case w.Part == extract.Verb:
		low = w.Lemma
	}
	if same, ok := equivalents[low]; ok {
		return same
	}
	if digits, ok := numerals[low]; ok {
		return digits
	}
	if n, unit := extract.CutNumber(low); n != "" && equivalents[unit] != "" {
		return n + " " + equivalents[unit]
	}
	return low
}

// possessed joins words, with "port of API" as "API port".
func possessed(words []string) string {
	if i := slices.Index(words, "of"); i > 0 && len(words) <= 5 && !slices.Contains(words[i+1:], "of") {
		words = slices.Concat(words[i+1:], words[:i])
	}
	return strings.Join(words, " ")
}

var idle = extract.Set("the our a an 's currently now actually fyi btw please")

// equivalents maps words to others that mean just the same.
var equivalents = groups(`second seconds sec secs s, minute minutes min mins, hour hours hr hrs h, day days, week weeks,
	month months, year years, ms millisecond milliseconds, mb megabytes, gb gigabytes, kb kilobytes,
	database db, repository repo, configuration config, production prod, kubernetes k8s, postgres postgresql,
	documentation docs, application app, directory folder, maximum max, every each, need require, begin start,
	keep store, via through, and &`)

var numerals = map[string]string{
	"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
	"nine": "9", "ten": "10", "eleven": "11", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30",
	"forty": "40", "fifty": "50", "sixty": "60", "ninety": "90", "hundred": "100",
}

// groups maps each word of a comma-separated group to the group's first.
func groups(list string) map[string]string {
	first := make(map[string]string)
	for group := range strings.SplitSeq(list, ",") {
		words := strings.Fields(group)
		for _, w := range words {
			first[w] = words[0]
		}
	}
	return first
}
