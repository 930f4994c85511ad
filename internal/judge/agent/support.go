package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/lazy"
)

// unsupported says why c's quote does not show that a note says c's text, or returns "".
// It compares words, so it stops inventions and cannot prove that the sense is the same.
func unsupported(c Candidate, note Note) string {
	whole, quote := flatten(note.Text), strings.TrimRight(flatten(c.Quote), ". ")
	at := strings.Index(whole, quote)
	switch {
	case quote == "" || at < 0:
		return "its quote is not in the note that it cites"
	case len(tokensOf(quote)) < minQuoteWords && quote != strings.TrimRight(whole, ".! "):
		return "its quote is too short to show anything"
	}
	noted, quoted := vocabularyOf(note.Text+" "+note.Speaker), vocabularyOf(quote)
	tokens := tokensOf(c.Text)
	if slices.ContainsFunc(tokens, func(t token) bool { return t.exact && !noted.has(t) }) {
		return "its text has a name or number that the note lacks"
	}
	for _, literal := range literalPattern().FindAllString(c.Text, -1) {
		if !strings.Contains(whole, flatten(strings.Trim(literal, "`"))) {
			return "its text has a command, path or address that the note lacks"
		}
	}
	words := meaningful(tokens)
	if inQuote := quoted.count(words); inQuote == 0 || 2*inQuote < len(words) || 3*noted.count(words) < 2*len(words) {
		return "its quote does not support its text"
	}
	if reverses(tokens, clausesAround(whole, at, at+len(quote))) {
		return "its text and its quote differ in a negation"
	}
	return ""
}

var (
	// A literal is a code span, an option, or words joined as in a path or an address.
	literalPattern = lazy.Regexp("`[^`]+`" + `|\B--\w[\w-]*|\w{2,}(?:(?:[._@/]|://)\w{2,})+`)
	clauseEnd      = lazy.Regexp(`[.;:,!?] | (?:but|and|so|because|-|—) `)
	flattener      = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "`", "", "*", "")
)

// flatten leaves out what a model changes as it copies: case, spacing, quotation marks and emphasis.
func flatten(text string) string {
	return strings.Join(strings.Fields(flattener.Replace(strings.ToLower(text))), " ")
}

// clausesAround returns, whole, the clauses that text[from:to] touches, lest a quote start just after a "never".
func clausesAround(text string, from, to int) (clauses []string) {
	start := 0
	for _, end := range append(clauseEnd().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if start < to && end[0] > from {
			clauses = append(clauses, text[start:end[0]])
		}
		start = end[1]
	}
	return clauses
}

// reverses reports whether a text denies what no clause does, or asserts what the clause most like it denies.
func reverses(text []token, clauses []string) bool {
	if denies(text) {
		return !denies(tokensOf(strings.Join(clauses, " ")))
	}
	best, denied := 0, false
	for _, clause := range clauses {
		shared := vocabularyOf(clause).count(meaningful(text))
		if negative := denies(tokensOf(clause)); shared > best || shared == best && !negative {
			best, denied = shared, negative
		}
	}
	return denied
}

func denies(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool {
		return t.is&extract.Negation != 0 || strings.HasSuffix(t.text, "n't") ||
			slices.Contains([]string{"no", "not", "never", "cannot", "dont", "avoid", "stop", "without"}, t.lemma)
	})
}

// A token is a word, a number or version, or one character of a script without spaces.
type token struct {
	text, lemma string // in lower case
	is          extract.Trait
	number      bool
	exact       bool // a name or a number, which no other word can stand for
}

func (t token) meaningful() bool {
	return t.exact || t.is&(extract.Function|extract.Preposition|extract.Negation) == 0
}

func meaningful(tokens []token) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return !t.meaningful() })
}

const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}`

var tokenPattern = lazy.Regexp(`[vV]?\d+(?:[.,:]\d+)*|[` + unspaced + `]|[^\PL` + unspaced + `][^\PL` + unspaced + `]*(?:'[a-z]+|\+\+|#)?`)

const spelledNumbers = " zero two three four five six seven eight nine ten eleven twelve twenty thirty hundred thousand million "

func tokensOf(text string) (tokens []token) {
	text = strings.ReplaceAll(text, "’", "'")
	for _, span := range tokenPattern().FindAllStringIndex(text, -1) {
		typed := strings.TrimSuffix(text[span[0]:span[1]], "'s")
		t := token{text: strings.ToLower(typed)}
		if t.number = strings.ContainsAny(typed, "0123456789"); t.number {
			t.text = strings.TrimPrefix(t.text, "v")
		}
		t.lemma = t.text
		if words := extract.Read(t.text).Words; !t.number && len(words) > 0 {
			if t.is = words[0].Is; len(words) == 1 {
				t.lemma = words[0].Lemma
			}
		}
		// A capital that opens a sentence makes a name only of a word that is not otherwise known.
		before := strings.TrimRight(text[:span[0]], " \t\"'(-*")
		opens := before == "" || strings.ContainsAny(before[len(before)-1:], ".!?:\n")
		common := t.is&extract.Function != 0 || opens && t.is&(extract.Listed|extract.Verbal|extract.Negation|extract.Preposition) != 0
		t.exact = t.number || t.is&(extract.Product|extract.Environment) != 0 || strings.Contains(spelledNumbers, " "+t.text+" ") ||
			strings.ContainsFunc(typed, unicode.IsUpper) && !common
		tokens = append(tokens, t)
	}
	return tokens
}

// A vocabulary is the words of a text, with their base forms and stems.
type vocabulary map[string]bool

func vocabularyOf(text string) vocabulary {
	v := vocabulary{}
	for _, t := range tokensOf(text) {
		v[t.text], v[t.lemma], v[t.stem()] = true, true, true
	}
	return v
}

// stem is the start of a word, marked so that it equals no whole one.
func (t token) stem() string {
	letters := []rune(t.lemma)
	return string(letters[:min(len(letters), 5)]) + "-"
}

func (v vocabulary) has(t token) bool { return v[t.text] || v[t.lemma] || !t.exact && v[t.stem()] }

// count returns how many of some tokens v has.
func (v vocabulary) count(tokens []token) (n int) {
	for _, t := range tokens {
		if v.has(t) {
			n++
		}
	}
	return n
}
