package shell

import (
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

var patchHeader = lazy.Regexp(`^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$`)

// Patch returns the files that a patch in apply_patch's format changes, and the lines that it adds.
func Patch(patch string) (files []string, added string) {
	var lines strings.Builder
	for line := range strings.Lines(patch) {
		if text, ok := strings.CutPrefix(line, "+"); ok {
			lines.WriteString(text)
		} else if m := patchHeader().FindStringSubmatch(line); m != nil {
			files = append(files, m[1])
		}
	}
	return files, lines.String()
}
