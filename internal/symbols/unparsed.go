//go:build cgo

package symbols

import (
	"bytes"
	"slices"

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

// checkShape refuses the trees on which a query takes quadratic time.
func (o *outline) checkShape(errs []*sitter.Node) error {
	for _, e := range errs {
		if e.ChildCount() > maxUnparsed {
			return o.syntaxError(e)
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

// checkSyntax decides whether the file does not parse. An error within a body that is
// properly closed hides no declaration, and is often only syntax newer than the grammar.
func (o *outline) checkSyntax(errs []*sitter.Node) error {
	if len(errs) > 0 && o.macros {
		if at, ok := findCPlusPlus(o.text); ok {
			return fault.New("this is C++, which engram9 does not read").At(o.path, o.line(at))
		}
		if o.mostlySound() {
			return nil
		}
		return o.syntaxError(errs[0])
	}
	for _, n := range errs {
		e := o.span(n)
		if i := lastStarting(o.locals, e.start); i < 0 || e.end >= o.locals[i].end {
			return o.syntaxError(n)
		}
	}
	return nil
}

func (o *outline) syntaxError(n *sitter.Node) error {
	return fault.New("syntax error: cannot be read as %s", o.file.Language).At(o.path, o.line(o.span(n).start)).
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

// mostlySound tells code with macros from garbage: a tenth of the text that is not
// comment lies in includes and in declarations that start without an error.
func (o *outline) mostlySound() bool {
	sound := slices.Clone(o.importSpans)
	for _, d := range o.kept {
		if n := d.nameNode; !d.whole.HasError() || d.body != nil && !n.HasError() {
			sound = append(sound, o.span(d.whole))
		}
	}
	code, read := len(o.text), 0
	for _, t := range o.trivia {
		code -= t.end - t.start
	}
	for _, s := range outermost(sound) {
		read += s.end - s.start
	}
	return read*10 >= code && bytes.IndexByte(o.text, 0) < 0
}
