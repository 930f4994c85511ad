package migrate

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/frontmatter"
)

// A header is the run of comments in which the earlier engram9 kept a page's
// metadata.
type header struct {
	comments []comment
	end      int // past the blank lines that follow
}

// A comment is a line that reads <!-- key: value -->.
type comment struct {
	span
	key, value string
}

func (d *document) header() header {
	h := header{end: d.front.Body}
	for line := range strings.Lines(d.body()) {
		if text := strings.TrimSpace(line); text != "" {
			c, ok := parseComment(text)
			if !ok {
				break
			}
			c.span = span{h.end, h.end + len(line)}
			h.comments = append(h.comments, c)
		}
		h.end += len(line)
	}
	return h
}

func parseComment(line string) (comment, bool) {
	text, opened := strings.CutPrefix(line, "<!--")
	text, rest, closed := strings.Cut(text, "-->")
	key, value, paired := strings.Cut(text, ":")
	c := comment{key: strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_"), value: strings.TrimSpace(value)}
	return c, opened && closed && paired && rest == "" && c.field() != ""
}

// field returns the frontmatter key that takes the comment's value.
func (c comment) field() string {
	switch c.key {
	case "compiled_from":
		return "source_events"
	case "last_compiled":
		return "timestamp"
	case "source_events", "timestamp", "memory_type", "trust_tier", "confidence", "type", "title", "description":
		return c.key
	}
	return ""
}

// isLegacy reports whether the header has a key that no other tool writes.
func (h header) isLegacy() bool {
	return slices.ContainsFunc(h.comments, func(c comment) bool {
		return slices.Contains([]string{"compiled_from", "last_compiled", "source_events", "memory_type", "trust_tier"}, c.key)
	})
}

// hoistFrontmatter moves frontmatter above the blank lines or header comments that
// hide it. The earlier engram9 put its header on top of whatever was there.
func (d *document) hoistFrontmatter() {
	end := d.header().end
	if d.front.Root != nil || end == d.top() || !strings.HasPrefix(d.text[end:], "---") {
		return
	}
	hidden, err := frontmatter.Parse([]byte(d.text[end:]))
	if err != nil || hidden.Root == nil || len(hidden.Root.Content) == 0 {
		return // a rule, then
	}
	block, rest := d.text[end:end+hidden.Body], d.text[end+hidden.Body:]
	if !strings.HasSuffix(block, "\n") {
		block += d.eol
	}
	d.fail(d.load(d.text[:d.top()] + block + d.text[d.top():end] + rest))
}
