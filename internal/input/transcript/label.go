package transcript

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/when"
)

// A label is what may name a speaker at the start of a line of a written chat.
type label struct {
	name        string // in lower case
	capitalised bool
	style       style
	note        string // what stands beside the name, such as a time or a model
	start, end  int    // offsets in the text
}

// A style is a way to write a label: one of these, or a heading's "#" marks.
type style string

const (
	inline style = "Name:"
	dashed style = "Name -"
	prompt style = ">"        // a terminal's marks, which stand for names
	marked style = "**Name**" // on a line of its own
	bare   style = "Name"     // likewise
)

// runsOn reports whether a message starts on its label's line, after a name.
func (s style) runsOn() bool { return s == inline || s == dashed }

const (
	emphasis = `(?:[*_]{1,4}|[\p{So}\x{FE0F}\x{200D}\x{1F3FB}-\x{1F3FF}]+ ?)*`
	bracket  = `(?:\([^()\n]*\)|\[[^\[\]\n]*\])`
	clock    = `\[[^\[\]\n]*\d[^\[\]\n]*\]|\([^()\n]*\d[^()\n]*\)|[\d/.,T -]*\d:\d\d[\d:.Z]*(?: ?[AaPp][Mm])?`
	word     = `[\pL\d]+(?:[-_.'/][\pL\d]+)*`

	maxLabel = 200 // bytes
)

var (
	labelLine = lazy.Regexp(`^(?P<heading>#{1,6} +(?:\d+\. )?)?(?P<open>` + emphasis + `)(?:(?P<before>` + clock + `)[*_]* +(?:- )?)?` + emphasis +
		`(?P<square>\[)?@?(?P<name>(?:\pL{2,4}\. )?` + word + `(?: ` + word + `){0,3}?)(?: said)?\]?` +
		`(?P<after>[*_]* +[-–—·|@] [^\n]*\d:\d\d[\w:.+ -]*?|(?:[*_ ]*(?:- \w+ )?` + bracket + `)*)[*_ \p{So}\x{FE0F}]*` +
		`(?:(?P<colon>:[*_]*(?:\s+|$)|：[*_]*)|$|(?P<dash>(?:[-–—→]|--|[-=]?>+)\s+))`)
	// A bullet is an assistant's mark only where a prompt comes before it.
	terminalText = lazy.Regexp(`(?m)^ ?[⏺✦]|^[>❯›][ \x{A0}](?s:.*)^● |^[❯›][ \x{A0}](?s:.*)^• |\A\s*> .*\n\s*• `)
	terminalMark = lazy.Regexp(`^(?:(?P<user>(?:│ +| ?)[>❯›])|(?P<assistant> ?[⏺✦]|[●•])|(?P<tool>\s*(?:[⎿└]|[╭╰─]─+[╮╯]?)|[✻✓✔■⚠ℹ]))[\x{FE0E}\x{FE0F}]?(?:[\s\x{A0}]+|$)`)
	fenceOpening = lazy.Regexp("^\\s*(```+|~~~+)[^`]*$|\\s(```+)\\w*$")
)

// labels returns the labels of a text, but for those in fenced code.
func labels(text string) (all []label) {
	fence, at, inTerminal := "", 0, strings.ContainsAny(text, "⏺✦●•") && terminalText().MatchString(text)
	for line := range strings.Lines(text) {
		start := at
		at += len(line)
		if line = strings.TrimRightFunc(line, unicode.IsSpace); fence != "" {
			if strings.HasSuffix(line, fence) && strings.Trim(line, " \t"+fence[:1]) == "" {
				fence = ""
			}
			continue
		}
		l, ok := parseLabel(line, inTerminal)
		if rest := line[l.end:]; strings.Contains(rest, "```") || strings.Contains(rest, "~~~") {
			if m := fenceOpening().FindStringSubmatch(rest); m != nil {
				fence = m[1] + m[2]
			}
		}
		if l.start, l.end = start, start+l.end; ok {
			all = append(all, l)
		}
	}
	return all
}

// parseLabel reads a name, or the sign with which a coding agent's terminal begins a message.
func parseLabel(line string, inTerminal bool) (label, bool) {
	if inTerminal {
		if m := terminalMark().FindStringSubmatch(line); m != nil {
			group := 1 + slices.IndexFunc(m[1:], func(mark string) bool { return mark != "" })
			return label{name: terminalMark().SubexpNames()[group], style: prompt, end: len(m[0])}, true
		}
	}
	m := labelLine().FindStringSubmatch(line[:min(len(line), maxLabel)])
	if m == nil {
		return label{}, false
	}
	part := func(name string) string { return m[labelLine().SubexpIndex(name)] }
	name := part("name")
	l := label{name: strings.ToLower(name), capitalised: isCapitalised(name), note: part("before") + part("after"), end: len(m[0])}
	switch heading, _, _ := strings.Cut(part("heading"), " "); {
	case part("dash") != "":
		l.style = dashed
		return l, heading == "" && isName(name)
	case heading != "":
		l.style = style(heading)
	case part("colon") != "":
		l.style = inline
	case part("open")+part("square")+l.note != "":
		l.style = marked
	default:
		l.style = bare
	}
	return l, isName(name)
}

// isName tells "bob", "Jan van Dijk" and "Code assistant" from "Two things" and "10".
func isName(s string) bool {
	space := strings.LastIndexByte(s, ' ')
	if last := s[space+1:]; space >= 0 && !(isCapitalised(s) && isCapitalised(last)) && !among(last, "assistant bot") {
		return false
	}
	return strings.ContainsFunc(s, unicode.IsLetter)
}

// isCapitalised is also true of a script that has no letter case.
func isCapitalised(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return !unicode.IsLower(first)
}

// time returns the date beside the name, or zero.
func (l label) time() time.Time {
	t, _ := when.Parse(strings.Trim(l.note, "()[]*_ -–—·|@"))
	return t
}

// remarks are words that people put before a colon, or in a heading, within one message.
const remarks = `note notes nb ps p.s fyi btw todo fixme important warning caution attention error exception fatal panic traceback
	info debug hint tip reminder remember rule rules convention conventions constraint constraints preference preferences policy
	decision decisions correction lesson requirement requirements context background goal task problem issue bug fix solution
	example examples e.g eg output input result results expected actual log logs summary tldr update edit also actually again
	anyway however otherwise first second third finally next then step steps option reason why question prompt q status details
	title subject date time created updated exported link url file path source version command code usage ok okay yes no please thanks`

// isRemark reports a label such as "Note", "Step 2" or "TypeError", which names nobody.
func (l label) isRemark() bool {
	first, _, _ := strings.Cut(l.name, " ")
	last := l.name[strings.LastIndexByte(l.name, ' ')+1:]
	return l.name == "q" || len(first) > 1 && among(first, remarks) || len(last) > 1 && among(last, remarks) ||
		strings.HasSuffix(last, "error") || strings.HasSuffix(last, "exception") || strings.HasSuffix(last, "warning")
}
