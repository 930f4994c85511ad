package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A Bookmark is how far a transcript in JSON Lines has been read, and what its earlier lines settled.
type Bookmark struct {
	Offset int64  `json:"offset"`
	Check  string `json:"check"` // of some bytes before Offset, to tell a file that was rewritten

	Format    Format `json:"format"`
	Session   string `json:"session"`
	Headless  bool   `json:"headless"`
	Delegated bool   `json:"delegated"`
}

const (
	partSize = 8 << 20 // bytes that are read before their messages are handed over
	maxLine  = 4 << 20 // a longer one is a tool's output, or an image
	checked  = 4 << 10
)

// InLines reports whether a file has one record a line, as [ReadOn] needs.
func InLines(f *os.File) bool {
	if strings.EqualFold(filepath.Ext(f.Name()), ".jsonl") {
		return true
	}
	first, err := bufio.NewReader(io.NewSectionReader(f, 0, maxLine)).ReadBytes('\n')
	return err == nil && starts(first, '{') && json.Valid(first)
}

// ReadOn reads what a file has gained since b, and moves b on. It holds only one part of
// the file at a time, and calls visit with the messages of each. A last line that is cut off
// is left for the next call. If the file has been rewritten, b first goes back to its start.
func (b *Bookmark) ReadOn(f *os.File, visit func([]Message) error) error {
	if b.Check != checkOf(f, b.Offset) {
		*b = Bookmark{}
	}
	in := bufio.NewReaderSize(io.NewSectionReader(f, b.Offset, 1<<62), maxLine)
	var part []byte
	for more := true; more; {
		var size int64
		var err error
		if part, size, err = nextPart(in, part[:0]); err != nil && err != io.EOF {
			return err
		}
		more = err == nil
		var messages []Message
		rd := &reading{Summary: Summary{Format: b.Format}, session: b.Session, headless: b.Headless, talk: talk{delegated: b.Delegated}}
		rd.visit = func(m Message) error {
			messages = append(messages, m)
			return nil
		}
		if _, err := rd.read(bytes.NewReader(part)); err != nil && !(more && errors.Is(err, ErrNotTranscript)) {
			return err
		}
		*b = Bookmark{b.Offset + size, checkOf(f, b.Offset+size), rd.Format, rd.session, rd.headless, rd.delegated}
		if err := visit(messages); err != nil {
			return err
		}
	}
	return nil
}

// nextPart appends whole lines to part, and returns how many bytes of the file that took.
func nextPart(in *bufio.Reader, part []byte) (_ []byte, size int64, _ error) {
	for len(part) < partSize {
		line, err := in.ReadSlice('\n')
		n := len(line)
		for err == bufio.ErrBufferFull {
			line, err = in.ReadSlice('\n')
			n, line = n+len(line), nil
		}
		if err == nil || err == io.EOF && json.Valid(bytes.TrimPrefix(line, []byte("\ufeff"))) {
			part, size = append(part, bytes.ToValidUTF8(line, nil)...), size+int64(n)
		}
		if err != nil {
			return part, size, err
		}
	}
	return part, size, nil
}

func checkOf(f *os.File, offset int64) string {
	sum, size := crc32.NewIEEE(), min(offset, checked)
	n, _ := io.Copy(sum, io.MultiReader(io.NewSectionReader(f, 0, size), io.NewSectionReader(f, offset-size, size))) // a failure makes it differ
	return fmt.Sprint(n, "-", sum.Sum32())
}
