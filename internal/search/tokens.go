package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A tokenKind says what part a token plays in its text.
type tokenKind uint8

const (
	word      tokenKind = iota
	part                // a word within a compound: "conns" in maxConns
	compound            // an identifier, path or version as a whole
	character           // one character of a script that has no spaces
	stop                // a word that says nothing of a topic
)

// maxToken keeps hashes whole, and encoded files out of the index.
const maxToken = 128

// tokenize calls visit with each term of text, in order. A compound follows its
// parts, spelled so that maxConns, max_conns and MAX-CONNS are one term.
func tokenize(text string, visit func(term string, kind tokenKind)) {
	t := tokenizer{visit}
	for chunk := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return !inWord(r) && !strings.ContainsRune("/\\._-'", r) }) {
		for chunk != "" {
			first, _ := utf8.DecodeRuneInString(chunk)
			end := strings.IndexFunc(chunk, func(r rune) bool { return unspaced(r) != unspaced(first) })
			if end < 0 {
				end = len(chunk)
			}
			if unspaced(first) {
				t.pairs([]rune(chunk[:end]))
			} else {
				t.spaced(chunk[:end])
			}
			chunk = chunk[end:]
		}
	}
}

type tokenizer struct {
	visit func(term string, kind tokenKind)
}

func (t tokenizer) pairs(run []rune) {
	if len(run) == 1 {
		t.visit(string(run), word)
		return
	}
	for i, r := range run {
		if i > 0 {
			t.visit(string(run[i-1:i+1]), word)
		}
		t.visit(string(r), character)
	}
}

func (t tokenizer) spaced(chunk string) {
	chunk = strings.TrimFunc(chunk, func(r rune) bool { return !inWord(r) })
	if i := strings.LastIndexByte(chunk, '\''); i > 0 {
		switch strings.ToLower(chunk[i+1:]) {
		case "t":
			t.visit("not", stop)
			return
		case "s", "d", "m", "ll", "re", "ve":
			chunk = chunk[:i]
		}
	}
	t.split(chunk, joints, word)
}

// joints are what a compound comes apart at, loosest first: a path, a dotted
// name, an identifier. Each level is a term, so jwt.go finds pkg/auth/jwt.go.
var joints = []string{"/\\", ".", "_-'"}

func (t tokenizer) split(s string, joints []string, kind tokenKind) {
	if len(joints) == 0 {
		t.humps(s, kind)
		return
	}
	if !strings.ContainsAny(s, joints[0]) {
		t.split(s, joints[1:], kind)
		return
	}
	if number := strings.TrimLeft(s, "vV"); number != "" && unicode.IsDigit(rune(number[0])) {
		s = number // v2.4 is 2.4
	}
	for piece := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(joints[0], r) }) {
		t.split(piece, joints[1:], part)
	}
	t.emit(join(s), compound)
}

// humps splits camelCase, HTTPServer and 250ms, but not URLs or k8s.
func (t tokenizer) humps(s string, kind tokenKind) {
	start, previous := 0, rune(0)
	for i, r := range s {
		cut := unicode.IsUpper(r) && unicode.IsLower(previous)
		if unicode.IsUpper(r) && unicode.IsUpper(previous) {
			rest := s[i+utf8.RuneLen(r):]
			cut = len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLower)) > 1
		} else if unicode.IsLetter(r) && unicode.IsDigit(previous) {
			cut = isNumber(s[:i]) && !strings.ContainsFunc(s[i:], unicode.IsDigit)
		}
		if previous = r; cut {
			t.emit(s[start:i], part)
			start = i
		}
	}
	if start == 0 {
		t.emit(s, kind)
		return
	}
	t.emit(s[start:], part)
	t.emit(s, compound)
}

func (t tokenizer) emit(s string, kind tokenKind) {
	if s == "" || len(s) > maxToken {
		return
	}
	w := lookUp(s)
	if w.stop {
		kind = stop
	}
	t.visit(w.stem, kind)
}

// join drops punctuation, except between digits, where 2.4.10 is not 24.1.0.
func join(s string) string {
	var b strings.Builder
	gap, previous := false, rune(0)
	for _, r := range s {
		if !inWord(r) {
			gap = true
			continue
		}
		if gap && unicode.IsDigit(previous) && unicode.IsDigit(r) {
			b.WriteByte('.')
		}
		b.WriteRune(r)
		gap, previous = false, r
	}
	return b.String()
}

func isNumber(s string) bool { return s != "" && strings.TrimLeft(s, "0123456789") == "" }

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// unaccented spells out the letters that Unicode does not take apart.
var unaccented = strings.NewReplacer("’", "'", "ß", "ss", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D",
	"æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE", "ı", "i", "ς", "σ")

// fold removes accents, ligatures and full-width forms.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return norm.NFC.String(unaccented.Replace(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFKD.String(strings.ReplaceAll(text, "™", " ")))))
}
