package wording

import (
	"regexp"
	"strings"
)

var shellWord = regexp.MustCompile(`^[\w@%+=:,./-][\w@%+=:,./~-]*$`)

// Command returns an engram9 command line that is safe to paste into a shell.
// words are our own, and argument is anyone's.
func Command(words, argument string) string {
	if strings.HasPrefix(argument, "-") {
		words += " --"
	}
	if !shellWord.MatchString(argument) {
		argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
	}
	return "engram9 " + words + " " + argument
}
