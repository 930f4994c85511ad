package symbols

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// A goFile is one Go file as it is being read.
type goFile struct {
	File
	src    []byte
	lines  *token.File
	isTest bool
}

func parseGo(name string, src []byte) (*File, error) {
	set := token.NewFileSet()
	base := set.Base()
	tree, err := parser.ParseFile(set, name, src, parser.ParseComments|parser.SkipObjectResolution)
	g := goFile{src: src, lines: set.File(token.Pos(base)), isTest: strings.HasSuffix(name, "_test.go")}
	if err != nil {
		return nil, g.syntaxError(name, err)
	}
	g.File = File{Language: "go", Package: tree.Name.Name, PackageLine: g.line(tree.Package), Doc: goDoc(tree.Doc)}
	g.Symbols = make([]Symbol, 0, len(tree.Decls))
	for _, decl := range tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			g.function(decl)
		case *ast.GenDecl:
			g.group(decl)
		}
	}
	file := g.File // a copy, which does not keep the source alive
	return &file, nil
}

// syntaxError reports the first error by offset, as a //line directive can give
// a later one the lower line.
func (g *goFile) syntaxError(name string, err error) error {
	list, _ := errors.AsType[scanner.ErrorList](err)
	if len(list) == 0 {
		return fault.New("%w", err).At(name, 0)
	}
	first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	return fault.New("%s", first.Msg).At(name, g.line(g.lines.Pos(first.Pos.Offset)))
}

func (g *goFile) function(decl *ast.FuncDecl) {
	s := g.symbol(Func, decl.Name, decl, decl, goDoc(decl.Doc))
	s.Signature = g.text(decl.Pos(), decl.Type.End())
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		receiver := decl.Recv.List[0].Type
		written := g.text(receiver.Pos(), receiver.End())
		s.Kind, s.Symbol, s.Receiver = Method, written+"."+s.Name, strings.TrimPrefix(written, "*")
	} else if _, ok := TestTarget(s.Name); ok && g.isTest {
		s.Kind = Test
	}
	g.Symbols = append(g.Symbols, s)
}

// TestTarget returns what follows the prefix of a Go test's name, if it has one.
func TestTarget(name string) (string, bool) {
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz"} {
		if target, ok := strings.CutPrefix(name, prefix); ok {
			return target, true
		}
	}
	return "", false
}

func (g *goFile) group(decl *ast.GenDecl) {
	groupDoc := goDoc(decl.Doc)
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			imported := Import{Line: g.line(spec.Pos())}
			imported.Path, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
			if spec.Name != nil {
				imported.Name = spec.Name.Name
			}
			g.Imports = append(g.Imports, imported)
		case *ast.TypeSpec:
			s := g.symbol(Type, spec.Name, spec, decl, cmp.Or(goDoc(spec.Doc), groupDoc))
			if _, ok := spec.Type.(*ast.InterfaceType); ok {
				s.Kind = Interface
			}
			s.Signature = g.text(spec.Type.Pos(), spec.Type.End())
			g.Symbols = append(g.Symbols, s)
		case *ast.ValueSpec:
			kind, signature := Var, g.text(spec.Pos(), spec.End())
			if decl.Tok == token.CONST {
				kind = Const
			}
			for _, name := range spec.Names {
				s := g.symbol(kind, name, spec, decl, cmp.Or(goDoc(spec.Doc), groupDoc))
				s.Line, s.Signature = g.line(name.Pos()), signature
				g.Symbols = append(g.Symbols, s)
			}
		}
	}
}

// symbol fills in what every kind has.
func (g *goFile) symbol(kind Kind, name *ast.Ident, own, group ast.Node, doc string) Symbol {
	return Symbol{
		Kind: kind, Name: name.Name, Symbol: name.Name, Doc: doc, Exported: name.IsExported(),
		Line: g.line(own.Pos()), EndLine: g.line(own.End() - 1),
		FirstLine: g.line(group.Pos()), LastLine: g.line(group.End() - 1),
		Start: g.lines.Offset(own.Pos()), End: g.lines.Offset(own.End()),
	}
}

// line ignores //line directives, which speak of some other file.
func (g *goFile) line(pos token.Pos) int { return g.lines.PositionFor(pos, false).Line }

func (g *goFile) text(from, to token.Pos) string {
	return strings.ReplaceAll(string(g.src[g.lines.Offset(from):g.lines.Offset(to)]), "\r\n", "\n")
}

func goDoc(comments *ast.CommentGroup) string { return strings.TrimSpace(comments.Text()) }
