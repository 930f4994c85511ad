package migrate

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/text/frontmatter"
)

// A source is an entry of the "sources" list.
type source struct{ id, resource, title string }

func (s source) String() string {
	var pairs []string
	for _, pair := range [][2]string{{"id", s.id}, {"resource", s.resource}, {"title", s.title}} {
		if pair[1] != "" {
			pairs = append(pairs, pair[0]+": "+quote(pair[1]))
		}
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}

func sourceLines(indent int, sources []source) string {
	var lines strings.Builder
	for _, s := range sources {
		lines.WriteString(strings.Repeat(" ", indent) + "- " + s.String() + "\n")
	}
	return lines.String()
}

// sourceIDs returns the ids that the page's sources have.
func (d *document) sourceIDs() map[string]bool {
	ids := map[string]bool{}
	for _, entry := range frontmatter.Items(d.get("sources")) {
		ids[frontmatter.Text(frontmatter.Get(entry, "id"))] = true
	}
	return ids
}

// takesSources reports whether the page's sources can be added to, and gives
// notice if not.
func (d *document) takesSources() bool {
	if _, byLine := d.front.Fields(); !byLine {
		return true // addSources fails, if it has any to add
	}
	f := d.field("sources")
	if f.Key == nil || isBlank(f) || f.Value.Kind == yaml.SequenceNode && f.Value.Anchor == "" {
		return true
	}
	d.notice(f.Start, "make it a list, and run this again", "citations are left as they are, as sources is not a plain list")
	return false
}

// addSources extends the page's sources. If there is no such key, it returns the
// lines for addFields instead.
func (d *document) addSources(sources []source) string {
	if len(sources) == 0 {
		return ""
	}
	switch f := d.field("sources"); {
	case f.Key == nil:
		return "sources:\n" + sourceLines(2, sources)
	case isBlank(f):
		d.fillField(f, "")
		d.insert(d.valueEnd(f), sourceLines(2, sources))
	case f.Value.Style&yaml.FlowStyle != 0:
		for _, s := range sources {
			d.insert(d.front.Offset(f.Value)+len("["), s.String()+", ")
		}
	default:
		d.insert(d.valueEnd(f), sourceLines(f.Value.Column-1, sources))
	}
	return ""
}

// valueEnd returns where a field's lines end, before any comment on the next.
func (d *document) valueEnd(f frontmatter.Field) int {
	end, at := f.Start, f.Start
	for line := range strings.Lines(d.text[f.Start:f.End]) {
		if at += len(line); line[0] != '#' && strings.TrimSpace(line) != "" {
			end = at
		}
	}
	return end
}
