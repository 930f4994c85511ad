package input

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/symbols"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// Copies compares what was ingested with the files as they stand in one tree. It reads a
// file once, and only for a copy that it is asked about. In doubt, a copy holds.
type Copies struct {
	tree     *drift.Tree
	redactor *redact.Redactor
	read     map[reading]*ingest.Input // nil for what cannot be read whole
	removed  map[string]bool
}

type reading struct {
	file   string
	format ingest.Format
}

// CopiesOf returns the comparison with a tree, which is nil outside git.
func CopiesOf(tree *drift.Tree, redactor *redact.Redactor) *Copies {
	return &Copies{tree, redactor, make(map[reading]*ingest.Input), make(map[string]bool)}
}

// An Outdated is a file that no longer says what was recorded from it.
type Outdated struct {
	File    string
	Deleted bool
	Mapped  bool // the copy is part of the code map
}

// Why words what has happened to the file.
func (o Outdated) Why() string {
	if o.Deleted {
		return o.File + " has been deleted"
	}
	return o.File + " has changed since it was recorded"
}

// Original returns the file of this repository that e is a copy from, or "".
func Original(e *event.Event) string {
	switch {
	case e.Kind != event.Fact && !e.IsNote() || e.Origin == nil || e.Turn:
		return ""
	case e.SourceType == naming.Scanned && len(e.Code) > 0:
		return local(e.Code[0].Path)
	case e.SourceType == naming.HandEdit || e.SourceType == naming.Commit || e.SourceType == naming.Compaction:
		return ""
	}
	return local(e.Origin.Place[:max(0, strings.LastIndexByte(e.Origin.Place, '#'))])
}

// local returns name unless it is outside the repository, or stands for a stream or a session.
func local(name string) string {
	if !filepath.IsLocal(name) || strings.Contains(name, ":") {
		return ""
	}
	return name
}

// Outdated returns what no longer bears e out, or nil.
func (c *Copies) Outdated(e *event.Event) *Outdated {
	file := Original(e)
	switch {
	case file == "" || c.tree == nil:
		return nil
	case e.SourceType == naming.Scanned:
		return c.unmapped(e)
	case e.Section == nil && !isParagraph(e): // a log that is rotated away was still true
		if c.rewritten(file, e) {
			return &Outdated{File: file}
		}
		return nil
	}
	if _, known := c.removed[file]; !known {
		c.removed[file] = c.tree.Removed(file, e.Timestamp)
	}
	if !c.removed[file] {
		if says, sure := c.says(file, e); sure && !says {
			return &Outdated{File: file}
		}
		return nil
	}
	for _, heir := range c.tree.Heirs(file) {
		if says, _ := c.says(heir, e); says {
			return nil
		}
	}
	return &Outdated{File: file, Deleted: true}
}

// OutdatedAll is Outdated for a belief, which holds if any of its statements does.
func (c *Copies) OutdatedAll(b *compiler.Belief) (o *Outdated) {
	for _, s := range b.Statements {
		if o = c.Outdated(s.Event); o == nil {
			break
		}
	}
	return o
}

// Compares reports whether any copy can be outdated whose place is in file.
func (c *Copies) Compares(file string) bool {
	switch {
	case c.tree == nil || local(file) == "":
		return c.tree != nil && strings.HasPrefix(file, "code::")
	case ingest.Limit(file, nil, ingest.Auto) != textfile.Records:
		return true
	}
	_, small := c.tree.Text(file, maxRecords)
	return small
}

// isParagraph reports whether e is from plain text. A record's digest covers more than its words.
func isParagraph(e *event.Event) bool {
	return e.Origin.Digest == naming.Hash(e.Content, len(e.Origin.Digest))
}

// In bytes.
const (
	maxDocument = 16 << 20
	maxRecords  = 1 << 20
)

// says reports whether a file has a section or paragraph in e's words, and still stands by it.
func (c *Copies) says(file string, e *event.Event) (says, sure bool) {
	text, ok := c.tree.Text(file, maxDocument)
	if !ok {
		return false, false
	} else if standsAlone(text, e) {
		return true, true
	}
	formats := []ingest.Format{ingest.Text}
	if e.Section != nil { // --format may have overruled its name
		formats = []ingest.Format{ingest.Auto, ingest.Markdown, ingest.RST, ingest.AsciiDoc}
	}
	gist := naming.Gist(e.Content)
	for i, format := range formats {
		in := c.parse(file, text, format)
		if in == nil {
			return false, i > 0
		}
		retired := e.Section != nil && in.Status == ingest.Retired && e.Section.Status != string(okf.Deprecated)
		if slices.ContainsFunc(in.Sections, func(s ingest.Section) bool {
			return (e.Rejected() || !s.Rejected) && naming.Gist(s.Text) == gist
		}) {
			return !retired, true
		} else if in.Format.HasSections() && format == ingest.Auto {
			break
		}
	}
	return false, true
}

