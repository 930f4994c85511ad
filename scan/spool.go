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

// A spool is a temporary file. As with a bufio.Writer, a failed write shows at the end.
type spool struct {
	*bufio.Writer
	file *os.File
}

// spools are the temporary files of one scan, all in one folder.
type spools struct {
	dir  string
	open []spool
}

// add makes a spool. A private one is never published, and where the system allows
// it has no name, so that even a killed scan leaves nothing of it.
func (s *spools) add(private bool) (spool, error) {
	mode := os.FileMode(0o666)
	if private {
		mode = 0o600
	}
	file, err := os.OpenFile(filepath.Join(s.dir, ".engram9-scan-"+rand.Text()[:12]), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return spool{}, err
	}
	if private {
		os.Remove(file.Name())
	}
	made := spool{bufio.NewWriterSize(file, 64<<10), file}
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

func (s spool) finish() error { return cmp.Or(s.Flush(), s.file.Close()) }

// A list is JSON values on their way to disk: one a line, or as the items of an
// indented array.
type list struct {
	spool
	indent  string // of an item; "" for one a line
	count   int
	item    bytes.Buffer
	encoder *json.Encoder
}

func (s *spools) list(indent string) (*list, error) {
	file, err := s.add(indent != "")
	l := &list{spool: file, indent: indent}
	l.encoder = json.NewEncoder(&l.item)
	l.encoder.SetEscapeHTML(false)
	if indent != "" {
		l.encoder.SetIndent(indent, step)
	}
	return l, err
}

// step is one level of indentation.
const step = "  "

func (l *list) add(value any) error {
	l.item.Reset()
	if err := l.encoder.Encode(value); err != nil {
		return err
	}
	if l.indent != "" {
		l.WriteString(before(l.count, l.indent))
		l.item.Truncate(l.item.Len() - 1)
	}
	l.count++
	_, err := l.Write(l.item.Bytes())
	return err
}

// copyTo writes the items as an array.
func (l *list) copyTo(w *bufio.Writer) error {
	if err := l.Flush(); err != nil {
		return err
	}
	w.WriteString("[")
	_, err := io.Copy(w, io.NewSectionReader(l.file, 0, 1<<62))
	w.WriteString(after(l.count, l.indent) + "]")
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
