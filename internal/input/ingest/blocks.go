package ingest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A block is a top-level piece of a Markdown document.
type block struct {
	kind  ast.NodeKind
	level int    // of a heading
	text  string // its source; for a heading, the words alone
	gap   string // the white space that followed it, if the next block is kept
	line  int
}

func paragraph(text string, line int) block {
	return block{kind: ast.KindParagraph, text: text, line: line}
}

// parseBlocks cuts source into blocks. Their reference links are made inline, and
// definitions are left out.
func parseBlocks(source string, lineInFile func(int) int) ([]block, *fault.Error) {
	if markdown.TangledLines(source) {
		return nil, fault.New("the Markdown has too many nested blocks or links in one place to parse").
			Next("simplify it, or read it with --format text")
	}
	links := &referenceParser{InlineParser: parser.NewLinkParser()}
	root := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithInlineParsers( // links, and the spans in which brackets are not links
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(links, 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400)),
	).Parse(text.NewReader([]byte(source)))
	edits, err := links.edits(root)
	if err != nil {
		return nil, err
	}

	var blocks []block
	start, line := 0, 1
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		end := len(source)
		if next := node.NextSibling(); next != nil {
			end = start + strings.LastIndexByte(source[start:min(max(next.Pos(), start), end)], '\n') + 1
		}
		raw := source[start:end]
		blankLines := strings.Count(raw[:len(raw)-len(strings.TrimLeft(raw, " \t\n"))], "\n")
		edited := edits.apply(source, start, end)
		b := block{kind: node.Kind(), text: trimBlankLines(edited), line: lineInFile(line + blankLines)}
		_, b.gap, _ = strings.Cut(edited, b.text)
		if heading, ok := node.(*ast.Heading); ok {
			b.level, b.text = heading.Level, headingWords(heading, source, edits)
		}
		if strings.Contains(b.text, "data:…") {
			b.text = emptiedLink().ReplaceAllString(b.text, "$1")
		}
		blocks = appendBlock(blocks, b)
		start, line = end, line+strings.Count(raw, "\n")
	}
	return blocks, nil
}

var headingID = lazy.Regexp(`\s*\{#[^{}]*\}$`)

func headingWords(heading *ast.Heading, source string, edits edits) string {
	lines := heading.Lines()
	if lines.Len() == 0 {
		return ""
	}
	text := edits.apply(source, lines.At(0).Start, lines.At(lines.Len()-1).Stop)
	return headingID().ReplaceAllString(strings.TrimSpace(text), "")
}

// A link to a payload that has been left out leads nowhere.
var emptiedLink = lazy.Regexp(`!?\[([^\[\]]*)\]\(<?data:…[^()]*\)`)

// joinBlocks puts blocks back together as they stood.
func joinBlocks(blocks []block) string {
	var text strings.Builder
	for i, b := range blocks {
		text.WriteString(b.text)
		if i < len(blocks)-1 {
			text.WriteString(b.separator())
		}
	}
	return text.String()
}

func (b block) separator() string {
	if !strings.HasSuffix(b.gap, "\n") {
		return "\n\n"
	}
	return b.gap
}

// withoutLines returns blocks less those lines of their paragraphs and lists
// for which drop is true. drop is given each line's number too.
func withoutLines(blocks []block, drop func(line string, number int) bool) (kept []block) {
	for _, b := range blocks {
		if b.kind == ast.KindParagraph || b.kind == ast.KindList {
			var lines []string
			for i, line := range strings.Split(b.text, "\n") {
				if !drop(line, b.line+i) {
					lines = append(lines, line)
				}
			}
			b.text = strings.Join(lines, "\n")
		}
		kept = appendBlock(kept, b)
	}
	return kept
}

// appendBlock adds b unless it has been emptied.
func appendBlock(blocks []block, b block) []block {
	if b.text = trimBlankLines(b.text); b.text != "" || b.level > 0 {
		return append(blocks, b)
	}
	if len(blocks) > 0 {
		blocks[len(blocks)-1].gap = ""
	}
	return blocks
}

// A referenceParser is goldmark's link parser, noting where each reference
// link's label lies, which the tree does not say. Sections are shown apart, so
// a link cannot rely on a definition elsewhere in the file.
type referenceParser struct {
	parser.InlineParser
	inlined edits // which put each link's target in its label's place
	growth  int   // the size of those targets
}

func (p *referenceParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	_, before := reader.Position()
	node := p.InlineParser.Parse(parent, reader, context)
	_, after := reader.Position()
	note := func(reference *ast.ReferenceLink, destination, title []byte) {
		if reference == nil || isFootnote(reference.Value) {
			return
		}
		if p.growth += len(destination) + len(title); p.growth <= maxDocument {
			// The label is the "[b]" of "[a][b]", or the empty span after "[a]".
			p.inlined = append(p.inlined, markdown.Edit{Start: before.Start + 1, End: max(after.Start, before.Start+1), With: inlineTarget(destination, title)})
		}
	}
	switch link := node.(type) {
	case *ast.Link:
		note(link.Reference, link.Destination, link.Title)
	case *ast.Image:
		note(link.Reference, link.Destination, link.Title)
	}
	return node
}

func (p *referenceParser) CloseBlock(parent ast.Node, reader text.Reader, context parser.Context) {
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, reader, context)
}

// A one-word footnote has the syntax of a link definition.
func isFootnote(label []byte) bool { return bytes.HasPrefix(label, []byte("^")) }

// edits returns the changes that make the links of the parsed document inline
// and remove its definitions.
func (p *referenceParser) edits(root ast.Node) (edits, *fault.Error) {
	if p.growth > maxDocument {
		return nil, fault.New("its reference links expand to over %d MiB", maxDocument>>20).
			Next("move embedded images into files of their own")
	}
	all := p.inlined
	for node := range markdown.Nodes(root) {
		if definition, ok := node.(*ast.LinkReferenceDefinition); ok && !isFootnote(definition.Label) {
			lines := definition.Lines()
			all = append(all, markdown.Edit{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop})
		}
	}
	slices.SortStableFunc(all, func(a, b markdown.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return all, nil
}

// inlineTarget returns the parenthesis of an inline link.
func inlineTarget(destination, title []byte) string {
	target := string(destination)
	if target == "" || strings.ContainsAny(target, " \t") || strings.Count(target, "(") != strings.Count(target, ")") {
		target = "<" + target + ">"
	}
	if len(title) > 0 {
		target += ` "` + strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`, "\n", " ").Replace(string(title)) + `"`
	}
	return "(" + target + ")"
}

// edits are sorted by their start.
type edits []markdown.Edit

// apply returns source[start:end] with the edits that lie within it.
func (all edits) apply(source string, start, end int) string {
	first, _ := slices.BinarySearchFunc(all, start, func(e markdown.Edit, start int) int { return cmp.Compare(e.Start, start) })
	var out strings.Builder
	for _, e := range all[first:] {
		if e.End > end {
			break
		}
		if e.Start >= start {
			out.WriteString(source[start:e.Start])
			out.WriteString(e.With)
			start = e.End
		}
	}
	return out.String() + source[start:end]
}
