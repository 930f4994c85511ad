package validate

import (
	"errors"
	"path"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/conflict"
	"github.com/engram9/engram9/internal/text/frontmatter"
)

// A page is one Markdown file under examination.
type page struct {
	frontmatter.Page
	verdict
	bundle    *bundle
	path, dir string
	sourceIDs map[string]bool // nil where footnotes are not tied to sources
	redacted  []string        // its lines without their secrets; nil if it has none
}

func (b *bundle) checkPage(name string) verdict {
	data, err := b.read(name)
	if err != nil {
		return verdict{always: []Issue{cannotRead(name, err)}}
	}
	return b.check(name, data).verdict
}

func (b *bundle) check(name string, data []byte) *page {
	p := &page{bundle: b, path: name, dir: path.Dir(name)}
	data, encodingErr := decode(data)
	var err error
	p.Page, err = frontmatter.Parse(data)
	if encodingErr != nil {
		// From 0.3 on, a file with no frontmatter is none of the specification's business.
		bound := b.version < v03 || isReserved(name) || p.Root != nil || err != nil
		if p.addFault(badEncoding.errorIf(bound), encodingErr); data == nil {
			return p
		}
	}
	text := string(data)
	p.checkSecrets(text)                        // first, so that no other message quotes one
	for _, line := range conflict.Lines(text) { // inside code too, as git does
		p.add(conflictMarker, line, "a merge conflict is not resolved; keep the right text and delete the markers")
	}
	switch {
	case errors.Is(err, frontmatter.ErrTooLarge):
		p.addFault(overLimit, err)
		return p
	case err != nil:
		p.addFault(badYAML, err)
	default:
		p.checkHeader()
	}
	if path.Base(name) == logName || p.hasSuspects() {
		p.checkBody()
	}
	return p
}

func isReserved(name string) bool { return path.Base(name) == indexName || path.Base(name) == logName }

func (p *page) add(rule Rule, line int, format string, args ...any) {
	p.always = append(p.always, rule.at(p.path, line, format, args...))
}

func (p *page) addFault(rule Rule, err error) {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		message, _ := redactor.Text(e.Err.Error())
		p.add(rule, max(e.Line, 1), "%s; %s", message, e.Hint)
	}
}

// lineOf allows for the opening delimiter, which YAML does not count.
func lineOf(n *yaml.Node) int { return n.Line + 1 }

// quote prepares a text that was read on a line for a message. On a page that has
// secrets it shows only what redaction left standing.
func (p *page) quote(line int, text string) string {
	const longest = 120
	if len(text) > longest {
		return p.quote(line, strings.ToValidUTF8(text[:longest], "")) + "…"
	}
	if p.redacted != nil && (line > len(p.redacted) || !strings.Contains(p.redacted[line-1], text)) {
		return "«redacted»"
	}
	return strconv.Quote(text)
}

func (p *page) quoteValue(n *yaml.Node) string {
	switch n.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "a mapping"
	}
	return p.quote(lineOf(n), frontmatter.Text(n))
}
