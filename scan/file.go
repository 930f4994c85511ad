package scan

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/symbols"
	"github.com/engram9/engram9/internal/text/textfile"
)

// read turns a file's content into facts and snippets, or into a reason for none.
func (s *Scan) read(f *File, data []byte, from origin) {
	text, err := decode(data)
	if err != nil {
		f.refuse(err)
		return
	}
	if !s.opts.Generated && from.says("linguist-generated", looksGenerated(f.Path, f.Language, text)) {
		f.skip("generated")
		return
	}
	parsed, err := symbols.Parse(f.Path, []byte(text))
	if err != nil {
		f.refuse(err)
		return
	}
	sum := sha256.Sum256(data)
	f.Status, f.Hash = Present, hex.EncodeToString(sum[:])
	f.gaps.Unread = parsed.Unread
	for _, gap := range parsed.Unread {
		f.Unread = append(f.Unread, gap.Line)
	}
	s.describe(f, parsed, newSource(text))
}

// decode is textfile.Decode, except that a stray CR ends no line in a file that
// has LF: git and compilers do not count one.
func decode(data []byte) (string, error) {
	text, err := textfile.Decode(data)
	if lines := bytes.Count(data, []byte("\n")); lines > 0 && lines < strings.Count(text, "\n") && utf8.Valid(data) && !bytes.Contains(data, []byte{0}) {
		text = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	}
	return text, err
}

func (f *File) refuse(err error) {
	reason := err.Error()
	if syntax, ok := errors.AsType[*fault.Error](err); ok {
		reason, f.Line = syntax.Err.Error(), syntax.Line
	} else if damage, ok := errors.AsType[*textfile.DamageError](err); ok {
		reason, f.Line = "not valid "+damage.Encoding, damage.Line
	}
	switch {
	case errors.Is(err, textfile.ErrBinary):
		f.skip("binary")
	case errors.Is(err, symbols.ErrNoCgo):
		f.skip("needs cgo")
	default:
		f.Status = Failed
		f.Reason, _ = withoutSecrets(reason) // a parser quotes what it did not expect
	}
}

func (s *Scan) describe(f *File, parsed *symbols.File, src source) {
	ids := idMaker{}
	f.Facts = make([]Fact, 0, 1+len(parsed.Imports)+len(parsed.Symbols))
	f.Snippets = make([]Snippet, 0, len(parsed.Symbols))
	// Most languages name a module by its file.
	name := cmp.Or(parsed.Package, strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)))
	add := func(fact Fact) Fact {
		fact.Package = name
		fact = s.stamp(fact, f, ids)
		f.Facts = append(f.Facts, fact)
		return fact
	}

	pkg := Fact{Kind: "package", Line: max(parsed.PackageLine, 1), Symbol: name, Name: name}
	pkg.Doc, pkg.Redacted = withoutSecrets(parsed.Doc)
	for _, imported := range parsed.Imports {
		target, redacted := src.part(imported.Path, imported.Line, imported.Line)
		add(Fact{Kind: "import", Line: imported.Line, Symbol: target, Name: target, Target: target, Imports: []string{target}, Redacted: redacted})
		pkg.Imports, pkg.Redacted = append(pkg.Imports, target), pkg.Redacted || redacted
	}
	slices.Sort(pkg.Imports)
	add(pkg)

	for _, sym := range parsed.Symbols {
		signature, inSignature := src.part(sym.Signature, sym.Line, sym.EndLine)
		doc, inDoc := withoutSecrets(sym.Doc)
		fact := Fact{
			Kind: string(sym.Kind), Line: sym.Line, EndLine: sym.EndLine, Symbol: sym.Symbol, Name: sym.Name, Receiver: sym.Receiver,
			Signature: signature, Doc: doc, Exported: sym.Exported, Redacted: inSignature || inDoc,
		}
		if sym.Kind == symbols.Test {
			fact.TestTarget, _ = symbols.TestTarget(sym.Name)
		}
		snippet := snippetOf(add(fact), f.Language, sym.FirstLine, sym.LastLine, ids)
		snippet.Content, snippet.Redacted = src.lines(sym.FirstLine, sym.LastLine)
		f.Snippets = append(f.Snippets, snippet)
	}

	slices.SortStableFunc(f.Facts, func(a, b Fact) int {
		return cmp.Or(a.Line-b.Line, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Symbol, b.Symbol))
	})
	slices.SortStableFunc(f.Snippets, func(a, b Snippet) int {
		return cmp.Or(a.StartLine-b.StartLine, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Symbol, b.Symbol))
	})
}
