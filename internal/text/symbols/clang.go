//go:build cgo

package symbols

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

var cRules = rules{shape: shapeC, judge: judgeC, finish: finishC, macros: true}

var cTestFile = lazy.Regexp(`(^|/)(tests?/|test_[^/]*$)|_tests?\.c$`)

// shapeC finds a declarator's name. What is nearest to the name tells a function
// from a pointer to one.
func shapeC(_ *outline, d *decl) []*decl {
	d.holds = false // C has one scope for types
	nearest := ""
	for strings.HasSuffix(d.nameNode.Type(), "_declarator") {
		kind := d.nameNode.Type()
		if kind != "parenthesized_declarator" && kind != "attributed_declarator" {
			nearest = kind
		}
		if d.nameNode = cmp.Or(d.nameNode.ChildByFieldName("declarator"), d.nameNode.NamedChild(0)); d.nameNode == nil {
			return nil
		}
	}
	switch {
	case d.Kind == Var && nearest == "function_declarator":
		d.Kind = Func
	case d.Kind == Func && d.body != nil && nearest != "function_declarator":
		return nil // a macro before a block
	}
	return []*decl{d}
}

func judgeC(o *outline, d *decl) bool {
	// A type or a macro has no linkage: it is shared by being in a header.
	header := strings.HasSuffix(strings.ToLower(o.path), ".h")
	linked := d.whole.Type() == "declaration" || d.whole.Type() == "function_definition"
	d.Exported = linked && !d.says("static") || !linked && header
	switch {
	case d.Kind == Var && d.says("const") && !d.says("extern"):
		d.Kind = Const
	case d.Kind == Func && d.body != nil && strings.HasPrefix(d.Name, "test") && cTestFile().MatchString(o.path):
		d.Kind = Test
	}
	return true
}

// finishC drops a prototype of a function that the file defines, and the tag in
// "typedef struct x {…} x".
func finishC(o *outline) {
	o.headerDoc()
	defined, typedefs := map[string]*decl{}, map[string]*decl{}
	for _, d := range o.kept {
		switch d.whole.Type() {
		case "function_definition":
			defined[d.Name] = d
		case "type_definition":
			typedefs[d.Name] = d
		}
	}
	o.kept = slices.DeleteFunc(o.kept, func(d *decl) bool {
		if def := defined[d.Name]; def != nil && d.Kind == Func && d.whole.Type() == "declaration" {
			def.Doc, def.Exported = cmp.Or(def.Doc, d.Doc), def.Exported && d.Exported
			return true
		}
		t := typedefs[d.Name]
		return t != nil && d.Kind == Type && d.body != nil && t.Start <= d.Start && d.End <= t.End
	})
	slices.SortStableFunc(o.kept, func(a, b *decl) int { return a.Start - b.Start })
}

const (
	cMacro = `(?:__\w+|[A-Z][A-Z0-9_]+)`
	cArgs  = `\((?:[^();{}]|\([^();{}]*\))*\)`
)

// Uses of macros that stand where the grammar allows nothing, and derail what follows.
// Each group of a pattern is overwritten with fill.
var cDisguises = []struct {
	pattern func() *regexp.Regexp
	fill    byte
}{
	// __BEGIN_DECLS, or extern "C" { and its brace
	{lazy.Regexp(`(?m)^(\w*(?:BEGIN|END)_(?:C_)?DECLS\b|#\s*if.*__cplusplus.*\s*(?:extern "C"\s*\{|\}).*\s*#\s*endif)`), ' '},
	// EXPORT(int) name(
	{lazy.Regexp(`(?m)^(?:extern +)?[A-Z][A-Z0-9_]+( ?\([\w *]+\))\s+(?:\w+ +)?[a-zA-Z]\w*[a-z]\w* *\(`), '_'},
	// void (WINAPI *name)(
	{lazy.Regexp(`\((` + cMacro + `) +\* *\w+\)\s*\(`), ' '},
	// name OF((int a));
	{lazy.Regexp(`\w[ \t]+([A-Z][A-Z_]+ ?\()` + cArgs + `(\));`), ' '},
	// int name(void) __THROW NONNULL(1);
	{lazy.Regexp(`(?m)^[a-zA-Z_][^(){};=#/\n]*(?:\n\w*)?[a-z0-9]\s*` + cArgs + `((?:\s+` + cMacro + `(?:\s*` + cArgs + `)?)+)\s*;`), ' '},
}

var (
	// int WINAPI name(
	cConvention = lazy.Regexp(`(?m)^[ \t]*(?:\w+[ \t*]+)*(\w+)[ \t*]+(` + cMacro + `)\s+\w+\s*\(`)
	cQualifiers = []string{"static", "extern", "inline", "const", "volatile", "struct", "union", "enum", "typedef"}
	cMacroUse   = lazy.Regexp(`\b` + cMacro + `\b|\w ?\(|\S = |#`)
	cCondition  = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(?:if|el|endif)(?:\\\n|/\*(?s:.*?)\*/|.)*`)
	cPlusPlus   = lazy.Regexp(`(?m)^[ \t]*(?:(?:public|private|protected):$|namespace \w+\s*\{|template ?<)`)
)

// hideMacros rewrites the commonest uses of macros as plain C, and keeps every offset.
func hideMacros(text []byte) []byte {
	text = bytes.Clone(text)
	for _, d := range cDisguises {
		for _, m := range d.pattern().FindAllSubmatchIndex(text, -1) {
			for group := range slices.Chunk(m[2:], 2) {
				overwrite(text[group[0]:group[1]], d.fill)
			}
		}
	}
	for _, m := range cConvention().FindAllSubmatchIndex(text, -1) {
		if !slices.Contains(cQualifiers, string(text[m[2]:m[3]])) { // or else the macro is the type
			overwrite(text[m[4]:m[5]], ' ')
		}
	}
	return text
}

// hideConditions blanks #if and its kin, which can cut across any block.
func hideConditions(text []byte) []byte {
	text = bytes.Clone(text)
	for _, m := range cCondition().FindAllIndex(text, -1) {
		overwrite(text[m[0]:m[1]], ' ')
	}
	return text
}

func overwrite(part []byte, fill byte) {
	for i, b := range part {
		if b != '\n' {
			part[i] = fill
		}
	}
}
