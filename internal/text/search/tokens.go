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
	doubtful            // it may be a word: "Notepad" in Notepad++, "Will" in "Will review"
	styled              // a stop word among others in capitals, which only a name in a question finds
)

// maxToken keeps hashes whole, and encoded files out of the index.
const maxToken = 128

// tokenize calls visit with each term of text, in order. A compound follows its
// parts, spelled so that maxConns, max_conns and MAX-CONNS are one term.
func tokenize(text string, visit func(term string, kind tokenKind)) {
	text = blankSigns(Fold(text))
	inRun := func(r rune) bool { return inWord(r) || strings.ContainsRune("/\\._-'", r) }
	for rest := text; ; {
		if rest = strings.TrimLeftFunc(rest, outOfWord); rest == "" {
			return
		}
		if n := plainWord(rest); n > 0 {
			tokenizer{visit, place{text[:len(text)-len(rest)], rest[:n], rest[n:]}}.emit(rest[:n], word)
			rest = rest[n:]
			continue
		}
		first, _ := utf8.DecodeRuneInString(rest)
		pairs := unspaced(first)
		end := strings.IndexFunc(rest, func(r rune) bool { return !inRun(r) || unspaced(r) != pairs })
		if end < 0 {
			end = len(rest)
		}
		run := strings.TrimRightFunc(rest[:end], outOfWord)
		t := tokenizer{visit, place{text[:len(text)-len(rest)], run, rest[len(run):]}}
		if rest = rest[end:]; pairs {
			t.pairs([]rune(run))
		} else {
			t.spaced(run)
		}
	}
}

// plainWord returns the length of the word that text begins with, if that has nothing to
// take apart, and otherwise 0. Most words are such.
func plainWord(text string) (n int) {
	if 'A' <= text[0] && text[0] <= 'Z' {
		n++
	}
	for n < len(text) && 'a' <= text[n] && text[n] <= 'z' {
		n++
	}
	if n < len(text) && text[n] != ' ' && text[n] != '\n' && text[n] != ',' {
		return 0
	}
	return n
}

// A tokenizer reads one run of a text.
type tokenizer struct {
	visit func(term string, kind tokenKind)
	place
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

// humps splits camelCase, HTTPServer, 250ms and C++17, but not URLs or k8s.
func (t tokenizer) humps(s string, kind tokenKind) {
	start, previous := 0, rune(0)
	for i, r := range s {
		cut := unicode.IsUpper(r) && unicode.IsLower(previous) || isSign(previous) && !isSign(r)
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
		if kind = t.kindOf(s, kind); kind != stop {
			w.stem = nameTerm(w.stem)
		}
	}
	t.visit(w.stem, kind)
	if bare := strings.TrimRightFunc(s, isSign); len(bare) < len(s) && len(bare) > 1 && !lookUp(bare).stop {
		t.visit(lookUp(bare).stem, doubtful)
	}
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

// inWord is for a text that has been through blankSigns.
func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || isSign(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func outOfWord(r rune) bool { return !inWord(r) }

// unaccented spells out the letters that Unicode does not take apart.
var unaccented = strings.NewReplacer("’", "'", "♯", "#", "ß", "ss", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D",
	"æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE", "ı", "i", "ς", "σ")

// Fold removes accents, ligatures and full-width forms.
func Fold(text string) string {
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
