package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	gtext "github.com/yuin/goldmark/text"

	"github.com/engram9/engram9/internal/text/lazy"
)

// These functions read back what Inline and Block wrote, once a person or a
// formatter has been at it.

// Literal undoes Inline. Emphasis is dropped, and a link keeps its label, followed
// by its destination unless that is relative.
func Literal(text string) string {
	if Tangled(text) {
		return oneLine(unescape(text))
	}
	// The prefix keeps a line that begins like a list or a quote from being read as one.
	doc := parse(allowedParser(), "x "+oneLine(text))
	var out strings.Builder
	doc.writeLiteral(&out, doc.root)
	return oneLine(out.String()[1:])
}

// eachChild passes a node's children to other, and the text between them to prose.
func (d document) eachChild(parent ast.Node, prose func(string), other func(ast.Node)) {
	var raw string // an escape or an entity may span nodes
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if t, ok := n.(*ast.Text); !ok {
			prose(unescape(raw))
			other(n)
			raw = ""
		} else if raw += d.src[t.Segment.Start:t.Segment.Stop]; t.SoftLineBreak() || t.HardLineBreak() {
			raw += " "
		}
	}
	prose(unescape(raw))
}

func (d document) writeLiteral(out *strings.Builder, parent ast.Node) {
	d.eachChild(parent, func(text string) { out.WriteString(text) }, func(n ast.Node) {
		switch n.Kind() {
		case ast.KindCodeSpan:
			out.WriteString(Code(d.code(n)))
		case ast.KindAutoLink:
			out.WriteString(d.address(n))
		default:
			d.writeLiteral(out, n)
		}
		if dest := destinationOf(n); strings.Contains(dest, ":") || n.Kind() == ast.KindImage {
			fmt.Fprintf(out, " (%s)", dest)
		}
	})
}

func destinationOf(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Link:
		return unescape(string(n.Destination))
	case *ast.Image:
		return unescape(string(n.Destination))
	}
	return ""
}

// code returns the text of a code span or block.
func (d document) code(n ast.Node) string {
	var out strings.Builder
	for _, s := range d.codeSpans(n) {
		out.WriteString(d.src[s.Start:s.Stop])
	}
	return out.String()
}

func (d document) codeSpans(n ast.Node) (spans []gtext.Segment) {
	switch n.Kind() {
	case ast.KindCodeBlock, ast.KindFencedCodeBlock:
		return lines(n)
	case ast.KindCodeSpan:
		for c := n.FirstChild(); c != nil; c = c.NextSibling() {
			spans = append(spans, c.(*ast.Text).Segment)
		}
	}
	return spans
}

// Canonical returns a form of text that reformatting does not change: wrapping,
// bullets, escapes, the marks of emphasis and the padding of tables.
func Canonical(text string) string {
	if Tangled(text) {
		return text
	}
	doc := parse(allowedParser(), text)
	var out strings.Builder
	doc.writeCanonical(&out, doc.root)
	return out.String()
}

func (d document) writeCanonical(out *strings.Builder, parent ast.Node) {
	d.eachChild(parent, func(text string) { out.WriteString(oneLine(text)) }, func(n ast.Node) {
		kind, detail := n.Kind(), destinationOf(n)
		switch n := n.(type) {
		case *ast.TextBlock:
			kind = ast.KindParagraph
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			kind, detail = ast.KindCodeBlock, d.code(n)
		case *ast.AutoLink:
			detail = d.address(n)
		case *ast.Emphasis:
			detail = fmt.Sprint(n.Level)
		case *ast.List:
			detail = fmt.Sprint(n.IsOrdered())
		case *east.TableCell:
			detail = n.Alignment.String()
		}
		fmt.Fprintf(out, "\x00%s %q", kind, detail)
		d.writeCanonical(out, n)
		out.WriteByte(1)
	})
}

var footnote = lazy.Regexp(`\\.|\[\^([\w-]+)\]`)

// CutFootnotes removes the references to some footnotes from text, other than in
// code, and returns their labels.
func CutFootnotes(text string, cut func(label string) bool) (rest string, labels []string) {
	if !strings.Contains(text, "[^") {
		return text, nil
	}
	var code []gtext.Segment
	if (strings.ContainsAny(text, "`~\t") || strings.Contains(text, "    ")) && !Tangled(text) {
		doc := parse(allowedParser(), text)
		for n := range Nodes(doc.root) {
			code = append(code, doc.codeSpans(n)...)
			if fence, ok := n.(*ast.FencedCodeBlock); ok && fence.Info != nil {
				code = append(code, fence.Info.Segment)
			}
		}
	}
	var edits []Edit
	for _, m := range footnote().FindAllStringSubmatchIndex(text, -1) {
		inCode := slices.ContainsFunc(code, func(s gtext.Segment) bool { return s.Start <= m[0] && m[0] < s.Stop })
		if m[2] >= 0 && !inCode && cut(text[m[2]:m[3]]) {
			edits, labels = append(edits, Edit{Start: m[0], End: m[1]}), append(labels, text[m[2]:m[3]])
		}
	}
	return Apply(text, edits), labels
}
