package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

const tarBlock = 512

// isTar reports whether head is a tar's first block. The oldest tars have no
// magic number, but all have a checksum.
func isTar(head []byte) bool {
	if len(head) < tarBlock {
		return false
	}
	_, err := tar.NewReader(bytes.NewReader(head)).Next()
	return !errors.Is(err, tar.ErrHeader) || bytes.HasPrefix(head[257:], []byte("ustar"))
}

// addStream goes through a tar twice, so that one over the limits is refused before any of it is held.
func (l *listing) addStream(add func(*listing, io.Reader) *fault.Error, file io.ReaderAt, size int64) *fault.Error {
	if failure := add(&listing{namesOnly: true}, io.NewSectionReader(file, 0, size)); failure != nil {
		return failure
	}
	return add(l, io.NewSectionReader(file, 0, size))
}

func (l *listing) addGzip(r io.Reader) *fault.Error {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return damaged(err)
	}
	content := bufio.NewReader(unzipped)
	switch head, err := content.Peek(tarBlock); {
	case err != nil && err != io.EOF:
		return damaged(err)
	case !isTar(head):
		return unrecognised()
	}
	return l.addTar(content)
}

func (l *listing) addTar(r io.Reader) *fault.Error {
	in := &stream{Reader: r}
	t := tar.NewReader(in)
	for total := int64(0); ; {
		h, err := t.Next()
		switch {
		case err == io.EOF:
			return in.finish()
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // enter words that better
			return damaged(err)
		case h.Size > maxTotal-total: // hidden files count, since they must be unpacked to be passed
			return tooLarge()
		}
		total += max(h.Size, 0)
		if err := l.addTarEntry(h, t); err != nil {
			return err
		}
	}
}

// addTarEntry reads the content now, since a stream cannot go back, unless the
// entry is sure to be dropped or refused whichever folder proves to be the root.
func (l *listing) addTarEntry(h *tar.Header, content io.Reader) *fault.Error {
	if h.Typeflag == tar.TypeXGlobalHeader { // a comment, as from git archive
		h.Name = ""
	}
	path, failure := l.enter(h.Name)
	if failure != nil || h.Name == "" || h.Typeflag == tar.TypeDir {
		return failure
	}
	e := entry{path: path, kind: tarKind(h), size: h.Size}
	_, inner, _ := strings.Cut(path, "/")
	switch oversized := checkSize(e); {
	case e.kind != "" || hidden(inner) || l.namesOnly && oversized == nil:
	case oversized == nil:
		data, err := readExactly(content, e.size)
		if err != nil {
			return about(path, damaged(err))
		}
		e.read = func() ([]byte, error) { return data, nil }
	case !hidden(path):
		return oversized
	}
	l.entries = append(l.entries, e)
	return nil
}

func tarKind(h *tar.Header) string {
	switch h.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		return ""
	case tar.TypeLink:
		return "a hard link"
	case tar.TypeSymlink:
		return kindOf(fs.ModeSymlink)
	}
	return kindOf(fs.ModeIrregular)
}

// maxStream leaves each entry room for its headers and padding.
const maxStream = maxTotal + maxEntries*4*tarBlock

var errStreamLimit = errors.New("the stream is too long")

// A stream watches for what tar.Reader lets pass: headers without end, and a cut
// that falls between two entries.
type stream struct {
	io.Reader
	passed int64
	dry    bool // a read found nothing left
}

func (s *stream) Read(p []byte) (int, error) {
	if s.passed > maxStream {
		return 0, errStreamLimit
	}
	n, err := s.Reader.Read(p)
	s.passed += int64(n)
	s.dry = s.dry || n == 0 && err == io.EOF
	return n, err
}

// finish checks that the tar had its end marker, and reads on to gzip's checksum.
func (s *stream) finish() *fault.Error {
	if s.dry {
		return damaged(io.ErrUnexpectedEOF)
	}
	// BSD tar pads after the gzip data, which looks like a second, bad header.
	if _, err := io.Copy(io.Discard, s); err != nil && !errors.Is(err, gzip.ErrHeader) {
		return damaged(err)
	}
	return nil
}
