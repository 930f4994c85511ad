package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// defaultType is the type of a page that says nothing of its own.
const defaultType = "concept"

// maxDescription is in runes.
const maxDescription = 160

// memoryTypeOf returns the one that a page's folder implies.
func memoryTypeOf(file string) string {
	folders := strings.Split(file, "/")
	if i := slices.IndexFunc(folders, naming.IsMemoryFolder); i >= 0 {
		return folders[i]
	}
	return "semantic"
}

func legacyType(file, memoryType string) string {
	switch rooted := "/" + file; {
	case memoryType == "procedural":
		return "procedure"
	case memoryType == "episodic", memoryType == "prospective":
		return "event"
	case strings.Contains(rooted, "/people/"), strings.Contains(rooted, "/person/"):
		return "person"
	}
	return defaultType
}

// firstHeading returns the page's title, if it has a heading for one. Outside the
// earlier engram9's wikis, a lesser heading names only a section.
func (p *page) firstHeading(o *outline) string {
	if len(o.headings) == 0 || o.headings[0].level > 1 && !p.wiki.legacy {
		return ""
	}
	return plain(p.text[o.headings[0].start:o.headings[0].end], nil)
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxDescription {
		return strings.TrimSpace(string(runes[:maxDescription])) + "..."
	}
	return text
}

var bracketPattern = lazy.Regexp(`\[\[[^\[\]]*\]\]|\s*\[[^\[\]]*\]`)

// plain returns text without markup, source tags or footnotes.
func plain(text string, events map[string]bool) string {
	return markdown.Plain(bracketPattern().ReplaceAllStringFunc(text, func(match string) string {
		inner := strings.Trim(strings.TrimSpace(match), "[]")
		switch {
		case strings.HasPrefix(match, "[["):
			target, label, _ := strings.Cut(inner, "|")
			return cmp.Or(label, target)
		case strings.HasPrefix(inner, "^"), parseTag(inner, events) != nil:
			return ""
		}
		return match
	}))
}
