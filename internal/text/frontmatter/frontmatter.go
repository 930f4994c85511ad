// Package frontmatter finds and parses the YAML at the top of a Markdown page. It
// keeps offsets, so that an edit can leave every other byte as its author wrote it.
package frontmatter

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/fault"
)

// Limits, in bytes.
const (
	MaxPage = 16 << 20
	MaxYAML = 1 << 20
)

// Why a page cannot be read. Parse wraps one of these in a [fault.Error] that has
// the line.
var (
	ErrTooLarge     = errors.New("over the limit")
	ErrUnterminated = errors.New("the frontmatter is never closed")
	ErrYAML         = errors.New("the frontmatter is not valid YAML")
	ErrNotMapping   = errors.New("the frontmatter is not a mapping of keys to values")
)

// SearchKeys are the keys, in lower case, whose values a page should be found by.
var SearchKeys = []string{"description", "summary", "tags", "tag", "aliases", "alias", "keywords"}

// A Page is a Markdown file with its frontmatter located.
type Page struct {
	Data       []byte
	Start, End int        // of the YAML, between its delimiter lines
	Body       int        // where the Markdown begins: past any byte order mark and frontmatter
	Root       *yaml.Node // a mapping; nil if there is no frontmatter

	starts []int // of its lines, once one has been asked for
	cursor cursor
}

// Parse reads a UTF-8 page, which may have a byte order mark and CRLF line
// endings. It refuses YAML that is nested too deeply or that its aliases would
// blow up, so a caller may walk all of Root, aliases included. After an error in
// the YAML, the page's offsets still hold.
func Parse(data []byte) (Page, error) {
	p := Page{Data: data, Body: len(data) - len(bytes.TrimPrefix(data, []byte("\ufeff")))}
	if len(data) > MaxPage {
		return p, fault.New("the page is %w of 16 MiB", ErrTooLarge).Next("split it")
	}
	offset := p.Body
	for line := range bytes.Lines(data[p.Body:]) {
		delimiter := string(bytes.TrimRight(line, " \t\r\n")) == "---"
		switch {
		case p.Start == 0 && !delimiter:
			return p, nil
		case p.Start == 0:
			p.Start = offset + len(line)
		case delimiter:
			p.End, p.Body = offset, offset+len(line)
			err := p.decode()
			return p, err
		}
		offset += len(line)
	}
	if p.Start == 0 {
		return p, nil
	}
	p.Start = 0
	return p, fault.New("%w", ErrUnterminated).At("", 1).Next("end it with a line of three dashes")
}

func (p *Page) decode() error {
	if p.End-p.Start > MaxYAML {
		return fault.New("the frontmatter is %w of 1 MiB", ErrTooLarge).At("", 1).Next("move the bulk of it into the body")
	}
	switch root, err := parseYAML(p.Data[p.Start:p.End]); {
	case err != nil:
		return err
	case root == nil:
		p.Root = &yaml.Node{Kind: yaml.MappingNode}
	case root.Kind == yaml.MappingNode:
		p.Root = root
	default:
		return fault.New("%w", ErrNotMapping).At("", 2).Next(`write it as lines of "key: value"`)
	}
	return nil
}

// Get returns the value of a key in a mapping, or nil. Either may be an alias.
func Get(mapping *yaml.Node, key string) *yaml.Node {
	if mapping = resolve(mapping); mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return resolve(mapping.Content[i+1])
		}
	}
	return nil
}

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// Text returns a scalar as it is written, and "" for null or anything else.
func Text(n *yaml.Node) string {
	if n = resolve(n); n == nil || n.Kind != yaml.ScalarNode || n.Tag == "!!null" {
		return ""
	}
	return n.Value
}

// Items returns the items of a list. A lone value is a list of one, and null or
// "" a list of none.
func Items(n *yaml.Node) []*yaml.Node {
	switch n = resolve(n); {
	case n == nil || n.Kind == yaml.ScalarNode && Text(n) == "":
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}

// A Field is a top-level key, with the whole lines that it takes up.
type Field struct {
	Key, Value *yaml.Node
	Start, End int // offsets in the page; End is where the next field starts
}

// Fields returns the page's top-level keys in order. It reports false if they do
// not each begin a line, as in flow style, and so cannot be edited line by line.
func (p Page) Fields() ([]Field, bool) {
	if p.Root == nil || p.Root.Style&yaml.FlowStyle != 0 {
		return nil, p.Root == nil
	}
	source := p.Data[p.Start:p.End]
	if bytes.ContainsAny(source, "\u0085\u2028\u2029") || bytes.Count(source, []byte("\r")) != bytes.Count(source, []byte("\r\n")) {
		return nil, false // YAML counts these as line breaks
	}
	starts := []int{0, p.Start} // by line number in the YAML
	for line := range bytes.Lines(source) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	var fields []Field
	for i := 0; i+1 < len(p.Root.Content); i += 2 {
		key := p.Root.Content[i]
		if key.Column != 1 || key.Line >= len(starts)-1 {
			return nil, false
		}
		if n := len(fields); n > 0 {
			fields[n-1].End = starts[key.Line]
		}
		fields = append(fields, Field{key, p.Root.Content[i+1], starts[key.Line], p.End})
	}
	return fields, true
}

// Line returns the number of the line that holds an offset.
func (p *Page) Line(offset int) int {
	line, _ := slices.BinarySearch(p.lineStarts(), offset+1)
	return max(line, 1)
}

func (p *Page) lineStarts() []int {
	if p.starts == nil {
		start := 0
		for line := range bytes.Lines(p.Data) {
			p.starts = append(p.starts, start)
			start += len(line)
		}
	}
	return p.starts
}

// A cursor is the place that Offset last found, so that it walks a long line once.
type cursor struct{ line, column, at int }

// Offset returns where a node of the frontmatter begins in the page.
func (p *Page) Offset(n *yaml.Node) int {
	starts, c := p.lineStarts(), &p.cursor
	if c.line != n.Line || c.column > n.Column {
		*c = cursor{n.Line, 1, starts[min(n.Line, len(starts)-1)]}
	}
	for ; c.column < n.Column && c.at < p.End; c.column++ {
		_, size := utf8.DecodeRune(p.Data[c.at:])
		c.at += size
	}
	return min(c.at, p.End)
}
