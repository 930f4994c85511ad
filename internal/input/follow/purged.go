package follow

import (
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/prose"
)

// purged knows the texts that were purged from memory, which the repository may still hold.
type purged struct{ *compiler.Tombstones }

var lineMarks = lazy.Regexp(`^\s*(?:(?:[-*+>]|\d+[.)]|#+)\s+)*`)

// censor takes out of e each paragraph, line and sentence that was purged. It reports
// whether anything is left.
func (p purged) censor(e *event.Event) bool {
	if p.Empty() {
		return true
	}
	if p.hides(e.Content, e.Origin) {
		return false
	}
	const mark = "«purged»"
	cut := func(text string) {
		if text = strings.TrimSpace(lineMarks().ReplaceAllString(text, "")); compiler.Distinctive(text) && p.hides(text, e.Origin) {
			e.Content = strings.ReplaceAll(e.Content, text, mark)
			if e.Section != nil && e.Section.Summary != "" {
				e.Section.Summary = mark
			}
		}
	}
	for paragraph := range strings.SplitSeq(e.Content, "\n\n") {
		cut(paragraph)
		for _, text := range append(strings.Split(paragraph, "\n"), paragraph) {
			cut(text)
			for sentence := range prose.Sentences(text, prose.Written) {
				cut(sentence)
			}
		}
	}
	return strings.TrimSpace(lineMarks().ReplaceAllString(e.Content, "")) != mark
}

func (p purged) hides(text string, origin *event.Origin) bool {
	return p.Hiding(&event.Event{Kind: event.Fact, Content: text, Origin: origin, Timestamp: time.Unix(0, 0)}) != nil
}