// standsAlone reports whether text plainly has e's very words: between two Markdown headings
// or, for a paragraph, two blank lines. That spares most reads the parsing of a file.
func standsAlone(text []byte, e *event.Event) bool {
	before, after, found := bytes.Cut(text, []byte("\n"+e.Content+"\n"))
	hidden := bytes.LastIndex(before, []byte("<!--")) > bytes.LastIndex(before, []byte("-->")) || bytes.Count(before, []byte("\n```"))%2 == 1
	switch {
	case !found || hidden:
		return false
	case e.Section == nil:
		return bytes.HasSuffix(before, []byte("\n")) && (len(after) == 0 || after[0] == '\n')
	case e.Section.Type == "decision" || mayBeRetired(text):
		return false
	}
	before, after = bytes.TrimSpace(before), bytes.TrimSpace(after)
	above := before[bytes.LastIndexByte(before, '\n')+1:]
	return (bytes.HasPrefix(above, []byte("#")) || string(above) == "---" && len(e.Section.Headings) == 0) && (len(after) == 0 || bytes.HasPrefix(after, []byte("#")))
}

// mayBeRetired reports whether a document begins by giving a status that is not plainly a good one.
func mayBeRetired(text []byte) bool {
	for line := range bytes.Lines(text[:min(len(text), 2<<10)]) {
		status, given := strings.CutPrefix(strings.ToLower(string(bytes.TrimLeft(line, "#*-|> "))), "status")
		if given && !slices.Contains([]string{"stable", "draft", "accepted", "active", "current"}, strings.Trim(status, ":*|\"' \n")) {
			return true
		}
	}
	return false
}

// rewritten reports whether the record that e came from, known by its id, now has other words.
func (c *Copies) rewritten(file string, e *event.Event) bool {
	id := e.Origin.Place[len(file)+1:]
	if id == e.Origin.Digest {
		return false // it had none
	}
	text, ok := c.tree.Text(file, maxRecords)
	if !ok || bytes.Contains(text, []byte(`"`+e.Content+`"`)) {
		return false
	}
	in, changed := c.parse(file, text, ingest.Auto), false
	for i := 0; in != nil && i < len(in.Records); i++ {
		if r := &in.Records[i].Event; r.ID == id && in.Records[i].Tool == "" {
			now, _ := c.redactor.Field(r.Key, r.Content)
			if changed = !strings.Contains(naming.Gist(now), naming.Gist(e.Content)); !changed {
				break
			}
		}
	}
	return changed
}

func (c *Copies) parse(file string, text []byte, format ingest.Format) *ingest.Input {
	key := reading{file, format}
	if _, known := c.read[key]; !known {
		c.read[key] = nil
		if in, bad, err := ingest.Read(file, text, format, c.redactor); err == nil && len(bad) == 0 {
			c.read[key] = &in
		}
	}
	return c.read[key]
}

// unmapped is Outdated for a section of the code map, whose code has gone or is now called otherwise.
func (c *Copies) unmapped(e *event.Event) *Outdated {
	for _, tie := range e.Code {
		if tie.Symbol == "" {
			if c.tree.Has(tie.Path) {
				return nil
			}
			continue
		}
		found, sure := c.tree.Declarations(tie)
		if !sure || slices.ContainsFunc(found, func(s symbols.Symbol) bool { return shows(e.Content, s) }) {
			return nil
		}
	}
	file := e.Code[0].Path
	return &Outdated{File: file, Deleted: !c.tree.Has(file), Mapped: true}
}

// shows reports whether a section of the code map may be right about a declaration. Only
// a function's signature is compared, and only if the map has kept all of it.
func shows(section string, s symbols.Symbol) bool {
	abridged := func(mark string) bool { return strings.Contains(s.Signature, mark) }
	if s.Kind != symbols.Func && s.Kind != symbols.Method || strings.Contains(section, "…") || len(redact.Marked(section)) > 0 ||
		slices.ContainsFunc([]string{"//", "/*", "#"}, abridged) || !strings.HasPrefix(section, "```") {
		return true
	}
	words := func(code string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\n' {
				return r
			}
			return -1
		}, code)
	}
	now := strings.ReplaceAll(words(s.Signature), "\n", "")
	return slices.Contains(strings.Split(words(section), "\n"), now) || strings.Contains(s.Signature, "{") // a literal type spans lines
}
