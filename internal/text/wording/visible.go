package wording

import (
	"fmt"
	"strings"
	"unicode"
)

// Visible spells out the characters that an agent would read and a person would not see.
func Visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n':
			b.WriteByte(' ')
		case r == '\u200c' || r == '\u200d' || r == '\ufe0f': // scripts and emoji need these
			b.WriteRune(r)
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector):
			fmt.Fprintf(&b, "<%U>", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
