package migrate

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

var proseParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(
		parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999)),
	)).Parser()
})

// An outline says which parts of some Markdown are prose: not code, raw HTML or
// part of a link. Its offsets count from the start of the page.
type outline struct {
	prose       []span
	headings    []heading // those outside lists and quotes
	opening     span      // the first line of the first paragraph
	definitions parser.Context
	closed      bool // what is appended will not land in code or a comment
}

type span struct{ start, end int }

type heading struct {
	span  // of its text
	level int
}

func (d *document) outline() *outline { return d.outlineOf(d.body(), d.front.Body) }

// outlineOf reads a part of the page. If that is too tangled, the page fails and the
// outline is empty.
func (d *document) outlineOf(src string, base int) *outline {
	const probe = "\n\nend"
	masked := []byte(src + probe)
	for link := range wikilinks(src) {
		// The bar before a label must not end a table cell.
		copy(masked[link.Start:], strings.ReplaceAll(src[link.Start:link.End], "|", "/"))
	}
	if markdown.TangledFile(string(masked)) {
		d.fail(fault.New("the Markdown is nested too deeply, or too dense with markup, to read in good time").Next("split the page, or its longest paragraph"))
		return &outline{}
	}
	o := &outline{definitions: parser.NewContext()}
	root := proseParser().Parse(text.NewReader(masked), parser.WithContext(o.definitions))
	ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.CodeSpan, *ast.Link, *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if n.Segment.Len() > 0 {
				o.prose = append(o.prose, span{base + n.Segment.Start, base + n.Segment.Stop})
			}
		case *ast.Heading:
			if n.Lines().Len() > 0 && n.Parent().Kind() == ast.KindDocument {
				o.headings = append(o.headings, heading{firstLine(n, base), n.Level})
			}
		case *ast.Paragraph, *ast.TextBlock:
			if o.opening == (span{}) && n.Lines().Len() > 0 {
				o.opening = firstLine(n, base)
			}
		}
		return ast.WalkContinue, nil
	})
	slices.SortFunc(o.prose, func(a, b span) int { return a.start - b.start }) // footnotes are gathered out of order
	o.closed = o.isProse(base + len(masked) - 1)
	if o.opening.start >= base+len(src) {
		o.opening = span{}
	}
	return o
}

func firstLine(n ast.Node, base int) span {
	line := n.Lines().At(0)
	return span{base + line.Start, base + line.Stop}
}

func (o *outline) isProse(at int) bool {
	i, _ := slices.BinarySearchFunc(o.prose, at, func(s span, at int) int { return s.end - 1 - at })
	return i < len(o.prose) && o.prose[i].start <= at
}

// holds reports whether a span begins and ends in prose.
func (o *outline) holds(s span) bool { return o.isProse(s.start) && o.isProse(s.end-1) }

// links returns the wikilinks in the prose of src, which is what o was read from.
func (o *outline) links(src string, base int) []wikilink {
	var links []wikilink
	for link := range wikilinks(src) {
		if link.Start, link.End = base+link.Start, base+link.End; o.holds(span{link.Start, link.End}) {
			links = append(links, link)
		}
	}
	return links
}

// definition returns the destination that a link reference definition gives a label.
func (o *outline) definition(label string) string {
	if ref, ok := o.definitions.Reference(util.ToLinkReference([]byte(label))); ok {
		return string(ref.Destination())
	}
	return ""
}

// brackets returns each [text] in the page's prose that has no brackets in or
// right around it.
func (d *document) brackets(o *outline) (found []span) {
	for _, m := range bracketed().FindAllStringIndex(d.body(), -1) {
		s := span{d.front.Body + m[0], d.front.Body + m[1]}
		if before := d.text[:s.start]; o.holds(s) && !strings.HasSuffix(before, `\`) && !strings.HasSuffix(before, "[") {
			found = append(found, s)
		}
	}
	return found
}

var bracketed = lazy.Regexp(`\[[^\[\]\n]*\]`)

// cite replaces a span by footnote references.
func (d *document) cite(s span, ids ...string) {
	refs := "[^" + strings.Join(ids, "][^") + "]"
	if rest := d.text[s.end:]; strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "(") {
		refs += `\` // or it could be a definition, or a link
	}
	d.replace(s.start, s.end, refs)
}
