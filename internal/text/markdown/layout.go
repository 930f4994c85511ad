package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/engram9/engram9/internal/text/conflict"
)

// layoutEdits returns the edits that fix the shape of blocks: they close
// fences, defuse conflict markers and expand the tabs that act as indentation.
func (d document) layoutEdits() []Edit {
	var edits []Edit
	codeAt := map[int]int{} // where code starts, by the offset of its line
	for n := range Nodes(d.root) {
		if n.Type() == ast.TypeBlock && n.IsRaw() {
			for _, line := range lines(n) {
				codeAt[d.lineStart(min(line.Start, line.Stop-1))] = line.Start
			}
		}
		if f, ok := noted[*fence](n); ok {
			edits = append(edits, d.fenceEdits(n, f)...)
		}
	}
	offset := 0
	for line := range strings.Lines(d.src) {
		prefix := line[:len(line)-len(strings.TrimLeft(line, containerChars))]
		code, isCode := codeAt[offset]
		if isCode {
			prefix = d.src[offset:code]
		}
		if conflict.IsMarker(line) && (!isCode || prefix != "") {
			edits = append(edits, escape(offset))
		}
		if strings.Contains(prefix, "\t") {
			edits = append(edits, Edit{offset, offset + len(prefix), expandTabs(prefix)})
		}
		offset += len(line)
	}
	return edits
}

// containerChars are those that quote and list markers are made of.
const containerChars = " \t>-+*0123456789.)"

// expandTabs fixes the width of tabs, which a prefix would otherwise change.
func expandTabs(prefix string) string {
	var out []byte
	for _, c := range []byte(prefix) {
		if c == '\t' {
			out = append(out, "    "[len(out)%4:]...)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// A fence holds the offsets of the markers around a fenced code block.
type fence struct {
	open  int
	close int // 0 if there is none
}

// A fenceLocator notes a *fence on each block that its parser opens.
type fenceLocator struct{ parser.BlockParser }

func (p fenceLocator) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := r.PeekLine()
	n, state := p.BlockParser.Open(parent, r, pc)
	if n != nil {
		note(n, &fence{open: markerOffset(r.Source(), line)})
	}
	return n, state
}

func (p fenceLocator) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	_, line := r.PeekLine()
	state := p.BlockParser.Continue(n, r, pc)
	if f, ok := noted[*fence](n); ok && state&parser.Close != 0 {
		f.close = markerOffset(r.Source(), line)
	}
	return state
}

func markerOffset(src []byte, line text.Segment) int {
	return line.Start + slices.IndexFunc(src[line.Start:], func(c byte) bool { return c == '`' || c == '~' })
}

// fenceEdits makes a fenced block end where it seems to, whatever is put
// before its lines and after it. The code itself stays the same.
func (d document) fenceEdits(n ast.Node, f *fence) []Edit {
	c := d.src[f.open]
	length := run(d.src[f.open:], c)
	if f.close == 0 && n.Parent() == d.root {
		return []Edit{insert(len(d.src), "\n"+d.src[f.open:f.open+length])}
	}
	needed := length
	for _, line := range lines(n) {
		// A prefix narrows a tab, which can turn such a line into the closing fence.
		code := d.src[line.Start:line.Stop]
		if rest := strings.TrimLeft(code, " \t"); strings.Contains(code[:len(code)-len(rest)], "\t") {
			needed = max(needed, run(rest, c)+1)
		}
	}
	if needed == length {
		return d.indentEdits(n, f)
	}
	more := strings.Repeat(string(c), needed-length)
	if f.close == 0 {
		return []Edit{insert(f.open, more)}
	}
	return []Edit{insert(f.open, more), insert(f.close, more)}
}

// indentEdits moves conflict markers in a fenced block off the margin, where
// git looks for them. A fence's own indentation is not part of its code.
func (d document) indentEdits(n ast.Node, f *fence) []Edit {
	var markers, all []Edit
	for _, line := range lines(n) {
		if at(d.src, line.Start) == '\n' {
			continue
		}
		all = append(all, insert(line.Start, " "))
		if at(d.src, line.Start-1) == '\n' && conflict.IsMarker(d.src[line.Start:]) {
			markers = append(markers, insert(line.Start, " "))
		}
	}
	if len(markers) == 0 || d.lineStart(f.open) < f.open {
		return markers
	}
	return append(all, insert(f.open, " "), Edit{d.lineStart(f.close), f.close, " "})
}

// fenced returns text as one fenced code block.
func fenced(text string) string {
	marker := FenceFor(text)
	rows := strings.Split(marker+"\n"+text+"\n"+marker, "\n")
	if slices.ContainsFunc(rows, conflict.IsMarker) {
		for i, row := range rows {
			if row != "" {
				rows[i] = " " + row
			}
		}
	}
	return strings.Join(rows, "\n")
}

// FenceOf returns the run of backticks or tildes with which line opens or
// closes a code block, or "".
func FenceOf(line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, line[:3]) {
		return ""
	}
	return line[:len(line)-len(info)]
}

// FenceAfter returns the fence that is open after line, given the one that was open before it.
func FenceAfter(open, line string) string {
	if mark := FenceOf(line); open == "" {
		return mark
	} else if strings.HasPrefix(mark, open) {
		return ""
	}
	return open
}

// FenceFor returns a fence that nothing in code can close.
func FenceFor(code string) string { return strings.Repeat("`", max(3, longestRun(code, '`')+1)) }
