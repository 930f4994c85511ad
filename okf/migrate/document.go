package migrate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A document is a file's text, the edits that are queued for it and the notices about
// it. It knows nothing of other files.
type document struct {
	path    string
	text    string
	front   frontmatter.Page
	eol     string
	edits   []markdown.Edit
	notices []Notice
	err     error // the first reason why it cannot be migrated; no edit is applied after that
}

func (w *wiki) open(name string) (*document, error) {
	data, err := w.read(name)
	if err = cmp.Or(err, checkEncoding(data)); err != nil {
		return nil, err
	}
	d := &document{path: name, eol: "\n"}
	if first, _, _ := bytes.Cut(data, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		d.eol = "\r\n"
	}
	return d, d.load(string(data))
}

// checkEncoding refuses what is not UTF-8, which splicing would damage.
func checkEncoding(data []byte) error {
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return fault.New("the page is not UTF-8 text").At("", number).Next("save it as UTF-8")
		}
		if bytes.IndexByte(bytes.TrimRight(line, "\r\n"), '\r') >= 0 {
			return fault.New("a line ends in a lone carriage return").At("", number).Next("save the page with LF or CRLF line endings")
		}
	}
	return nil
}

func (d *document) load(text string) (err error) {
	d.text, d.edits = text, nil
	if d.front, err = frontmatter.Parse([]byte(text)); err != nil {
		return err
	}
	return checkKeys(d.front.Root)
}

// replace queues an edit, whose line ends are LF whatever the file's are.
func (d *document) replace(start, end int, with string) {
	d.edits = append(d.edits, markdown.Edit{Start: start, End: end, With: strings.ReplaceAll(with, "\n", d.eol)})
}

func (d *document) insert(at int, text string) { d.replace(at, at, text) }

func (d *document) fail(err error) { d.err = cmp.Or(d.err, err) }

func (d *document) apply() error {
	if d.err != nil || len(d.edits) == 0 {
		return d.err
	}
	// Of the edits that start at one place, insertions go first.
	slices.SortStableFunc(d.edits, func(a, b markdown.Edit) int { return a.End - b.End })
	if err := d.load(markdown.Apply(d.text, d.edits)); err != nil {
		return fault.New("migrating would leave the page unreadable: %s", unreadable(d.path, err).Message).
			Next("simplify its frontmatter, or split the page")
	}
	return nil
}

// notice reports something at an offset in the text.
func (d *document) notice(at int, hint, format string, args ...any) {
	d.notices = append(d.notices, Notice{Path: d.path, Line: d.front.Line(at), Message: fmt.Sprintf(format, args...), Hint: hint})
}

// lineAt returns the bounds of the line that holds an offset, without its ending.
func (d *document) lineAt(at int) (start, end int) {
	start = max(strings.LastIndexByte(d.text[:at], '\n')+1, d.top())
	rest, _, _ := strings.Cut(d.text[at:], "\n")
	return start, at + len(strings.TrimRight(rest, "\r"))
}

// top returns the offset past any byte order mark.
func (d *document) top() int { return len(d.text) - len(strings.TrimPrefix(d.text, "\ufeff")) }

func (d *document) body() string { return d.text[d.front.Body:] }

// isCompiled reports whether engram9 compiled the page. Any edit would make it
// pass for a person's.
func (d *document) isCompiled() bool {
	text := strings.TrimSpace(d.text)
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return d.get("x-engram9-digest") != nil || strings.HasPrefix(lastLine, "<!-- engram9 index")
}
