package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
)

func readArchive(path string, size int64) ([]File, []*fault.Error, *fault.Error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	defer f.Close()
	head := make([]byte, tarBlock)
	n, err := f.ReadAt(head, 0)
	if err != nil && err != io.EOF {
		return nil, nil, unreadable(err)
	}
	var l listing
	var failure *fault.Error
	switch head = head[:n]; {
	case isTar(head): // first, since a tar begins with a name, which may be anything
		if size > maxStream {
			return nil, nil, tooLarge()
		}
		failure = l.addStream((*listing).addTar, f, size)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		failure = l.addZip(f, size)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		failure = l.addStream((*listing).addGzip, f, size)
	default:
		failure = unrecognised()
	}
	if failure != nil {
		return nil, nil, failure
	}
	return load(l.bundle(), damaged)
}

// A listing is the entries of an archive, named from the archive's top.
type listing struct {
	entries []entry
	count   int  // folders included
	rooted  bool // names begin with "./", so the top is the bundle's root

	namesOnly bool // read no content
}

// enter counts a name and returns its clean form, unless it leads outside.
func (l *listing) enter(name string) (string, *fault.Error) {
	if l.count++; l.count > maxEntries {
		return "", tooMany()
	}
	if escapes(name) {
		return "", fault.New("the entry %s leads outside the bundle", quote(name)).
			Next("if you trust its source, make the archive again from inside the bundle's folder")
	}
	l.rooted = l.rooted || strings.HasPrefix(name, "./")
	return path.Clean(name), nil
}

// escapes reports whether any system would unpack name outside its folder.
func escapes(name string) bool {
	return slices.ContainsFunc([]string{name, strings.ReplaceAll(name, `\`, "/")}, func(name string) bool {
		name = path.Clean(name)
		drive := len(name) > 1 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
		return drive || path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../")
	})
}

// bundle returns the entries that belong to the bundle, named from its root.
func (l *listing) bundle() []entry {
	var entries []entry
	wrapper := l.wrapper()
	for _, e := range l.entries {
		if inner, ok := strings.CutPrefix(e.path, wrapper); ok && !hidden(inner) {
			e.path = inner
			entries = append(entries, e)
		}
	}
	return entries
}

// wrapper returns the folder that holds the whole bundle, with its slash, or "".
// A hidden folder, such as .okf, counts only if nothing visible is beside it.
func (l *listing) wrapper() string {
	var visible, dotted []string
	for _, e := range l.entries {
		switch top, inner, nested := strings.Cut(e.path, "/"); {
		case hidden(inner) || top == macMetadata:
		case !hidden(top):
			visible = append(visible, e.path[:len(e.path)-len(inner)])
		case nested:
			dotted = append(dotted, top+"/")
		}
	}
	if len(visible) == 0 {
		visible = dotted
	}
	tops := slices.Compact(visible)
	if l.rooted || len(tops) != 1 {
		return ""
	}
	name, isFolder := strings.CutSuffix(tops[0], "/")
	if !isFolder || slices.Contains([]event.MemoryType{event.Semantic, event.Episodic, event.Procedural, event.Prospective}, event.MemoryType(name)) {
		return ""
	}
	return tops[0]
}

// macMetadata is where the Finder puts resource forks in a zip.
const macMetadata = "__MACOSX"

// hidden reports whether path, or a folder on it, is no part of any bundle.
func hidden(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if strings.HasPrefix(name, ".") || name == macMetadata {
			return true
		}
	}
	return false
}

const zipEncrypted = 1 // a bit of an entry's flags

func (l *listing) addZip(r io.ReaderAt, size int64) *fault.Error {
	z, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // enter words that better
		return damaged(err)
	}
	for _, f := range z.File {
		name := zipName(f)
		path, err := l.enter(name)
		switch {
		case err != nil:
			return err
		case strings.HasSuffix(name, "/") || f.Mode().IsDir():
			continue
		case f.Flags&zipEncrypted != 0 || f.Method != zip.Store && f.Method != zip.Deflate:
			return fault.New("%s is encrypted, or compressed in an unusual way", quote(name)).Next("unpack the archive, and name its folder")
		}
		size := int64(min(f.UncompressedSize64, math.MaxInt64))
		l.entries = append(l.entries, entry{path, kindOf(f.Mode()), size, func() ([]byte, error) {
			content, err := f.Open()
			if err != nil {
				return nil, err
			}
			defer content.Close()
			return readExactly(content, size)
		}})
	}
	return nil
}

// zipName undoes two habits of Windows tools: backslashes, and code page 437.
func zipName(f *zip.File) string {
	name := f.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning
	}
	return strings.ReplaceAll(name, `\`, "/")
}
