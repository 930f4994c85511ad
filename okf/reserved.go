package okf

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
)

// An Index lists what one folder of a bundle holds. Its texts are plain, not
// Markdown.
type Index struct {
	Root   bool // the bundle's own index, which declares the version
	Title  string
	Intro  string
	Groups []Group
}

// A Group is a list of entries, under a heading if it has one.
type Group struct {
	Heading string
	Entries []Entry
}

// An Entry leads to a concept, or to another index.
type Entry struct {
	Path        string // relative to the index
	Title       string
	Description string
}

// Bytes returns the text of an index.md. Empty groups are left out.
func (x Index) Bytes() []byte {
	var b bytes.Buffer
	if x.Root {
		b.WriteString("---\nokf_version: " + quote(Version) + "\n---\n\n")
	}
	b.WriteString("# " + markdown.Inline(x.Title) + "\n")
	if x.Intro != "" {
		b.WriteString("\n" + markdown.Inline(x.Intro) + "\n")
	}
	for _, g := range x.Groups {
		if len(g.Entries) == 0 {
			continue
		}
		if g.Heading != "" {
			b.WriteString("\n## " + markdown.Inline(g.Heading) + "\n")
		}
		b.WriteByte('\n')
		for _, e := range g.Entries {
			b.WriteString("- [" + markdown.Inline(e.Title) + "](" + markdown.Destination(e.Path) + ")")
			if e.Description != "" {
				b.WriteString(" - " + markdown.Inline(e.Description))
			}
			b.WriteByte('\n')
		}
	}
	return b.Bytes()
}

// A Log is a bundle's history of changes: the lines under each day, as YYYY-MM-DD.
type Log map[string][]string

// Add notes that something, such as "Update", happened to a concept.
func (l Log) Add(at time.Time, what string, concept Entry) {
	day := at.UTC().Format(time.DateOnly)
	l[day] = append(l[day], "- **"+what+"**: ["+markdown.Inline(concept.Title)+"]("+markdown.Destination(concept.Path)+")")
}

// Include adds the entries of an existing log.md.
func (l Log) Include(text []byte) {
	page, _ := frontmatter.Parse(text)
	day := ""
	for line := range strings.Lines(string(text[page.Body:])) {
		line = strings.TrimRight(line, " \t\r\n")
		heading, isDay := strings.CutPrefix(line, "## ")
		heading = strings.TrimPrefix(heading, "[")
		if _, err := time.Parse(time.DateOnly, heading[:min(len(heading), len(time.DateOnly))]); isDay && err == nil {
			day, line = heading[:len(time.DateOnly)], strings.TrimLeft(heading[len(time.DateOnly):], "] ")
		}
		if day != "" && line != "" {
			l[day] = append(l[day], line)
		}
	}
}

// Bytes returns the text of a log.md, latest day first.
func (l Log) Bytes() []byte {
	var b bytes.Buffer
	b.WriteString("# Log\n")
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(l))) {
		b.WriteString("\n## " + day + "\n\n" + strings.Join(l[day], "\n") + "\n")
	}
	return b.Bytes()
}
