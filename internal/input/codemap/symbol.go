package codemap

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/scan"
)

// Bounds on a sentence, a one-line signature and a shown value, in characters.
const (
	maxSentence  = 300
	maxSignature = 500
	maxValue     = 100
)

// A symbol is part of a public API.
type symbol struct {
	kind, owner, name string
	signature, doc    string
	file              string
}

func (s symbol) id() string { return strings.TrimPrefix(s.owner+"."+s.name, ".") }

// docLink matches a link in a Go comment, such as [io.Reader], and not an index such as s[i].
var docLink = lazy.Regexp(`(^|[\s(])\[(\*?[\pL_][\w./]*)\](\W|$)`)

func reduce(scanned *scan.File) *file {
	f := &file{path: scanned.Path, isTest: isTest(scanned.Path)}
	source := make(map[string]string, len(scanned.Snippets))
	for _, s := range scanned.Snippets {
		source[s.FactID] = s.Content
	}
	isGo := scanned.Language == "go"
	for _, fact := range scanned.Facts {
		if isGo && strings.Contains(fact.Doc, "[") {
			fact.Doc = docLink().ReplaceAllString(fact.Doc, "$1$2$3")
		}
		owner, _, _ := strings.Cut(strings.ReplaceAll(fact.Receiver, "<", "["), "[")
		owner = strings.Trim(owner, "*() ")
		switch {
		case fact.Kind == "package":
			f.pkg, f.doc = fact.Name, fact.Doc
		case fact.Kind == "import":
			f.imports = append(f.imports, fact.Target)
		case fact.Kind == "test":
			f.tests = append(f.tests, fact.Name)
		case !fact.Exported || f.isTest || isGo && owner != "" && !token.IsExported(owner):
		default:
			s := symbol{kind: fact.Kind, owner: owner, name: fact.Name, doc: markdown.Summary(paragraph(fact.Doc), maxSentence), file: f.path}
			if isGo {
				s.signature = goSignature(fact, source[fact.ID])
			} else {
				s.signature = oneLine(fact.Signature)
			}
			f.api = append(f.api, s)
		}
	}
	return f
}

// isTest goes by the conventions of each language's test runners.
func isTest(file string) bool {
	name := stem(path.Base(file))
	switch path.Ext(file) {
	case ".go":
		return strings.HasSuffix(name, "_test")
	case ".java":
		return strings.Contains("/"+file, "/test/") || strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests")
	}
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || path.Ext(name) == ".test" || path.Ext(name) == ".spec" ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(f string) bool { return f == "test" || f == "tests" || f == "__tests__" })
}

func paragraph(doc string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(doc), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

var unwrapped = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

func oneLine(signature string) string {
	runes := []rune(unwrapped.Replace(strings.Join(strings.Fields(signature), " ")))
	if len(runes) > maxSignature {
		return string(runes[:maxSignature]) + "…"
	}
	return string(runes)
}

// goSignature prints a declaration afresh, with no comment, private field or long value.
func goSignature(fact scan.Fact, snippet string) string {
	source := fact.Signature
	switch fact.Kind {
	case "type", "interface":
		// Only the snippet has the type's parameters.
		if text := printGo(snippet, fact.Name); text != "" {
			return text
		}
		source = "type " + fact.Name + " " + source
	case "const", "var":
		source = fact.Kind + " " + source
	}
	if text := printGo(source, fact.Name); text != "" {
		return text
	}
	return oneLine(source) // redaction has spoilt its syntax
}

// printGo returns the declaration of name in source, or "".
func printGo(source, name string) string {
	tree, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+source, parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	var text string
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Name.Name == name {
				text = printed(n)
			}
		case *ast.TypeSpec:
			if n.Name.Name == name {
				ast.Inspect(n.Type, hidePrivate)
				text = "type " + printed(n)
			}
		case *ast.GenDecl:
			if (n.Tok == token.CONST || n.Tok == token.VAR) && len(n.Specs) > 0 {
				value := n.Specs[0].(*ast.ValueSpec)
				if slices.ContainsFunc(value.Values, isBody) {
					value.Values = nil
				}
				text = n.Tok.String() + " " + printed(value)
			}
			return n.Tok == token.TYPE
		}
		return text == ""
	})
	return text
}

// printed has no positions to go by, so the source's line breaks are lost.
func printed(n ast.Node) string {
	var b strings.Builder
	if format.Node(&b, token.NewFileSet(), n) != nil {
		return ""
	}
	return b.String()
}

func isBody(value ast.Expr) bool {
	text := printed(value)
	return len(text) > maxValue || strings.Contains(text, "\n") || strings.Contains(text, "func(")
}

func hidePrivate(n ast.Node) bool {
	var fields *ast.FieldList
	switch n := n.(type) {
	case *ast.StructType:
		fields = n.Fields
	case *ast.InterfaceType:
		fields = n.Methods
	default:
		return true
	}
	fields.List = slices.DeleteFunc(fields.List, func(f *ast.Field) bool {
		named := len(f.Names) > 0
		f.Names = slices.DeleteFunc(f.Names, func(name *ast.Ident) bool { return !name.IsExported() })
		return named && len(f.Names) == 0
	})
	return true
}
