package acm

import (
	"path"
	"strings"

	"github.com/engram9/engram9/internal/text/evidence"
)

// A Change is a step in the history of a scope's trail, or of one of its sessions.
type Change struct {
	Scope         string
	Name          string // of the file, within Folder
	By            string // such as "commit 1a2b3c4"
	Before, After []byte // nil where there is no such file
	Merge         bool   // the other side's lines may come between
	Mandated      bool   // the scope had a mandate by then
}

// Check finds whether a change did anything but add to its file.
func (c Change) Check() (findings []Finding) {
	file, rule := path.Join(c.Scope, Folder, c.Name), "rewritten-trail"
	const hint = "review the change; to accept it, check only what comes after it, with --since"
	if c.Name != TrailFile {
		rule, c.Before = "rewritten-evidence", c.Before[:evidence.Verify(c.Before).Size] // a torn line may go
	}
	before, after := loosely(c.Before), loosely(c.After)
	if !c.Mandated && before == "" && (len(readTrail(after)) > 0 || c.Name != TrailFile) {
		findings = append(findings, Finding{"late-mandate", Error, file, 0, c.By + " records work, and the scope had no mandate then", hint})
	}
	line := firstLost(before, after, c.Merge)
	if line > 0 && c.Name == TrailFile {
		purged := make(map[string]bool)
		for _, p := range readTrail(after) {
			purged[p.ID] = p.ID != "" && strings.TrimSpace(after[p.bodyStart:p.bodyEnd]) == purgedText
		}
		if firstLost(blank(before, purged), after, c.Merge) == 0 {
			return append(findings, Finding{"purged-entry", Warning, file, line, c.By + " took out the text of an entry",
				`a purge does that, and "engram9 events" shows who made it`})
		}
	}
	switch {
	case line > 0 && c.After == nil:
		findings = append(findings, Finding{rule, Error, file, 0, c.By + " removed the file", hint})
	case line > 0:
		findings = append(findings, Finding{rule, Error, file, line, c.By + " changed or removed what was recorded here", hint})
	}
	return findings
}

// firstLost returns the number of the first line of before that after does not have in
// its place, or 0. Blank lines and the space that ends a line are an editor's to change.
func firstLost(before, after string, gaps bool) int {
	rest, number := after, 0
	for line := range strings.Lines(before) {
		number++
		for want := strings.TrimRight(line, " \t\n"); want != ""; {
			if rest == "" {
				return number
			}
			var got string
			got, rest, _ = strings.Cut(rest, "\n")
			if got = strings.TrimRight(got, " \t"); got == want {
				break
			} else if got != "" && !gaps {
				return number
			}
		}
	}
	return 0
}
