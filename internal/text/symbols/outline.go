//go:build cgo

package symbols

import (
	"cmp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// Kinds that only give a name to what they hold.
const (
	moduleKind  Kind = "module"
	implKind    Kind = "impl"
	packageKind Kind = "package"
)

// A reading is what every parse of one file shares.
type reading struct {
	*grammar
	path   string
	budget int // of chunks that the lexer may yet read
}

// An outline is one parse of a file.
type outline struct {
	source
	*reading
	seen []byte // text as the parser gets it, with the same offsets
	root *sitter.Node
	errs []*sitter.Node
	file File

	found, kept []*decl
	prefixes    []prefix
	locals      []span
	exports     map[string]bool // names exported apart from their declarations
}

// A decl is a match that may become a Symbol.
type decl struct {
	Symbol
	node, nameNode, body *sitter.Node
	whole                *sitter.Node // the statement, which may declare other names too
	head                 *sitter.Node // the signature's last token, where that is not just before the body
	at                   span
	pattern              int
	holds                bool // the body's declarations are members, not locals
	first                int  // where the statement's first declarator starts, if it has several
	owner                *decl
	attributes           []string
}

// collect runs the query. queries/README.md lists the captures.
func (o *outline) collect(query *sitter.Query) {
	names := make([]string, query.CaptureCount())
	for i := range names {
		names[i] = query.CaptureNameForId(uint32(i))
	}
	o.exports = map[string]bool{}
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.Exec(query, o.root)
	for m, ok := cursor.NextMatch(); ok; m, ok = cursor.NextMatch() {
		if slices.ContainsFunc(m.Captures, func(c sitter.QueryCapture) bool { return names[c.Index][0] == '_' }) {
			m = cursor.FilterPredicates(m, o.text)
		}
		o.take(m, names)
	}
	o.prefixes = outermost(o.prefixes)
	slices.SortStableFunc(o.file.Imports, func(a, b Import) int { return a.Line - b.Line })
	o.file.Imports = slices.Compact(o.file.Imports)
}

func (o *outline) take(m *sitter.QueryMatch, names []string) {
	d, imp := decl{pattern: int(m.PatternIndex)}, Import{}
	for _, c := range m.Captures {
		switch name, n := names[c.Index], c.Node; name {
		case "name":
			d.nameNode = n
		case "body":
			d.body = n
		case "head":
			d.head = n
		case "group":
			d.whole = n
		case "local":
			o.locals = append(o.locals, o.span(n))
		case "comment", "attribute", "modifier":
			o.prefixes = append(o.prefixes, prefix{o.span(n), name})
		case "export":
			o.exports[o.content(n)] = true
		case "import":
			imp.Path, imp.Line = strings.Trim(oneLine(o.content(n)), `"'<>`), o.line(o.span(n).start)
		case "member":
			imp.Path = strings.TrimSuffix(imp.Path, ".") + "." + o.content(n)
		case "alias":
			imp.Name = o.content(n)
		default:
			if name[0] != '_' {
				d.Kind, d.node = Kind(name), n
			}
		}
	}
	if imp.Path != "" {
		o.file.Imports = append(o.file.Imports, imp)
	}
	if d.node != nil {
		found := d
		found.whole, found.at = cmp.Or(d.whole, d.node), o.span(d.node)
		found.holds = d.body != nil && d.Kind != Func
		o.found = append(o.found, o.shape(o, &found)...)
	}
}

// nest drops locals and gives each other declaration its owner, in one pass over the file.
func (o *outline) nest() error {
	var open []*decl
	assigned := map[string]bool{}
	for _, d := range o.found {
		if i := lastStarting(o.locals, d.at.start+1); i >= 0 && d.at.end <= o.locals[i].end && d.Kind != Test {
			continue
		}
		for len(open) > 0 && int(open[len(open)-1].body.EndByte()) <= d.at.start {
			open = open[:len(open)-1]
		}
		if len(open) == maxNesting {
			return o.tooDeep(maxNesting, d.at.start)
		}
		if len(open) > 0 {
			d.owner = open[len(open)-1]
		}
		d.Name = cmp.Or(d.Name, clipText(oneLine(o.content(d.nameNode)), maxValue))
		d.qualify()
		o.describe(d)
		keep := o.judge(o, d) && d.Name != "" && d.Kind != moduleKind && d.Kind != implKind
		if d.holds {
			open = append(open, d)
		}
		if d.Kind == Var || d.Kind == Const { // a later assignment declares nothing
			keep = keep && !assigned[d.Symbol.Symbol]
			assigned[d.Symbol.Symbol] = true
		}
		if keep {
			o.kept = append(o.kept, d)
		}
	}
	return nil
}

// order sorts the matches, keeps the first pattern to match each name, finds the
// statements of several names, and settles which bodies hold locals.
func (o *outline) order() {
	slices.SortStableFunc(o.found, func(a, b *decl) int { return cmp.Or(compareSpans(a.at, b.at), a.pattern-b.pattern) })
	named, members, firsts := map[*sitter.Node]bool{}, map[span]bool{}, map[*sitter.Node]*decl{}
	o.found = slices.DeleteFunc(o.found, func(d *decl) bool {
		if named[d.nameNode] {
			return true
		}
		named[d.nameNode] = true
		if d.holds && d.Kind != Test {
			members[o.span(d.body)] = true
		}
		if first := firsts[d.whole]; first == nil {
			firsts[d.whole] = d
		} else if d.node != d.whole {
			first.first, d.first = first.at.start, first.at.start
		}
		return false
	})
	o.locals = outermost(slices.DeleteFunc(o.locals, func(s span) bool { return members[s] }))
}

// member reports whether a type or an object, rather than a module, holds d.
func (d *decl) member() bool { return d.owner != nil && d.owner.Kind != moduleKind }

func (d *decl) qualify() {
	if d.member() && d.Kind != Test {
		d.Receiver = d.owner.Symbol.Symbol
	}
	switch d.Symbol.Symbol = d.Name; {
	case d.Receiver != "":
		d.Symbol.Symbol = d.Receiver + "." + d.Name
	case d.owner != nil && d.Kind == Test:
		d.Symbol.Symbol = d.owner.Symbol.Symbol + " > " + d.Name
	case d.owner != nil && d.owner.Kind == moduleKind:
		d.Symbol.Symbol = d.owner.Symbol.Symbol + "." + d.Name
	}
	if d.Kind == Func && d.Receiver != "" {
		d.Kind = Method
	} else if d.Kind != Method {
		d.Receiver = ""
	}
}

// says reports whether a word comes before the name in the signature.
func (d *decl) says(word string) bool {
	words := strings.FieldsFunc(d.Signature, func(r rune) bool { return strings.ContainsRune(" *(=<,;:", r) })
	if i := slices.Index(words, d.Name); i >= 0 {
		words = words[:i]
	}
	return slices.Contains(words, word)
}

func asMatched(_ *outline, d *decl) []*decl { return []*decl{d} }
