//go:build cgo

package symbols

import (
	"cmp"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/engram9/engram9/internal/text/lazy"
)

// scriptRules serve JavaScript and TypeScript.
var scriptRules = rules{shape: shapeScript, judge: judgeScript, finish: (*outline).headerDoc}

var (
	commonExport = lazy.Regexp(`^(?:module\.exports|(?:module\.)?exports\.([\w$]+))$`)
	scriptMember = lazy.Regexp(`^([\w$.]+?)(?:\.prototype)?\.([\w$]+)$`)
	scriptImport = lazy.Regexp(`^(?:require\(['"][^'"]*['"]\)[\w$.]*$|void 0$|exports\.)`)
)

// shapeScript makes a binding what its value is.
func shapeScript(o *outline, d *decl) []*decl {
	if d.Kind != Var {
		if n := d.nameNode; n.Type() == "string" || n.Type() == "template_string" {
			text := o.content(n)
			d.Name = clipText(oneLine(text[1:max(1, len(text)-1)]), maxValue)
		}
		return []*decl{d}
	}
	d.nameNode = cmp.Or(d.nameNode, d.node.ChildByFieldName("name"), d.node.ChildByFieldName("property"))
	if d.nameNode == nil {
		return nil
	}
	if d.whole.Child(0).Type() == "const" {
		d.Kind = Const
	}
	value := cmp.Or(d.node.ChildByFieldName("value"), d.node.ChildByFieldName("right"))
	const wrappers = "parenthesized_expression as_expression satisfies_expression assignment_expression"
	for value != nil && oneOf(value.Type(), wrappers) && value.NamedChildCount() > 0 {
		value = cmp.Or(value.ChildByFieldName("right"), value.NamedChild(0))
	}
	if value != nil {
		switch value.Type() {
		case "arrow_function", "function_expression", "generator_function":
			d.Kind, d.body = Func, value.ChildByFieldName("body")
		case "class":
			d.Kind, d.body, d.holds = Type, value.ChildByFieldName("body"), true
		case "object":
			d.body, d.holds = value, true
		default:
			if s := o.span(value); scriptImport().Match(o.text[s.start:min(s.end, s.start+maxValue)]) {
				return nil
			}
		}
	}
	switch d.nameNode.Type() {
	case "member_expression":
		return shapeAssignment(o, d, value)
	case "object_pattern", "array_pattern":
		return destructure(d)
	}
	return []*decl{d}
}

// shapeAssignment reads the declarations of CommonJS and of prototypes.
func shapeAssignment(o *outline, d *decl, value *sitter.Node) []*decl {
	if value == nil || value.Type() == "identifier" {
		return nil
	}
	target := o.content(d.nameNode)
	if m := commonExport().FindStringSubmatch(target); m != nil {
		own := ""
		if d.body != nil {
			own = o.content(value.ChildByFieldName("name"))
		}
		d.Name, d.Exported = cmp.Or(m[1], own, "default"), true
		if m[1] == "" && value.Type() == "object" {
			d.Kind, d.Name = moduleKind, "exports"
		}
	} else if m := scriptMember().FindStringSubmatch(target); m != nil && d.Kind == Func {
		d.Receiver, d.Name = m[1], m[2]
	} else if m != nil && m[2] == "prototype" && d.holds {
		d.Kind, d.Name = implKind, m[1]
	} else {
		return nil
	}
	return []*decl{d}
}

// destructure returns a declaration for each name that a pattern binds.
func destructure(d *decl) []*decl {
	var all []*decl
	for todo := []*sitter.Node{d.nameNode}; len(todo) > 0; todo = todo[1:] {
		switch n := todo[0]; n.Type() {
		case "identifier", "shorthand_property_identifier_pattern":
			one := *d
			one.nameNode, one.node, one.body, one.holds = n, d.whole, nil, false
			all = append(all, &one)
		case "pair_pattern", "assignment_pattern", "object_assignment_pattern":
			if inner := cmp.Or(n.ChildByFieldName("value"), n.ChildByFieldName("left")); inner != nil {
				todo = append(todo, inner)
			}
		case "object_pattern", "array_pattern", "rest_pattern":
			todo = append(todo, childNodes(n)...)
		}
	}
	return all
}

func judgeScript(o *outline, d *decl) bool {
	if d.Kind == Test {
		callee, _, _ := strings.Cut(d.Signature, "(")
		return !strings.Contains(callee, "describe") && !strings.Contains(callee, "suite")
	}
	switch owner := d.owner; {
	case d.member():
		d.Exported = owner.Exported && !d.says("private") && !d.says("protected") && !strings.HasPrefix(d.Name, "#")
	case owner != nil && owner.body.Type() == "object":
		d.Symbol.Symbol, d.Exported = d.Name, true
	case owner != nil:
		d.Exported = owner.Exported && (d.says("export") || owner.says("declare"))
	default:
		ambient := d.Kind == moduleKind && d.says("declare")
		d.Exported = d.Exported || ambient || d.says("export") || o.exports[cmp.Or(d.Receiver, d.Name)]
	}
	if d.Exported && d.owner == nil && d.Receiver == "" {
		o.exports[d.Name] = true // for methods assigned to it further down
	}
	return true
}
