package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/engram9/engram9/internal/fault"
)

// ErrTooLarge reports an input that is past its [Limit].
var ErrTooLarge = errors.New("over the limit")

// A Limit is the most that one kind of input may hold.
type Limit struct {
	MiB  int64
	Of   string // such as "a page"
	Hint string // what to do about a larger one
}

// The limits that several commands share. docs/format.md lists them.
var (
	Document   = Limit{16, "a document", "split it into smaller files"}
	PlainText  = Limit{64, "plain text", "split it into smaller files"}
	Records    = Limit{512, "a file of records or commits", "split it into smaller files"}
	Transcript = Limit{2048, "a transcript", "split it into smaller files"}
)

func (l Limit) bytes() int64 { return l.MiB << 20 }

func (l Limit) exceeded() error {
	size := fmt.Sprintf("%d MiB", l.MiB)
	if l.MiB%1024 == 0 {
		size = fmt.Sprintf("%d GiB", l.MiB/1024)
	}
	return fault.Usage("%w of %s for %s", ErrTooLarge, size, l.Of).Next("%s", l.Hint)
}

// Size returns the size of r if it is a regular file, and otherwise 0.
func Size(r io.Reader) int64 {
	if f, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// Reader returns a reader of r that fails once it is past the limit: at the first
// read, if the [Size] of its file says that it will be.
func (l Limit) Reader(r io.Reader, size int64) io.Reader {
	if size > l.bytes() {
		return &limited{r, l, -1}
	}
	return &limited{r, l, l.bytes()}
}

type limited struct {
	in    io.Reader
	limit Limit
	left  int64
}

func (r *limited) Read(p []byte) (int, error) {
	if r.left >= 0 {
		n, err := r.in.Read(p)
		if r.left -= int64(n); r.left >= 0 {
			return n, err
		}
	}
	return 0, r.limit.exceeded()
}

// Read reads the whole of r, unless it is past the limit.
func (l Limit) Read(r io.Reader) ([]byte, error) { return l.ReadSized(r, Size(r)) }

// ReadSized is Read for a reader that wraps a file of the given [Size].
func (l Limit) ReadSized(r io.Reader, size int64) ([]byte, error) {
	r = l.Reader(r, size)
	next := int64(bytes.MinRead)
	if size <= l.bytes() {
		next += size
	}
	// Pieces are joined only at the end, so an endless pipe costs the limit and not twice that.
	var pieces [][]byte
	for ; ; next = min(2*next, 4<<20) {
		piece := bytes.NewBuffer(make([]byte, 0, next+bytes.MinRead))
		_, err := io.CopyN(piece, r, next)
		switch pieces = append(pieces, piece.Bytes()); {
		case err == io.EOF && len(pieces) == 1:
			return pieces[0], nil
		case err == io.EOF:
			return bytes.Join(pieces, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// ReadFile is os.ReadFile within the limit. Its refusal names the file.
func (l Limit) ReadFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := l.Read(f)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		refusal.At(name, 0)
	}
	return data, err
}
