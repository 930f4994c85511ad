package validate

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Parsing Markdown is quadratic at worst, and goldmark cannot be interrupted. So each
// step is charged what it could cost, and a parse that overspends is unwound. The
// bound is on work and not on time, so that every machine gives the same verdict.
const (
	maxWork  = 1 << 28 // in bytes looked at
	nodeWork = 128     // what it costs to make a node
)

type budget int64

type overrun struct{}

func (b *budget) spend(work int64) {
	if *b -= budget(work); *b < 0 {
		panic(overrun{})
	}
}

func recoverOverrun() {
	if cause := recover(); cause != nil && cause != (overrun{}) {
		panic(cause)
	}
}

// A meteredReader charges for blocks, each of which looks at the line again.
type meteredReader struct {
	text.Reader
	*budget
}

func (r meteredReader) PeekLine() ([]byte, text.Segment) {
	line, segment := r.Reader.PeekLine()
	r.spend(int64(len(line)) + nodeWork)
	return line, segment
}

// A paragraphMeter charges for tables, whose rows are padded to the widest, and for
// link definitions, each of which moves the lines below it.
type paragraphMeter struct{}

func (paragraphMeter) Transform(n *ast.Paragraph, reader text.Reader, pc parser.Context) {
	rows, columns, definitions := n.Lines().Len(), 0, 0
	for _, segment := range n.Lines().Sliced(0, rows) {
		line := segment.Value(reader.Source())
		columns = max(columns, bytes.Count(line, []byte("|")))
		definitions += bytes.Count(line, []byte("]:"))
	}
	pc.(*reading).spend(int64(rows) * (int64(columns)*nodeWork + int64(definitions)*nodeWork/4))
}

// An inlineMeter charges for each bracket and backtick, whose partner may be
// sought through the whole of its block.
type inlineMeter struct{}

func (inlineMeter) Trigger() []byte { return []byte("[]<`") }

func (inlineMeter) Parse(block ast.Node, _ text.Reader, pc parser.Context) ast.Node {
	lines := block.Lines()
	pc.(*reading).spend(int64(lines.At(lines.Len()-1).Stop-lines.At(0).Start) + nodeWork)
	return nil
}
