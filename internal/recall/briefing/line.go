package briefing

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/prose"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Line is a fact as a briefing shows it.
type Line struct {
	ID, Text string
	Title    string   // goes before Text, even if that is cut; it may end in a line break
	Notes    []string // where it is from, and what to know before relying on it
	Keywords []string // choose the sentences to keep; with none, the first are

	Early bool // it is given room before the lines that are not
	Best  bool // if it does not fit, it is cut rather than left out
}

// An entry is a line that is ready to be shown.
type entry struct {
	Line
	group *Group
	whole string

	sentences []string // of Text, once it has been cut
	found     [][]int  // the keywords that each has
}

func newEntry(l Line, g *Group) *entry {
	l.Title, l.Text = quote(l.Title), strings.TrimSpace(quote(l.Text))
	if l.Title != "" && !strings.HasSuffix(l.Title, "\n") {
		l.Title += " "
	}
	e := &entry{Line: l, group: g}
	e.whole = e.render(l.Text, l.Notes)
	return e
}

var (
	ourHeading = lazy.Regexp(`(?m)^(\s*(?:` + headings + `|Mandate, from .*)):$`)
	lineBreak  = lazy.Regexp(`\n+`)
	// blockStart is a line break before which a sentence ends, with or without a stop.
	blockStart = lazy.Regexp(`\n(?:\n+|[ \t]*(?:[-*+] |\d+[.)] |\||\\#))`)
)

// quote returns a text as a line has it, apart from the indent.
func quote(text string) string { return ourHeading().ReplaceAllString(inert.Text(text), `$1\:`) }

// render indents further lines, so that all that begins a line of a briefing is our own.
func (e *entry) render(text string, notes []string) string {
	// A tag may be made of two parts, or lose its opening in a cut.
	text = inert.Tags(strings.TrimSpace(e.Title + text))
	if len(notes) > 0 {
		if markdown.FenceOf(text[strings.LastIndexByte(text, '\n')+1:]) != "" {
			text += "\n"
		} else {
			text += " "
		}
		text += "(" + inert.Line(strings.Join(notes, "; ")) + ")"
	}
	return "- [" + inert.Line(naming.Brief(e.ID)) + "] " + lineBreak().ReplaceAllString(text, "\n  ") + "\n"
}

// within returns the line whole if that takes at most limit bytes, and otherwise with
// the sentences that fit and say most. It keeps one, whatever the limit.
func (e *entry) within(limit int) string {
	if len(e.whole) <= limit || e.Text == "" {
		return e.whole
	}
	notes := append(slices.Clip(e.Notes), "in full: "+wording.Command("show", naming.Brief(e.ID)))
	from, to := e.bestRun(limit - len(e.render("… x …", notes)))
	for ; ; to-- {
		text := strings.TrimSpace(strings.Join(e.sentences[from:to], ""))
		if from > 0 {
			text = "… " + text
		}
		if to < len(e.sentences) {
			text += " …"
		}
		if line := e.render(text, notes); len(line) >= len(e.whole) && to == from+1 {
			return e.whole
		} else if len(line) <= limit || to == from+1 {
			return line
		}
	}
}

// bestRun returns the first run of sentences, of at most size bytes, that has most keywords.
func (e *entry) bestRun(size int) (from, to int) {
	if e.sentences == nil {
		e.sentences = sentences(e.Text)
		e.found = make([][]int, len(e.sentences))
		for i, s := range e.sentences {
			for k := range e.Keywords {
				if search.Matches(s, e.Keywords[k:k+1]) > 0 {
					e.found[i] = append(e.found[i], k)
				}
			}
		}
	}
	length := func(i int) int { return len(e.sentences[i]) + 2*strings.Count(e.sentences[i], "\n") }
	counts, most, end := make(map[int]int), -1, 0
	for start := range e.sentences {
		for ; end < len(e.sentences) && (end == start || length(end) <= size); end++ {
			size -= length(end)
			for _, k := range e.found[end] {
				counts[k]++
			}
		}
		// What follows a match explains it, so a run begins with one.
		if len(counts) > most && (start == 0 || len(e.found[start]) > 0) {
			from, to, most = start, end, len(counts)
		}
		size += length(start)
		for _, k := range e.found[start] {
			if counts[k]--; counts[k] == 0 {
				delete(counts, k)
			}
		}
	}
	return from, to
}

// longestSentence is in bytes. Anything longer is code or data, and may be cut at a line or a word.
const longestSentence = 600

// sentences cuts text after each sentence, paragraph and list item. The pieces add up to text.
func sentences(text string) (all []string) {
	start := 0
	for _, end := range append(blockStart().FindAllStringIndex(text, -1), []int{len(text)}) {
		for s := range prose.Sentences(text[start:end[0]], endsSentence) {
			for len(s) > longestSentence {
				at := strings.LastIndexByte(s[:longestSentence], '\n')
				if at <= 0 {
					at = strings.LastIndexByte(s[:longestSentence], ' ')
				}
				if at <= 0 {
					at = len(strings.ToValidUTF8(s[:longestSentence], ""))
				}
				all, s = append(all, s[:at]), s[at:]
			}
			all = append(all, s)
		}
		start = end[0]
	}
	return all
}

// endsSentence is the rule for edited prose, whose lines may be wrapped.
func endsSentence(head, stop, rest string) bool {
	if strings.HasPrefix(rest, "\n") {
		rest = " " + rest[1:min(len(rest), 8)]
	}
	return prose.Written(strings.TrimSpace(head[max(0, len(head)-40):]), stop, rest)
}
