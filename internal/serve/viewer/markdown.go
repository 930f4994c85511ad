package viewer

import (
	"bytes"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	// Alignment by attribute, since the site's policy allows no inline style.
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		goldmark.WithExtensions(tables, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()))
})

// split divides a page into its frontmatter and its body.
func split(source string) (header, body string) {
	if parsed, err := frontmatter.Parse([]byte(source)); err == nil {
		return strings.Trim(source[:parsed.Body], "-\n"), source[parsed.Body:]
	}
	return "", source
}

// target returns the page that a link on from leads to, or nil.
func (s *site) target(from *page, destination string) *page {
	u, err := url.Parse(destination)
	if err != nil || u.Scheme+u.Host != "" || u.Path == "" {
		return nil
	}
	if within, rooted := strings.CutPrefix(u.Path, "/"); rooted {
		return s.byPath[path.Clean(within)]
	}
	return s.byPath[path.Join(path.Dir(from.Path), u.Path)]
}

func (s *site) linksOf(p *page) (linked []*page) {
	if !strings.Contains(strings.ToLower(p.body), ".md") || markdown.Tangled(p.body) {
		return nil
	}
	for n := range markdown.Nodes(converter().Parser().Parse(text.NewReader([]byte(p.body)))) {
		if link, ok := n.(*ast.Link); ok {
			if to := s.target(p, string(link.Destination)); to != nil {
				linked = append(linked, to)
			}
		}
	}
	return linked
}

// Body renders a page. Raw HTML is shown as the text that it is, an image as its label,
// and a link is kept only if it leads to a page, to a file on the forge or to the web.
func (v view) Body(p *page) (template.HTML, error) {
	if markdown.Tangled(p.body) {
		return template.HTML("<pre>" + template.HTMLEscapeString(p.body) + "</pre>"), nil
	}
	source := []byte(p.body)
	doc := converter().Parser().Parse(text.NewReader(source))
	if err := v.cite(doc, p); err != nil {
		return "", err
	}
	for _, n := range slices.Collect(markdown.Nodes(doc)) { // all first, since the loop moves them
		switch n := n.(type) {
		case *ast.Blockquote:
			callOut(n, source)
		case *ast.HTMLBlock:
			code := ast.NewCodeBlock()
			if code.SetLines(n.Lines()); n.HasClosure() {
				code.Lines().Append(n.ClosureLine)
			}
			n.Parent().ReplaceChild(n.Parent(), n, code)
		case *ast.RawHTML:
			n.Parent().ReplaceChild(n.Parent(), n, ast.NewString(n.Segments.Value(source)))
		case *ast.Image:
			unwrap(n)
		case *ast.AutoLink:
			if !onTheWeb(string(n.URL(source))) {
				n.Parent().ReplaceChild(n.Parent(), n, ast.NewString(n.Label(source)))
			}
		case *ast.Link:
			if to := v.destination(p, string(n.Destination)); to != "" {
				n.Destination = []byte(to)
			} else {
				unwrap(n)
			}
		}
	}
	var out bytes.Buffer
	err := converter().Renderer().Render(&out, source, doc)
	return template.HTML(out.String()), err
}

// destination returns where a link on p leads in the site, or "".
func (v view) destination(p *page, written string) string {
	u, err := url.Parse(written)
	switch to := v.Site.target(p, written); {
	case onTheWeb(written) || strings.HasPrefix(written, "#"):
		return written
	case to != nil:
		return v.Href(to.File()) + (&url.URL{Fragment: u.Fragment}).String()
	case err != nil || u.Scheme+u.Host != "":
		return ""
	}
	return v.Site.forge.fromWiki(path.Join(path.Dir(p.Path), u.Path), u.Fragment)
}

// cite turns each footnote that stands for a fact into the fact's labels, and a link to its record.
func (v view) cite(doc ast.Node, p *page) error {
	named := make(map[string]*record)
	for _, r := range p.Records {
		named[naming.Label(r.ID)], named[naming.Label(naming.Brief(r.ID))] = r, r
	}
	nodes := slices.Collect(markdown.Nodes(doc))
	cited, renumbered := make(map[int]*record), make(map[int]int) // by a footnote's index
	for _, n := range nodes {
		if note, ok := n.(*east.Footnote); ok {
			if cited[note.Index] = named[string(note.Ref)]; cited[note.Index] == nil {
				renumbered[note.Index] = len(renumbered) + 1
			} else if list := n.Parent(); list.ChildCount() > 1 {
				list.RemoveChild(list, n)
			} else {
				list.Parent().RemoveChild(list.Parent(), list)
			}
		}
	}
	for _, n := range nodes {
		switch n := n.(type) {
		case *east.Footnote:
			n.Index = renumbered[n.Index]
		case *east.FootnoteBacklink:
			n.Index = renumbered[n.Index]
		case *east.FootnoteLink:
			if r := cited[n.Index]; r != nil {
				citation, err := v.With(r).render("citation")
				if err != nil {
					return err
				}
				n.Parent().ReplaceChild(n.Parent(), n, markup(citation))
			}
			n.Index = renumbered[n.Index]
		}
	}
	return nil
}

// markup returns a node for HTML of our own.
func markup(html []byte) ast.Node {
	n := ast.NewString(html)
	n.SetCode(true)
	return n
}

var alert = lazy.Regexp("(?i)^(`?)\\[!(note|tip|important|warning|caution)\\]`?\\s*$")

// callOut shows a quotation that begins with a line such as "[!WARNING]" as GitHub would. In an
// ingested text the compiler has made code of that line, and it gets no colour, so as not to pass for ours.
func callOut(quote *ast.Blockquote, source []byte) {
	first, ok := quote.FirstChild().(*ast.Paragraph)
	if !ok || first.Lines().Len() == 0 {
		return
	}
	line := first.Lines().At(0)
	match := alert().FindSubmatch(line.Value(source))
	if match == nil {
		return
	}
	kind, class := strings.ToLower(string(match[2])), "alert"
	if len(match[1]) == 0 {
		class += " " + kind
	} else {
		first.RemoveChild(first, first.FirstChild())
	}
	for {
		marker, ok := first.FirstChild().(*ast.Text)
		if !ok || marker.Segment.Stop > line.Stop {
			break
		}
		first.RemoveChild(first, marker)
	}
	quote.SetAttributeString("class", []byte(class))
	quote.InsertBefore(quote, first, markup(fmt.Appendf(nil, `<strong class="kind">%s</strong>`, kind)))
}

func onTheWeb(destination string) bool {
	return strings.HasPrefix(destination, "https://") || strings.HasPrefix(destination, "http://")
}

// unwrap leaves a node's children in its place.
func unwrap(n ast.Node) {
	for n.HasChildren() {
		n.Parent().InsertBefore(n.Parent(), n, n.FirstChild())
	}
	n.Parent().RemoveChild(n.Parent(), n)
}
