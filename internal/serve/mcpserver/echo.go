package mcpserver

import (
	"context"
	"strings"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/memory"
)

// The parts of a context, as package briefing writes them.
var (
	marker  = lazy.Regexp(`(?m)^[ \t]*(?:[-*] )?\[([^\]\s]{6,})\] `)
	framing = lazy.Regexp(`(?m)^(?:(?:Pinned|Due|Known|Relevant|About this code|From rule files|Imported):|\(?\d+ more\b.*)\s*$`)
	remark  = lazy.Regexp(`^(?: \(.*\))?$`)
)

// echoed returns the facts that a text quotes, if it is nothing but lines of a context.
// They may have been replaced since, and writing them again would undo that.
func (c *call) echoed(ctx context.Context, text string) []memory.Fact {
	text = strings.TrimSpace(framing().ReplaceAllString(text, ""))
	marks := marker().FindAllStringSubmatchIndex(text, -1)
	if len(marks) == 0 || marks[0][0] != 0 {
		return nil
	}
	var facts []memory.Fact
	for i, m := range marks {
		end := len(text)
		if i+1 < len(marks) {
			end = marks[i+1][0]
		}
		b, err := c.store.Get(ctx, text[m[2]:m[3]])
		if err != nil || !quotes(squeezed(text[m[1]:end]), squeezed(inert.Text(b.Text))) {
			return nil
		}
		facts = append(facts, b.Ref)
	}
	return facts
}

// quotes reports whether line is fact, perhaps after a label, cut short or followed by remarks.
func quotes(line, fact string) bool {
	if i := strings.LastIndex(line, fact); i >= 0 {
		return (i == 0 || len(fact) > shortText/4 || strings.HasSuffix(line[:i], ": ")) && remark().MatchString(line[i+len(fact):])
	}
	start, rest, cut := strings.Cut(line, "…")
	return cut && remark().MatchString(rest) && strings.Contains(fact, strings.TrimSpace(start[len(start)/2:]))
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
