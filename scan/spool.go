package scan

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
)

// A spool is a temporary file of JSON values: one a line, or as the items of an
// indented array. As with a bufio.Writer, a failed write shows at the end.
type spool struct {
	*bufio.Writer
	file    *os.File
	indent  string // of an item; "" for one a line
	count   int
	item    bytes.Buffer
	encoder *json.Encoder
}

// spools are the temporary files of one scan, all in one folder.
type spools struct {
	dir  string
	open []*spool
}

// add makes a spool. An indented one is never published, and where the system allows
// it has no name, so that even a killed scan leaves nothing of it.
func (s *spools) add(indent string) (*spool, error) {
	mode := os.FileMode(0o666)
	if indent != "" {
		mode = 0o600
	}
	file, err := os.OpenFile(filepath.Join(s.dir, ".engram9-scan-"+rand.Text()[:12]), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	made := &spool{Writer: bufio.NewWriterSize(file, 64<<10), file: file, indent: indent}
	made.encoder = json.NewEncoder(&made.item)
	made.encoder.SetEscapeHTML(false)
	if indent != "" {
		made.encoder.SetIndent(indent, step)
		os.Remove(file.Name())
	}
	s.open = append(s.open, made)
	return made, nil
}

// discard removes whatever was not published.
func (s *spools) discard() {
	for _, each := range s.open {
		each.file.Close()
		os.Remove(each.file.Name())
	}
}

func (s *spool) finish() error { return cmp.Or(s.Flush(), s.file.Close()) }

// step is one level of indentation.
const step = "  "

func (s *spool) add(value any) error {
	s.item.Reset()
	if err := s.encoder.Encode(value); err != nil {
		return err
	}
	if s.indent != "" {
		s.WriteString(before(s.count, s.indent))
		s.item.Truncate(s.item.Len() - 1)
	}
	s.count++
	_, err := s.Write(s.item.Bytes())
	return err
}

// copyTo writes the items as an array.
func (s *spool) copyTo(w *bufio.Writer) error {
	if err := s.Flush(); err != nil {
		return err
	}
	w.WriteString("[")
	_, err := io.Copy(w, io.NewSectionReader(s.file, 0, 1<<62))
	w.WriteString(after(s.count, s.indent) + "]")
	return err
}

// before returns what leads to item i of an array or object, and after what follows
// the last of n.
func before(i int, indent string) string {
	if i == 0 {
		return "\n" + indent
	}
	return ",\n" + indent
}

func after(n int, indent string) string {
	if n == 0 {
		return ""
	}
	return "\n" + indent[len(step):]
}
