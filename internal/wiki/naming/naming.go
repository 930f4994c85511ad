// Package naming decides when two subjects, keys, texts or ids are the same,
// and which file a subject's page is. All of it is part of the stored format.
package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Key returns the form in which keys are compared: "Max_Conns" and "max conns"
// are one key.
func Key(key string) string {
	return strings.Join(strings.FieldsFunc(fold(key), func(r rune) bool {
		return r == '_' || r == '-' || unicode.IsSpace(r)
	}), " ")
}

// Gist returns the form in which texts are compared. Spacing and a final full
// stop do not matter. Letter case does, as it may in a value.
func Gist(text string) string {
	if !tidy(text) {
		text = strings.Join(strings.Fields(norm.NFC.String(text)), " ")
	}
	return strings.TrimSuffix(text, ".")
}

// tidy reports whether text is printable ASCII with single spaces between words.
func tidy(text string) bool {
	before := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c >= utf8.RuneSelf || c == ' ' && before == ' ' {
			return false
		}
		before = c
	}
	return before != ' '
}

// Clash returns the name of an event whose id another text also uses.
func Clash(id, text string) string { return id + "~" + Hash(text, clashDigits) }

// BareID undoes Clash.
func BareID(name string) string {
	if i := len(name) - clashDigits - 1; i > 0 && name[i] == '~' {
		return BareID(name[:i])
	}
	return name
}

const clashDigits = 8

// Hash returns the first digits of the SHA-256 of s, in hex.
func Hash(s string, digits int) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])[:digits]
}

func fold(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			// Folding alone swaps the two cases of Cherokee rather than joining them.
			return norm.NFC.String(strings.ToLower(cases.Fold().String(norm.NFD.String(s))))
		}
	}
	return strings.ToLower(s)
}
