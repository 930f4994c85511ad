//go:build cgo

package symbols

import (
	"bytes"
	"slices"
	"sort"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/engram9/engram9/internal/fault"
)

// checkAngles refuses a<b<c<… before parsing: each could open type arguments, and
// the parser keeps every reading.
func (o *outline) checkAngles() error {
	open := 0
	for i, b := range o.text {
		switch {
		case b == '>' || b == ';':
			open = 0
		case b == '<' && i > 0 && o.text[i-1] != '<' && o.text[i+1] != '<':
			if open++; open > maxDepth {
				return o.tooDeep(maxDepth, i)
			}
		}
	}
	return nil
}

// checkShape refuses C++, and the trees on which a query takes quadratic time.
func (o *outline) checkShape() error {
	if len(o.errs) > 0 && o.macros {
		// A C++ header has the same extension as one that serves both languages.
		if m := cPlusPlus().FindIndex(o.text); m != nil && !bytes.Contains(o.text, []byte("__cplusplus")) {
			return fault.New("this is C++, which engram9 does not read").At(o.path, o.line(m[0]))
		}
	}
	for _, e := range o.errs {
		if e.ChildCount() > maxUnparsed {
			return o.syntaxError(o.span(e).start)
		}
	}
	// Brackets in strings count too, so they only say where to look.
	depth, most, at := 0, 0, 0
	for i, b := range o.text {
		switch b {
		case '(', '[', '{':
			if depth++; depth > most {
				most, at = depth, i
			}
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	cursor := sitter.NewTreeCursor(o.root)
	defer cursor.Close()
	for depth = 0; cursor.GoToFirstChildForByte(uint32(at)) >= 0; depth++ {
		if depth == maxDepth {
			return o.tooDeep(maxDepth, at)
		}
	}
	return nil
}

// firstHarmful returns the first error that may have cost a declaration, or made one up.
func (o *outline) firstHarmful() *sitter.Node {
	sound := -1 // the last body that was found to be closed
	for _, n := range o.errs {
		e := o.span(n)
		if i := o.localAround(e); i >= 0 && (i == sound || balanced(o.seen[o.locals[i].start:o.locals[i].end])) {
			sound = i
			continue
		}
		if text := o.spelling(n); !balanced(text) || bytes.IndexByte(text, '\n') >= 0 || !o.withinDeclaration(e) && !o.byMacro(e) {
			return n
		}
	}
	return nil
}

// spelling returns the text of an error: what is there, or what is missing.
func (o *outline) spelling(n *sitter.Node) []byte {
	if n.IsMissing() {
		return []byte(n.Type())
	}
	return o.seen[n.StartByte():o.span(n).end]
}

// localAround returns the index of the body of locals that holds s, or -1.
func (o *outline) localAround(s span) int {
	if i := lastStarting(o.locals, s.start); i >= 0 && (s.end < o.locals[i].end || o.indented && s.end == o.locals[i].end) {
		return i
	}
	return -1
}

// withinDeclaration reports whether an error is clear of the name and the end of the
// last declaration to start before it, as in its parameters.
func (o *outline) withinDeclaration(e span) bool {
	i := sort.Search(len(o.found), func(i int) bool { return o.found[i].at.start > e.start }) - 1
	if i < 0 || o.found[i].nameNode == nil {
		return false
	}
	d := o.found[i]
	named, end := int(d.nameNode.EndByte()), d.at.end
	if d.holds {
		end = int(d.body.StartByte()) // among its members, an error may be one of them
	}
	return named < e.start && e.end < end && bytes.ContainsAny(o.seen[named:e.start], "<([{:=")
}

// byMacro reports whether a macro could explain an error, as in "API int f(void)".
func (o *outline) byMacro(e span) bool {
	return o.macros && cMacroUse().Match(o.seen[max(e.start-lexChunk, o.lineStart(e.start)):min(e.end+lexChunk, o.lineEnd(e.end))])
}

func balanced(text []byte) bool {
	count := func(bracket string) int { return bytes.Count(text, []byte(bracket)) }
	return count("(") == count(")") && count("[") == count("]") && count("{") == count("}")
}

// gaps returns the lines of the remaining errors and of the skipped parts. Those in a
// function's body hide no declaration.
func (o *outline) gaps(skipped []span) (gaps []Gap) {
	var lines []span
	for _, n := range o.errs {
		skipped = append(skipped, o.span(n))
	}
	for _, s := range skipped {
		if o.localAround(span{s.start + 1, s.end}) < 0 {
			lines = append(lines, span{o.lineStart(s.start), o.lineEnd(s.end)})
		}
	}
	for _, s := range outermost(lines) {
		gaps = append(gaps, Gap{o.line(s.start), o.str(s)})
	}
	return gaps
}

func (o *outline) syntaxError(at int) error {
	return fault.New("syntax error: cannot be read as %s", Language(o.path)).At(o.path, o.line(at)).
		Next("fix the syntax at or after this line")
}

func (o *outline) tooDeep(limit, at int) error {
	return fault.New("code is nested more than %d deep", limit).At(o.path, o.line(at)).
		Next("flatten it, or leave the file out of the scan")
}

// errorNodes returns the outermost errors and the missing tokens, in order.
func (o *outline) errorNodes() []*sitter.Node {
	var errs []*sitter.Node
	for todo := []*sitter.Node{o.root}; len(todo) > 0; {
		n := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if !n.HasError() {
			continue
		}
		before := len(todo)
		if !n.IsError() {
			todo = append(todo, slices.DeleteFunc(childNodes(n), func(c *sitter.Node) bool { return !c.HasError() })...)
			slices.Reverse(todo[before:])
		}
		if len(todo) == before {
			errs = append(errs, n)
		}
	}
	return errs
}
