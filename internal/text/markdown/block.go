package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Block renders Markdown with its paragraphs, lists, tables, quotes, code,
// emphasis, links and images kept, and all else escaped. Text that cannot be
// made safe so, or is too tangled to parse quickly, becomes one fenced code
// block. The result has no trailing newline.
//
// The caller follows it with a blank line, and must not put it directly after a
// list, which would capture an indented first line. The caller may prefix its
// non-blank lines with two spaces, or with "> " if blank lines become ">".
//
// relink is called with the destination of each relative link or image, escapes
// resolved and percent-encoding kept. It returns the new destination,
// percent-encoded, or "" to keep only the label. A nil relink keeps only labels.
func Block(text string, relink func(dest string) string) string {
	text = trimBlankLines(printable(text))
	doc, ok := makeSafe(text)
	if ok {
		doc, ok = doc.relinked(relink)
	}
	if !ok || !isContained(doc.src) {
		return fenced(text)
	}
	return doc.src
}

// maxRounds bounds makeSafe. Ordinary text takes at most three.
const maxRounds = 6

// makeSafe edits src until nothing in it needs editing. It takes rounds because
// an escape can change how the lines after it parse.
func makeSafe(src string) (document, bool) {
	for range maxRounds {
		if Tangled(src) {
			break
		}
		doc := parse(allowedParser(), src)
		edits := doc.layoutEdits()
		if len(edits) == 0 {
			edits = doc.escapeEdits()
		}
		if len(edits) == 0 {
			return doc, true
		}
		src = trimBlankLines(Apply(src, edits))
	}
	return document{}, false
}

// trimBlankLines drops the blank lines around text, and keeps the indentation
// of its first line.
func trimBlankLines(text string) string {
	const blank = " \t\n"
	lead := text[:len(text)-len(strings.TrimLeft(text, blank))]
	return strings.TrimRight(text[strings.LastIndexByte(lead, '\n')+1:], blank)
}

// Append adds tail, which is trusted inline Markdown, to the result of Block: on
// its last line if that is prose, and otherwise in a paragraph of its own that
// begins with lead.
func Append(block, lead, tail string) string {
	tail = strings.TrimSpace(tail)
	// A fence may hold text that Block found too tangled to parse.
	if strings.HasSuffix(block, "```") || !endsInProse(block) {
		return strings.TrimLeft(block+"\n\n"+lead+tail, "\n")
	}
	if lastWord := block[strings.LastIndexAny(block, " \n")+1:]; strings.HasPrefix(tail, "[") && takesFootnote(lastWord) {
		return block + tail
	}
	return block + " " + tail
}

func endsInProse(block string) bool {
	last := parse(allowedParser(), block).root
	for last.HasChildren() && last.LastChild().Type() == ast.TypeBlock {
		last = last.LastChild()
	}
	if !isParagraph(last) || last.Lines().Len() == 0 {
		return false
	}
	// An empty quote or list marker may follow the paragraph.
	return last.Lines().At(last.Lines().Len()-1).Stop > strings.LastIndexByte(block, '\n')+1
}

// takesFootnote reports whether a footnote can follow word without a space, and
// not become part of a URL, an image, an escape or a link.
func takesFootnote(word string) bool {
	return !strings.Contains(word, "://") && !strings.Contains(word, "www.") && !strings.ContainsAny(word[max(0, len(word)-1):], `![]\`)
}

// LeavesOpen reports whether a whole page would swallow text placed after it.
func LeavesOpen(page string) bool {
	if Tangled(page) {
		return true
	}
	last := parse(goldmark.DefaultParser(), page+"\n\nafter\n").root.LastChild()
	return last.Kind() != ast.KindParagraph
}

// pageParser knows all the syntax that a reader of the page does.
var pageParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithParserOptions(
		parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999)),
		parser.WithInlineParsers(util.Prioritized(referenceParser{}, 101)),
	)).Parser()
})

// A referenceParser takes every "[^" and "[[" for a footnote reference, since
// what the rest of the page defines is unknown.
type referenceParser struct{}

func (referenceParser) Trigger() []byte { return []byte{'[', '!'} }

func (referenceParser) Parse(_ ast.Node, r text.Reader, _ parser.Context) ast.Node {
	line, _ := r.PeekLine()
	head := strings.TrimPrefix(string(line[:min(len(line), 3)]), "!")
	if !strings.HasPrefix(head, "[^") && !strings.HasPrefix(head, "[[") {
		return nil
	}
	r.Advance(2)
	return extast.NewFootnoteLink(0)
}

// isContained is the second opinion on escaped text: it parses src as a page
// would, and reports whether src holds nothing forbidden and ends where it should.
func isContained(src string) bool {
	const sentinel = "sentinel"
	page := src + "\n\n" + sentinel
	if strings.Contains(src, "\t") {
		// Only tabs read differently behind a prefix.
		page = "> " + strings.ReplaceAll(page, "\n", "\n> ") + "\n\n" + page
	}
	doc := parse(pageParser(), page)
	for n := range Nodes(doc.root) {
		if doc.isForbidden(n) {
			return false
		}
	}
	last := doc.root.LastChild()
	return isParagraph(last) && lines(last)[0].Start == len(page)-len(sentinel)
}

func (d document) isForbidden(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.HTMLBlock, *ast.RawHTML, *ast.Heading, *ast.LinkReferenceDefinition, *extast.Footnote, *extast.FootnoteLink:
		return true
	case *ast.CodeSpan:
		return run(d.src[n.Pos():], '`') > maxTicks
	}
	return isUnsafe(destinationOf(n))
}
