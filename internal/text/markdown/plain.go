package markdown

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/engram9/engram9/internal/text/prose"
)

// Plain strips the markup from text, for a title or a one-line description.
// Labels, code and the numbers of list items stay; white space is collapsed.
func Plain(text string) string {
	text = trimBlankLines(printable(text))
	if Tangled(text) {
		return oneLine(text)
	}
	var out strings.Builder
	doc := parse(allowedParser(), text)
	doc.writePlain(&out, doc.root)
	return oneLine(out.String())
}

func (d document) writePlain(out *strings.Builder, parent ast.Node) {
	for i, n := 0, parent.FirstChild(); n != nil; i, n = i+1, n.NextSibling() {
		if list, ok := parent.(*ast.List); ok && list.IsOrdered() {
			out.WriteString(strconv.Itoa(list.Start+i) + string(list.Marker) + " ")
		}
		switch n := n.(type) {
		case *ast.Text:
			out.WriteString(d.plainText(n))
		case *ast.AutoLink:
			out.WriteString(d.address(n))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			out.WriteString(d.code(n))
		default:
			d.writePlain(out, n)
		}
		if n.Type() == ast.TypeBlock {
			out.WriteByte(' ')
		}
	}
}

func (d document) plainText(n *ast.Text) string {
	text := d.src[n.Segment.Start:n.Segment.Stop]
	if n.IsRaw() {
		return text
	}
	if n.PreviousSibling() == nil && isParagraph(n.Parent()) && isHeading(d.src[n.Segment.Start:]) {
		text = strings.TrimLeft(text, "#")
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		text += " "
	}
	return unescape(text)
}

// Summary returns the first sentence of plain text on one line. One of more
// than max runes is cut at a word boundary and ends in "…", which counts.
func Summary(text string, max int) string {
	if max <= 0 {
		return ""
	}
	first := prose.FirstSentence(oneLine(text), prose.Written)
	if utf8.RuneCountInString(first) <= max {
		return first
	}
	head := []rune(first)[:max]
	cut := max - 1
	for cut > 0 && head[cut] != ' ' && !isUnspaced(head[cut]) {
		cut--
	}
	if cut == 0 {
		cut = max - 1
	}
	return strings.TrimRight(string(head[:cut]), " ,;:") + "…"
}

// isUnspaced reports whether r is of a script that puts no space between words.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
