package compare

import (
	"fmt"
	"strings"

	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/textdiff"
	"github.com/engram9/engram9/internal/text/wording"
)

const (
	// commentLimit is the most characters that GitHub takes in a comment. It is
	// held to in bytes, which are never fewer.
	commentLimit = 65536
	// reserve leaves room to say what was left out, and for a caller's own marker.
	reserve = 1536
)

// Markdown returns an outline as a pull request comment, passing each line through
// defuse. What does not fit is cut from the end and counted.
//
// All that users wrote stands in code, the one place where GitHub and GitLab fire
// no mention, reference or quick action.
func Markdown(sections []Section, defuse func(string) string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## Memory changes\n\n%s\n", Headline(sections))
	var omitted []string
	for _, s := range sections {
		heading, shown := "\n### "+s.Title+"\n\n", 0
		if s.Title == pagesTitle { // they say all of it again, at length
			heading = "\n<details><summary>" + s.Title + "</summary>\n\n"
		}
		for _, e := range s.Entries {
			if omitted != nil {
				break
			}
			text := heading
			for _, line := range e.markdown() {
				text += defuse(line) + "\n"
			}
			if out.Len()+len(text) > commentLimit-reserve {
				break
			}
			out.WriteString(text)
			heading, shown = "", shown+1
		}
		if s.Title == pagesTitle && shown > 0 {
			out.WriteString("\n</details>\n")
		}
		if n := len(s.Entries) - shown; n > 0 {
			omitted = append(omitted, fmt.Sprintf("%d of %d under %s", n, len(s.Entries), s.Title))
		}
	}
	if omitted != nil {
		fmt.Fprintf(&out, "\n**Left out to fit a comment:** %s. `engram9 diff` in a clone shows them.\n", strings.Join(omitted, ", "))
	}
	return out.String()
}

// entryLines keeps one entry from crowding out all the others.
const entryLines = 30

func (e Entry) markdown() []string {
	lines := []string{strings.TrimSuffix("- **"+markdown.Code(e.Place)+"**: "+e.Label, ": ")}
	for _, l := range e.Lines[:min(len(e.Lines), entryLines)] {
		indent := "  - "
		if l.Aside && len(lines) > 1 {
			indent = "    - "
		}
		lines = append(lines, indent+l.markdown())
	}
	if n := len(e.Lines) - entryLines; n > 0 {
		lines = append(lines, "  - "+More(n))
	}
	diff, more := e.Excerpt()
	if diff == nil {
		return lines
	}
	fence := markdown.FenceFor(strings.Join(diff, "\n"))
	lines = append(lines, "", fence+"diff")
	lines = append(append(lines, diff...), fence, "")
	if more > 0 {
		lines = append(lines, More(more), "")
	}
	return lines
}

// More says that lines were left out.
func More(lines int) string {
	return "… and " + wording.Count(lines, "more line") + ", which --json has"
}

func (l Line) markdown() string {
	parts := []string{l.Lead}
	for _, run := range l.Runs {
		mark := map[textdiff.Mark]string{textdiff.Removed: "~~", textdiff.Added: "**"}[run.Mark]
		parts = append(parts, mark+markdown.Code(run.Text)+mark)
	}
	if l.Alarm != "" {
		parts = append(parts, "**"+l.Alarm+"**")
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
