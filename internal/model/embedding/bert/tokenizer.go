package bert

import (
	"bytes"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The Go ports of Hugging Face's tokenizers build their tables from JSON at every start, which
// takes longer than a whole recall. This one searches the packed arrays where they lie.
type tokenizer struct {
	tokenizerSettings
	vocabulary   vocabulary
	replacements charMap // Unigram's
}

type tokenizerSettings struct {
	Unigram              bool // as SentencePiece has it; else WordPiece
	Lower, StripAccents  bool
	SplitHan             bool
	First, Last, Unknown int32
	UnknownScore         float32
	Literals             []literal

	Pieces, PieceBytes, TrieUnits, ReplacementBytes int // the lengths of the packed arrays
}

// A literal is a token that is found in the text as it was typed, such as [SEP].
type literal struct {
	ID      int32  `json:"id"`
	Content string `json:"content"`
}

// maxBytesPerToken bounds how much of a long text is read for the tokens that fit.
const maxBytesPerToken = 256

// tokens returns at most limit ids, of which the first and last only mark the ends.
func (t *tokenizer) tokens(text string, limit int) []int32 {
	ids := []int32{t.First}
	text = strings.ToValidUTF8(text[:min(len(text), limit*maxBytesPerToken)], "")
	for text != "" && len(ids) < limit {
		end, found := len(text), literal{}
		for _, l := range t.Literals {
			if i := strings.Index(text, l.Content); i >= 0 && (i < end || i == end && len(l.Content) > len(found.Content)) {
				end, found = i, l
			}
		}
		spaceOut, split := t.spaceOutWords, t.wordPieces
		if t.Unigram {
			spaceOut, split = t.replacements.apply, t.likeliestPieces
		}
		plain := text[:end]
		if t.Lower {
			plain = strings.ToLower(plain)
		}
		for word := range strings.FieldsSeq(spaceOut(plain)) {
			if ids = append(ids, split(word)...); len(ids) >= limit {
				break
			}
		}
		if text = text[end+len(found.Content):]; found.Content != "" {
			ids = append(ids, found.ID)
		}
	}
	return append(ids[:min(len(ids), limit-1)], t.Last)
}

// spaceOutWords cleans a text as BERT does, and puts spaces around what is a word by itself.
func (t *tokenizer) spaceOutWords(text string) string {
	if t.StripAccents {
		text = norm.NFD.String(text)
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			b.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) || t.StripAccents && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || t.SplitHan && unicode.Is(unicode.Han, r) && r >= '㐀':
			b.WriteString(" " + string(r) + " ")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// WordPiece's constants, which [Pack] insists on.
const (
	continuation = "##"
	longestWord  = 100
)

// wordPieces takes the longest piece each time. A word that cannot be spelled so is unknown.
func (t *tokenizer) wordPieces(word string) (ids []int32) {
	if utf8.RuneCountInString(word) > longestWord {
		return []int32{t.Unknown}
	}
	for mark := ""; word != ""; mark = continuation {
		found := t.vocabulary.prefixes(mark + word)
		if len(found) == 0 || int(found[len(found)-1].Size) <= len(mark) {
			return []int32{t.Unknown}
		}
		longest := found[len(found)-1]
		ids, word = append(ids, longest.ID), word[int(longest.Size)-len(mark):]
	}
	return ids
}

// wordStart is what SentencePiece writes for the space before a word.
const wordStart = "▁"

// likeliestPieces returns the pieces that spell a word with the highest sum of scores.
func (t *tokenizer) likeliestPieces(word string) (ids []int32) {
	word = wordStart + strings.TrimPrefix(word, wordStart)
	type path struct {
		score float64
		last  piece
	}
	best := slices.Repeat([]path{{score: math.Inf(-1)}}, len(word)+1) // to each offset
	best[0].score = 0
	for at, r := range word {
		found, size := t.vocabulary.prefixes(word[at:]), uint32(utf8.RuneLen(r))
		if len(found) == 0 || found[0].Size != size {
			found = append(found, piece{ID: t.Unknown, Size: size, Score: t.UnknownScore})
		}
		for _, p := range found {
			if score, end := best[at].score+float64(p.Score), &best[at+int(p.Size)]; score > end.score {
				*end = path{score, p}
			}
		}
	}
	for at := len(word); at > 0; at -= int(best[at].last.Size) {
		ids = append(ids, best[at].last.ID)
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int32) bool { return a == t.Unknown && b == t.Unknown })
}

// A vocabulary is pieces in the order of their spellings, which are in text.
type vocabulary struct {
	pieces []piece
	text   []byte
}

type piece struct {
	Start, Size uint32
	ID          int32
	Score       float32
}

// prefixes returns the pieces that s begins with, shortest first.
func (v vocabulary) prefixes(s string) (found []piece) {
	left := v.pieces // those that begin with s[:i], and go on
	for i := 0; i < len(s) && len(left) > 0; i++ {
		left = left[sort.Search(len(left), func(j int) bool { return v.text[int(left[j].Start)+i] >= s[i] }):]
		left = left[:sort.Search(len(left), func(j int) bool { return v.text[int(left[j].Start)+i] > s[i] })]
		for len(left) > 0 && int(left[0].Size) == i+1 {
			found, left = append(found, left[0]), left[1:]
		}
	}
	return found
}

// A charMap is SentencePiece's table for normalising text: a double-array trie whose
// leaves point at replacements, each of which ends in a zero.
type charMap struct {
	trie         []uint32
	replacements []byte
}

// apply looks up a short letter together with its marks, and failing that each rune, as the reference does.
func (m charMap) apply(text string) string {
	const shortLetter = 5 // bytes
	var out []byte
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		letter := text[:len(text)-len(strings.TrimLeftFunc(text[size:], unicode.IsMark))]
		text = text[len(letter):]
		if to, ok := m.lookUp(letter); ok && len(letter) <= shortLetter {
			out = append(out, to...)
			continue
		}
		for _, r := range letter {
			to, ok := m.lookUp(string(r))
			if out = append(out, to...); !ok {
				out = utf8.AppendRune(out, r)
			}
		}
	}
	return strings.ToValidUTF8(string(out), "")
}

// lookUp returns the replacement for the shortest start of s that has one.
func (m charMap) lookUp(s string) ([]byte, bool) {
	const hasLeaf, isLeaf = 1 << 8, 1 << 31
	unit := func(at uint32) uint32 {
		if int64(at) < int64(len(m.trie)) {
			return m.trie[at]
		}
		return isLeaf
	}
	children := func(at uint32) uint32 { return at ^ unit(at)>>10<<(unit(at)&(1<<9)>>6) }
	for i, at := 0, uint32(0); i < len(s) && s[i] != 0; i++ {
		if at = children(at) ^ uint32(s[i]); unit(at)&(isLeaf|0xff) != uint32(s[i]) {
			break
		}
		if unit(at)&hasLeaf != 0 {
			start := min(int(unit(children(at))&^isLeaf), len(m.replacements))
			to, _, _ := bytes.Cut(m.replacements[start:], []byte{0})
			return to, true
		}
	}
	return nil, false
}
