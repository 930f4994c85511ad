package distill

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/prose"
	"github.com/engram9/engram9/internal/text/search"
)

// MaxShort is the most bytes that [Short] returns.
const MaxShort = 1000

var (
	headingMark = compile(`^#{1,6} +`)
	outputLine  = compile(`^(?:at \S+ ?\(.*:\d+|\S+@\S+ .*[$%#] |(?:-{3,}|={3,}|_{3,})|[✓✗✔✘×] |\((?:pass|fail)\) |File ".*", line \d|goroutine \d|(?:import|export|from|func|def|const|let|var|class|return) .*[(=:"'].*[):"',]$)`)
)

// Short returns the prose of a message for a digest: without code, tables, a program's
// output or pasted text. Of a long one it keeps the sentences at both ends.
func Short(m transcript.Message) string {
	var lines []string
	size := 0
	for _, line := range ownLines(strings.Split(clean(m.Text), "\n"), m.Role == transcript.User) {
		line = strings.TrimSpace(line)
		if m.Role != transcript.User {
			line = headingMark().ReplaceAllString(line, "")
		}
		if bare := line[len(bullet().FindString(line)):]; !isMachine(bare) && !outputLine.MatchString(bare) {
			lines, size = append(lines, line), size+len(line)
		}
	}
	if m.Role == transcript.User && size > maxTyped && len(lines) > 2 { // nobody types so much
		lines = []string{lines[0], lines[len(lines)-1]}
	}
	text := strings.Join(lines, "\n")
	if len(text) <= MaxShort {
		return text
	}
	var pieces []string
	for line := range strings.Lines(text) {
		pieces = slices.AppendSeq(pieces, prose.Sentences(line, prose.Typed))
	}
	const gap = " … "
	room, from, to := MaxShort-len(gap), 0, len(pieces)
	for ; len(pieces[from]) <= room-MaxShort/2; from++ {
		room -= len(pieces[from])
	}
	for ; to > from && len(pieces[to-1]) <= room; to-- {
		room -= len(pieces[to-1])
	}
	for ; from < to && len(pieces[from]) <= room; from++ {
		room -= len(pieces[from])
	}
	head := strings.Join(pieces[:from], "")
	if from == 0 && to == len(pieces) { // it has no stops
		head = text[:max(0, strings.LastIndexByte(text[:room], ' '))]
		if head == "" && !strings.ContainsFunc(text[:room], func(r rune) bool { return r < 0x80 }) {
			head = strings.ToValidUTF8(text[:room], "") // nor has its script spaces
		}
	}
	return strings.TrimSpace(strings.TrimSpace(head) + gap + strings.TrimSpace(strings.Join(pieces[to:], "")))
}

// minStanding is the fewest telling words that can stand alone.
const minStanding = 3

// Standing returns the sentences of a user's text that say how things should be, and that
// need nothing around them. Any one of them may still be meant for its task alone.
func Standing(text string) (all []string) {
	for _, s := range sentences(text) {
		text := new(cues).trim(s.text)
		if masked := mask(text); search.Directs(masked) && !strings.ContainsAny(masked, "?…«") && !strings.HasSuffix(masked, ":") &&
			!doubtful(masked) && !trouble.MatchString(masked) && len(search.Terms(text)) >= minStanding {
			all = append(all, polish(text))
		}
	}
	return all
}

// Tentative reports whether a text is a guess, or is meant only for the moment.
func Tentative(text string) bool {
	return unsure.MatchString(mask(text)) || passing.MatchString(mask(text))
}
