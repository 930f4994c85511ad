// Package symbols reads what a source file declares. Go is read by the standard
// parser, and other languages by tree-sitter, which needs cgo.
package symbols

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A Kind is one of the kinds of the repo-facts/v1 schema.
type Kind string

const (
	Type      Kind = "type"
	Interface Kind = "interface"
	Const     Kind = "const"
	Var       Kind = "var"
	Func      Kind = "func"
	Method    Kind = "method"
	Test      Kind = "test"
)

// A File is what one source file declares.
type File struct {
	Language    string
	Package     string // as the file names it, if it does
	PackageLine int
	Doc         string // of the package or module
	Imports     []Import
	Symbols     []Symbol // in the file's order
	Unread      []Gap    // likewise
}

// A Gap is some lines with syntax that could not be read. They may hold declarations.
type Gap struct {
	Line int // the first
	Text string
}

// MayDeclare reports whether the unread part of f mentions the last part of a name
// such as "Store.flush".
func (f *File) MayDeclare(symbol string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	}
	name := words(symbol)
	return slices.ContainsFunc(f.Unread, func(g Gap) bool {
		return len(name) == 0 || strings.Contains(g.Text, name[len(name)-1]) && slices.Contains(words(g.Text), name[len(name)-1])
	})
}

// An Import is a use of another package or module.
type Import struct {
	Path, Name string // Name is the alias, if any
	Line       int
}

// A Symbol is a declaration.
type Symbol struct {
	Kind      Kind
	Name      string
	Symbol    string // Name, after a method's receiver as written: "*Store.Flush"
	Receiver  string
	Signature string
	Doc       string
	Exported  bool

	Line, EndLine       int // of the declaration itself, from 1
	FirstLine, LastLine int // of the group that it is in, or the same; without the doc comment
	Start, End          int // offsets of the declaration itself
}

// Why a file is not read.
var (
	ErrUnknown = errors.New("not in a language that engram9 reads")
	ErrNoCgo   = errors.New("this build of engram9 has no cgo, and reads only Go")
)

var languages = map[string]string{
	".go": "go", ".py": "python", ".pyi": "python", ".rs": "rust", ".java": "java", ".c": "c", ".h": "c",
	".js": "javascript", ".jsx": "javascript", ".mjs": "javascript", ".cjs": "javascript",
	".ts": "typescript", ".tsx": "typescript", ".mts": "typescript", ".cts": "typescript",
}

// Language returns the language of a file by its name, or "".
func Language(name string) string { return languages[strings.ToLower(path.Ext(name))] }

// Extensions returns those of the files that have a language.
func Extensions() []string { return slices.Sorted(maps.Keys(languages)) }

// Parse reads a file. A syntax error in Go, or one that leaves nothing to read, is a
// fault.Error that has the line. It is safe for concurrent use.
func Parse(name string, src []byte) (*File, error) {
	switch Language(name) {
	case "":
		return nil, ErrUnknown
	case "go":
		return parseGo(name, src)
	}
	return parseOther(name, src)
}
