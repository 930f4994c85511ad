package briefing

import (
	"strings"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Mandate is a text that governs the agent, under the name of its file.
type Mandate struct{ Path, Text string }

// ID names this text of the mandate among what a session has been given.
func (m Mandate) ID() string { return "mandate_" + naming.Hash(m.Path+"\n"+m.Text, 12) }

const (
	cutShort = "  (cut short; \"engram9 acm begin\" gives all of it)\n"
	noRoom   = "Mandate: no room; \"engram9 acm begin\" gives it\n"
)

// PackUnder is [Pack] with mandates first, the highest at the head. They have half of the
// budget if they need it, and whatever the facts leave of the rest.
func PackUnder(mandates []Mandate, groups []Group, unlisted, budget int) (head string, b Briefing) {
	sections := make([]string, len(mandates))
	for i, m := range mandates {
		// Indented, no line can pose as a fact or a heading.
		sections[i] = "Mandate, from " + inert.Line(m.Path) + ":\n" + indent(m.Text)
	}
	if head = share(sections, budget/2); head == "" {
		head = share(sections, budget)
	}
	b = Pack(groups, unlisted, budget-len(head))
	if more := share(sections, budget-len(b.Text)); len(more) > len(head) {
		head = more
	}
	if head == "" && len(mandates) > 0 {
		return cut(noRoom, budget), Pack(groups, unlisted, 0)
	}
	return head, b
}

// share fits every section into room, or else none. One that is short is given whole,
// and the others divide the rest.
func share(sections []string, room int) string {
	var text strings.Builder
	for i, section := range sections {
		left := room - text.Len()
		own := left
		for _, lower := range sections[i+1:] {
			own -= min(len(lower), left/(len(sections)-i))
		}
		if section = cut(section, own); section == "" {
			return ""
		}
		text.WriteString(section)
	}
	return text.String()
}

// cut returns as much of a section as fits in room, with a note if that is not all of it.
// It returns "" if not even the heading and the note fit.
func cut(section string, room int) string {
	if len(section) <= room {
		return section
	}
	heading := strings.IndexByte(section, '\n') + 1
	if room -= len(cutShort); room < heading {
		return ""
	}
	// Half a line may say the opposite of the whole, so only a very long one is divided.
	if end := strings.LastIndexByte(section[:room], '\n') + 1; room-end < longestSentence {
		return section[:end] + cutShort
	}
	return strings.ToValidUTF8(section[:room-1], "") + "\n" + cutShort
}

func indent(text string) string {
	var indented strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(inert.Line(line), " \t"); line != "" {
			indented.WriteString("  " + line + "\n")
		}
	}
	return indented.String()
}
