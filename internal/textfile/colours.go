package textfile

import (
	"regexp"
	"strings"
	"sync"
)

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[mK]`) })

// StripColours removes the colour codes that captured terminal output is full of.
func StripColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colourCode().ReplaceAllString(text, "")
}
