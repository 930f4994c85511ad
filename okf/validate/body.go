package validate

import (
	"bytes"
	"path"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/engram9/engram9/internal/text/markdown"
)

// maxMark is the most bytes that a label or a wikilink is looked for in.
const maxMark = 1000

// bodyParser reads CommonMark with tables and footnotes. It leaves out emphasis,
// which has no bearing on any rule.
var bodyParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(append(parser.DefaultBlockParsers(),
			util.Prioritized(footnoteInPlace{extension.NewFootnoteBlockParser()}, 999))...),
		parser.WithParagraphTransformers(
			util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithInlineParsers(
			util.Prioritized(bracketSpotter{}, 50),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400)),
	)
})

// A reading is the state of one parse.
type reading struct {
	parser.Context
	page *page
}

// checkBody parses the Markdown and checks what it refers to, outside code.
func (p *page) checkBody() {
	body := p.Data[p.Body:]
	if markdown.TangledFile(string(body)) {
		p.add(tangledBody, p.Line(p.Body), "the Markdown is too long or too deeply nested for its links to be checked; split the page, or fence what is not prose")
		return
	}
	previousDate := ""
	for n := range markdown.Nodes(bodyParser().Parse(text.NewReader(body), parser.WithContext(reading{parser.NewContext(), p}))) {
		switch n := n.(type) {
		case *ast.Link:
			p.checkLink(n, n.Destination)
		case *ast.Image:
			p.checkLink(n, n.Destination)
		case *ast.Heading:
			if n.Level == 2 && n.Parent().Kind() == ast.KindDocument && path.Base(p.path) == logName {
				previousDate = p.checkLogDate(p.Line(p.Body+n.Pos()), strings.TrimSpace(string(n.Lines().Value(body))), previousDate)
			}
		}
	}
}

func (p *page) checkLink(n ast.Node, written []byte) {
	destination := string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written))))
	if target, missing := p.bundle.missing(p.dir, destination); missing {
		line := p.Line(p.Body + n.Pos())
		p.add(brokenLink, line, "the link leads to %s, which does not exist; %s", p.quote(line, destination), p.bundle.advice(target, destination))
	}
}

func (p *page) lacksSource(label string) bool { return p.sourceIDs != nil && !p.sourceIDs[label] }

// checkLogDate returns the date that the next heading must not be after.
func (p *page) checkLogDate(line int, heading, previous string) string {
	if !isDate(heading) {
		p.add(logDate, line, "the heading %s is not a date of the form YYYY-MM-DD; write the date alone, and the rest below it", p.quote(line, heading))
		return previous
	}
	if previous != "" && heading > previous {
		p.add(logOrder, line, "%s comes below %s; put the newest date first", heading, previous)
	}
	return heading
}

// A footnoteInPlace leaves a footnote's text where it was written.
type footnoteInPlace struct{ parser.BlockParser }

func (footnoteInPlace) Close(ast.Node, text.Reader, parser.Context) {}

// A bracketSpotter checks wikilinks and footnote references, and consumes nothing.
// The parser shows it only the brackets that are neither code nor escaped.
type bracketSpotter struct{}

func (bracketSpotter) Trigger() []byte { return []byte("![") }

func (bracketSpotter) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	p := pc.(reading).page
	rest, segment := block.PeekLine()
	rest, line := bytes.TrimPrefix(rest, []byte("!")), p.Line(p.Body+segment.Start)
	if found := wikilinkAt(rest); found != "" {
		p.add(wikilinkLeft, line, `%s is not a link in OKF; write [text](path.md), or run "engram9 migrate-okf"`, p.quote(line, found))
	} else if label := footnoteAt(rest); label != "" && p.lacksSource(label) {
		p.add(unsourcedNote, line, "the footnote %s has no source; add an entry with that id to sources", p.quote(line, label))
	}
	return nil
}

// wikilinkAt returns the wikilink that text begins with, if any. In "[[1]](url)"
// the inner brackets are only the text of a link.
func wikilinkAt(text []byte) string {
	target, rest := enclosed(text, "[[", "[]`\n", "]]")
	if len(bytes.TrimSpace(target)) == 0 || bytes.HasSuffix(target, []byte(`\`)) || bytes.HasPrefix(rest, []byte("(")) {
		return ""
	}
	return "[[" + string(target) + "]]"
}

// footnoteAt returns the label of the footnote reference that text begins with, if any.
func footnoteAt(text []byte) string {
	label, _ := enclosed(text, "[^", "[]`\\ \t\r\n", "]")
	return string(label)
}

// enclosed returns what stands between open and end at the start of text, provided
// that it has no banned byte, and what follows.
func enclosed(text []byte, open, banned, end string) (inside, rest []byte) {
	text, ok := bytes.CutPrefix(text, []byte(open))
	if !ok {
		return nil, nil
	}
	i := bytes.IndexAny(text[:min(len(text), maxMark)], banned)
	if i < 0 || !bytes.HasPrefix(text[i:], []byte(end)) {
		return nil, nil
	}
	return text[:i], text[i+len(end):]
}
