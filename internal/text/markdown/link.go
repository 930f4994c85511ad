package markdown

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Links lists the destinations of the relative links in text, in order and
// without repeats, as Block passes them to relink. Images are left out.
func Links(text string) []string {
	if !strings.Contains(text, "](") {
		return nil
	}
	doc, ok := makeSafe(trimBlankLines(printable(text)))
	if !ok {
		return nil
	}
	var dests []string
	seen := map[string]bool{"": true}
	for _, l := range doc.relativeLinks() {
		if !l.image && !seen[l.dest] {
			seen[l.dest] = true
			dests = append(dests, l.dest)
		}
	}
	return dests
}

// A link is an inline link or image, with the offsets of its parts.
type link struct {
	dest  string // escapes resolved
	image bool

	start, label, labelEnd, end int
	destStart, destEnd          int
}

// A linkLocator notes a link on each node that its parser makes.
type linkLocator struct{ parser.InlineParser }

func (p linkLocator) Parse(parent ast.Node, r text.Reader, pc parser.Context) ast.Node {
	_, from := r.Position()
	n := p.InlineParser.Parse(parent, r, pc)
	var l link
	var raw []byte
	switch n := n.(type) {
	case *ast.Link:
		raw, l = n.Destination, link{start: n.Pos(), label: n.Pos() + len("[")}
	case *ast.Image:
		raw, l = n.Destination, link{start: n.Pos(), label: n.Pos() + len("!["), image: true}
	default:
		return n
	}
	_, to := r.Position()
	l.dest, l.labelEnd = unescape(string(raw)), from.Start
	l.end = bytes.LastIndexByte(r.Source()[:to.Start], ')') + 1
	l.destStart = l.labelEnd + len("](")
	l.destStart += bytes.Index(r.Source()[l.destStart:], raw)
	l.destEnd = l.destStart + len(raw)
	note(n, l)
	return n
}

func (p linkLocator) CloseBlock(parent ast.Node, r text.Reader, pc parser.Context) {
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, r, pc)
}

func (d document) relativeLinks() []link {
	var links []link
	for n := range Nodes(d.root) {
		if l, ok := noted[link](n); ok && scheme(l.dest) == "" && !strings.HasPrefix(l.dest, "//") {
			links = append(links, l)
		}
	}
	return links
}

// relinked returns d with its relative links rewritten. It fails if taking a
// link away leaves brackets that form another, which relink has not seen.
func (d document) relinked(relink func(string) string) (document, bool) {
	var edits []Edit
	kept := 0
	for _, l := range d.relativeLinks() {
		dest := ""
		if relink != nil && l.dest != "" {
			dest = relink(l.dest)
		}
		if dest == "" {
			edits = append(edits, d.unlink(l)...)
			continue
		}
		kept++
		if dest != d.src[l.destStart:l.destEnd] {
			edits = append(edits, Edit{l.destStart, l.destEnd, dest})
		}
	}
	if len(edits) == 0 {
		return d, true
	}
	d, ok := makeSafe(trimBlankLines(Apply(d.src, edits)))
	return d, ok && len(d.relativeLinks()) <= kept
}

// unlink leaves only the label of l.
func (d document) unlink(l link) []Edit {
	edits := []Edit{{l.start, l.label, ""}, {l.labelEnd, l.end, ""}}
	lead := strings.TrimRight(d.src[:l.start], containerChars)
	if i := blockMarker(d.src[l.label:l.labelEnd]); i >= 0 && (lead == "" || strings.HasSuffix(lead, "\n")) {
		edits = append(edits, escape(l.label+i)) // "[1. Intro](a.md)" is not a list
	}
	return edits
}

// scheme returns the scheme of dest in lower case, or "". Like a browser, it
// overlooks white space and control characters.
func scheme(dest string) string {
	var name []byte
	for _, c := range []byte(dest) {
		switch {
		case c <= ' ':
		case c == ':':
			return strings.ToLower(string(name))
		case isLetter(c), len(name) > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
			name = append(name, c)
		default:
			return ""
		}
	}
	return ""
}

func isUnsafe(dest string) bool {
	return slices.Contains([]string{"javascript", "vbscript", "data", "file"}, scheme(dest))
}

// IsFile reports whether a name ends in ".md", in any letter case.
func IsFile(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// TrimExtension returns a name without its ".md".
func TrimExtension(name string) string {
	if IsFile(name) {
		return name[:len(name)-len(".md")]
	}
	return name
}
