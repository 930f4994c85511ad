package connect

import (
	_ "embed"
	"errors"
	"strings"

	"github.com/engram9/engram9/internal/wiki/naming"
)

var (
	//go:embed skill.md
	skill string
	//go:embed skill_execution.md
	executionSkill string
	//go:embed notes.md
	notes string
)

const (
	skillPurpose = "description: Use this project's memory. Recall before a task, record decisions and corrections, and report the outcome.\n"
	skillHeader  = "name: engram9\n" + skillPurpose
	notesStart   = "<!-- engram9 -->"
)

var errTheirs = errors.New("it has been edited")

// A stamp ends a text with its digest. So any release knows an unedited text, whichever wrote it.
type stamp struct{ start, end string }

var (
	pageStamp   = stamp{"\n<!-- From engram9 connect, which leaves this file alone once it is edited: ", " -->\n"}
	notesStamp  = stamp{"\n<!-- end of engram9 ", " -->\n"}
	scriptStamp = stamp{"\n// From engram9 connect, which leaves this file alone once it is edited: ", "\n"}
)

func (s stamp) on(text string) string { return text + s.start + naming.Hash(text, 8) + s.end }

func (s stamp) intact(text string) bool {
	body, _, _ := strings.Cut(text, s.start)
	return text == s.on(body)
}

// skillFile teaches some sets of tools. With none named, it keeps to those that it teaches now.
func skillFile(path, header, tools string) file {
	teaches := func(c content, set, text string) bool {
		heading, _, _ := strings.Cut(unixLines(text), "\n")
		return strings.Contains(tools, set) || tools == "" && strings.Contains(c.text, heading)
	}
	return file{path: path, holds: "skill", change: func(c content, add bool) (content, error) {
		text := skill
		if teaches(c, "execution", executionSkill) {
			if text = executionSkill; teaches(c, "memory", skill) {
				text = skill + "\n" + executionSkill
			}
		}
		return wholeFile("---\n"+header+"---\n\n"+text, pageStamp)(c, add)
	}}
}

// wholeFile is a file that holds nothing but our text.
func wholeFile(ours string, s stamp) change {
	return func(c content, add bool) (next content, _ error) {
		if add {
			next = content{s.on(unixLines(ours)), true}
		}
		switch text := unixLines(c.text); {
		case c.exists && !s.intact(text):
			return c, errTheirs
		case text == next.text:
			return c, nil
		}
		return next, nil
	}
}

// notesFile is a file of instructions that an agent always reads, with a few lines of ours at its end.
func notesFile(path string, create bool) file {
	return file{path: path, holds: "instructions", shared: true, optional: true, change: func(c content, add bool) (content, error) {
		ours := notesStamp.on(notesStart + "\n" + unixLines(notes))
		from := strings.Index(c.text, notesStart)
		if from < 0 {
			if !add || !create && !c.exists || path != "AGENTS.md" && importsAgents(c.text) {
				return c, nil
			}
			return appended(c, ours), nil
		}
		to := len(c.text)
		if i := strings.Index(c.text[from:], notesStamp.start); i >= 0 {
			i += from + len(notesStamp.start)
			to = i + len(strings.SplitAfterN(c.text[i:], "\n", 2)[0])
		}
		switch found := strings.TrimSuffix(unixLines(c.text[from:to]), "\n") + "\n"; {
		case !notesStamp.intact(found):
			return c, errTheirs
		case !add:
			return withoutLines(c, from, to), nil
		case found == ours:
			return c, nil
		}
		return content{c.text[:from] + strings.ReplaceAll(ours, "\n", newline(c.text)) + c.text[to:], true}, nil
	}}
}

func importsAgents(text string) bool {
	return strings.Contains(text, "@AGENTS.md") || strings.Contains(text, "@./AGENTS.md")
}

// appended puts lines at the end of a file, after a line end unless the file is of our making.
func appended(c content, lines string) content {
	if !c.exists {
		return content{lines, true}
	}
	return content{c.text + strings.ReplaceAll("\n"+lines, "\n", newline(c.text)), true}
}

// withoutLines undoes [appended], for lines that are now at c.text[from:to].
func withoutLines(c content, from, to int) content {
	before, after := strings.TrimSuffix(c.text[:from], newline(c.text[from:])), c.text[to:]
	if before != "" && after != "" && !strings.HasSuffix(before, "\n") {
		before += newline(c.text)
	}
	return content{before + after, from > 0 || after != ""}
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
