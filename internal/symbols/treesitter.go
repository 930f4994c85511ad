//go:build cgo

package symbols

import (
	"bytes"
	"context"
	"fmt"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/engram9/engram9/internal/fault"
)

// Work is bounded by counts and never by a clock, so every machine reads the same files.
const (
	maxSourceBytes = 2 << 20
	maxNesting     = 100  // declarations within declarations
	maxDepth       = 2000 // nodes within nodes, at the deepest bracket
	maxUnparsed    = 5000 // pieces of one error
	lexChunk       = 1024
	lexPasses      = 100 // how often the lexer may go over a file
)

func parseOther(name string, src []byte) (*File, error) {
	if len(src) > maxSourceBytes {
		return nil, fault.New("too large to parse: over %d MiB", maxSourceBytes>>20).At(name, 0).
			Next("split the file, or leave it out of the scan")
	}
	if bytes.HasPrefix(src, []byte{0xFF, 0xFE}) || bytes.HasPrefix(src, []byte{0xFE, 0xFF}) {
		return nil, fault.New("the source is in UTF-16").At(name, 1).Next("save it as UTF-8")
	}
	g := grammarOf(name)
	query, err := g.query()
	if err != nil {
		return nil, fmt.Errorf("compiling the query for %s: %w", Language(name), err)
	}
	o := &outline{source: newSource(src), rules: g.rules, path: name, file: File{Language: Language(name)}}
	tree, err := o.parse(g.language())
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	o.root = tree.RootNode()
	errs := o.errorNodes()
	if err := o.checkShape(errs); err != nil {
		return nil, err
	}
	o.collect(query)
	if err := o.nest(); err != nil {
		return nil, err
	}
	if err := o.checkSyntax(errs); err != nil {
		return nil, err
	}
	o.finish(o)
	for _, d := range o.kept {
		o.file.Symbols = append(o.file.Symbols, d.Symbol)
	}
	file := o.file // a copy, which keeps no node alive
	return &file, nil
}

// parse feeds the text in chunks and counts them. Input such as thousands of unclosed
// comments makes the lexer run to the end from each one, and is cut short.
func (o *outline) parse(language *sitter.Language) (*sitter.Tree, error) {
	if o.file.Language == "java" {
		if err := o.checkAngles(); err != nil {
			return nil, err
		}
	}
	text := o.text
	if o.macros {
		text = hideMacros(text)
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(language)
	budget := lexPasses * (len(text)/lexChunk + 100)
	tree, err := parser.ParseInputCtx(context.Background(), nil, sitter.Input{Read: func(at uint32, _ sitter.Point) []byte {
		if budget--; budget < 0 || int(at) >= len(text) {
			return nil
		}
		return text[at:min(int(at)+lexChunk, len(text))]
	}})
	if err != nil {
		return nil, fault.New("%w", err).At(o.path, 0)
	}
	if budget < 0 {
		tree.Close()
		return nil, fault.New("too tangled to parse as %s", o.file.Language).At(o.path, 0).
			Next("look for a comment or a string that is not closed")
	}
	return tree, nil
}

// childNodes takes linear time, which a loop over Child does not.
func childNodes(n *sitter.Node) []*sitter.Node {
	cursor := sitter.NewTreeCursor(n)
	defer cursor.Close()
	var all []*sitter.Node
	for ok := cursor.GoToFirstChild(); ok; ok = cursor.GoToNextSibling() {
		all = append(all, cursor.CurrentNode())
	}
	return all
}
