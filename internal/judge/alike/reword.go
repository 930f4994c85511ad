package alike

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/lazy"
)

// Rewords reports whether newer only mends how older is written: its spelling,
// punctuation, capitals or grammar. A change to a number, name, identifier, unit,
// negation or any word that carries meaning is no rewording.
func Rewords(older, newer string) bool {
	a, b := tokens(older), tokens(newer)
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(a) > 0 && len(b) > 0 && a[0].mendedAs(b[0]):
			a, b = a[1:], b[1:]
		case joins(a, b):
			a, b = a[2:], b[1:]
		case joins(b, a):
			a, b = a[1:], b[2:]
		case len(a) > 0 && a[0].filler():
			a = a[1:]
		case len(b) > 0 && b[0].filler():
			b = b[1:]
		case len(a) > 0 && len(b) > 0 && a[0].exact != b[0].exact && strings.EqualFold(a[0].text, b[0].text):
			return false // "Mb" is not "MB"
		default:
			return Duplicate(older, newer)
		}
	}
	return true
}

// A token is a word, or anything else between spaces.
type token struct {
	text    string // in lower case, unless it is exact
	exact   bool   // code, a number, a symbol or an identifier, in which every character counts
	capital bool
	first   bool // of its sentence, where a capital need not mean a name
}

var (
	tokenPattern   = lazy.Regexp("`[^`]*`|\\S+")
	plainWord      = lazy.Regexp(`^\pL[\p{Ll}\pM]*$`)
	contractions   = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not", "'s ", "s ", "in order to", "to")
	lostApostrophe = lazy.Regexp(`(?i)\b(do|does|did|is|are|was|were|has|have|should|must|ca|wo)nt\b`)
)

func tokens(text string) (all []token) {
	first := true
	text = lostApostrophe().ReplaceAllString(strings.ReplaceAll(text, "’", "'"), "${1}n't")
	for _, raw := range tokenPattern().FindAllString(contractions.Replace(text), -1) {
		word := strings.Trim(strings.TrimRight(raw, ".,;:!\"')”。"), "\"'(“`")
		if strings.HasPrefix(raw, "..") {
			word = raw // as in "cd .."
		}
		t := token{text: word, exact: raw[0] == '`' || !plainWord().MatchString(word), first: first}
		if !t.exact {
			t.text = strings.ToLower(word)
			t.capital = t.text != word
		}
		// A word that was typed twice counts once.
		if word != "" && (len(all) == 0 || t.exact || all[len(all)-1].text != t.text) {
			all = append(all, t)
		}
		first = strings.ContainsAny(raw[len(raw)-1:], ".!:")
	}
	return all
}

var fillers = extract.Set("that which you we is are be of do does")

var soundAlike = extract.Set("then/than there/their to/too affect/effect affects/effects loose/lose weather/whether")

func (t token) filler() bool {
	return !t.exact && (idle[t.text] || fillers[t.text]) && (t.first || !t.capital) // "plan A"
}

// joins reports whether the first two words of apart are written as one in together.
func joins(apart, together []token) bool {
	return len(apart) > 1 && len(together) > 0 && !apart[0].exact && !apart[1].exact &&
		slices.Contains([]string{apart[0].text + apart[1].text, apart[0].text + "-" + apart[1].text}, strings.ToLower(together[0].text))
}

// mendedAs reports whether u is t, or t as it should have been spelled.
func (t token) mendedAs(u token) bool {
	was, is := strings.ToLower(t.text), strings.ToLower(u.text)
	product := families()[is] != "" && families()[was] == ""
	switch {
	case t.text == u.text:
		return true
	case was == is: // "api" for "API" or "Github" for "GitHub", but not "Mb" for "MB"
		return !t.exact && len(was) > 2 && (u.text == strings.ToUpper(is) || families()[is] != "")
	case t.exact || u.exact && !product:
		return false
	case product:
		return misspelled([]rune(was), []rune(is))
	case families()[was] != "":
		return false
	case soundAlike[was+"/"+is] || soundAlike[is+"/"+was], len(is) > 5 && len(was) == len(is) && swapped([]rune(was), []rune(is)):
		return true
	case t.capital || u.capital && !u.first: // it may be a name, and short ones differ by little
		long := len(is) > 7 && len(was) != len(is) && was[len(was)-1] == is[len(is)-1]
		return (long || t.first && len(was) == len(is) && (len(is) > 7 || swapped([]rune(was), []rune(is)))) && misspelled([]rune(was), []rune(is))
	}
	return inflects(was, is) || inflects(is, was) || misspelled([]rune(was), []rune(is))
}

// inflects reports whether long is short with an ending that leaves its tense alone.
func inflects(short, long string) bool {
	return len(short) > 2 && strings.ContainsAny(short, "aeiouy") &&
		slices.Contains([]string{short + "s", short + "es", strings.TrimSuffix(short, "e") + "ing"}, long)
}

// misspelled reports whether a and b differ by one slip of the fingers. With no
// dictionary to ask, it leaves out the slips that often make another word: those in
// a short word, and those at either end.
func misspelled(a, b []rune) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	i := commonPrefix(a, b)
	switch len(b) - len(a) {
	case 0:
		const vowels = "aeiou"
		vowel := i < len(a) && strings.ContainsRune(vowels, a[i]) && strings.ContainsRune(vowels, b[i])
		return swapped(a, b) || i > 1 && i < len(a)-1 && slices.Equal(a[i+1:], b[i+1:]) && (len(a) > 6 || len(a) > 5 && vowel)
	case 1:
		doubled := i > 0 && b[i] == b[i-1] && len(a) > 3
		inside := i > 0 && i < len(a) && (len(a) > 4 || len(a) > 3 && (strings.ContainsRune("aeiouh", b[i]) || slices.Contains(a, b[i])))
		return slices.Equal(a[i:], b[i+1:]) && (doubled || inside || i == len(a) && i > 4 && b[i] == 'e')
	}
	return false
}

// swapped reports whether two words of one length differ only in the order of two neighbouring letters.
func swapped(a, b []rune) bool {
	i := commonPrefix(a, b)
	return len(a) > 2 && len(a) == len(b) && i < len(a)-1 && a[i] == b[i+1] && a[i+1] == b[i] && slices.Equal(a[i+2:], b[i+2:])
}

func commonPrefix(a, b []rune) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
