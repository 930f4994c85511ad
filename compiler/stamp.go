package compiler

import (
	"bytes"
	"slices"

	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Every compiled file has one line that holds the digest of its path and other
// lines. So the file alone says whether a person has changed or moved it, even
// if it lags the log.
const (
	pageStamp    = "x-engram9-digest: "
	indexStamp   = "<!-- engram9 index, digest "
	digestDigits = 16
	delimiter    = "---\n"
)

func pageStampLine(digest string) string  { return pageStamp + `"` + digest + "\"\n" }
func indexStampLine(digest string) string { return indexStamp + digest + " -->\n" }

func digest(path string, parts ...[]byte) string {
	return naming.Hash(path+"\n"+string(bytes.Join(parts, nil)), digestDigits)
}

func stampPage(path string, frontmatter, body []byte) []byte {
	line := pageStampLine(digest(path, frontmatter, body))
	return slices.Concat(bytes.TrimSuffix(frontmatter, []byte(delimiter)), []byte(line+delimiter), body)
}

func stampIndex(path string, index []byte) []byte {
	index = append(index, '\n')
	return append(index, indexStampLine(digest(path, index))...)
}

// An Authorship says who wrote a file of the wiki.
type Authorship int

const (
	Authored Authorship = iota // a person, or another tool
	Edited                     // the compiler, and then a person
	Compiled                   // the compiler alone, so it may be replaced
)

// Inspect says who wrote the file at a path below wiki/. Saving it with a byte
// order mark, with CRLF line endings or as UTF-16 is no edit.
func Inspect(path string, file []byte) Authorship {
	if bytes.IndexByte(file, 0) >= 0 {
		text, _ := textfile.Decode(file)
		file = []byte(text)
	}
	file = bytes.ReplaceAll(bytes.TrimPrefix(file, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	offset := 0
	for line := range bytes.Lines(file) {
		if bytes.HasPrefix(line, []byte(pageStamp)) || bytes.HasPrefix(line, []byte(indexStamp)) {
			d := digest(path, file[:offset], file[offset+len(line):])
			if string(line) == pageStampLine(d) || string(line) == indexStampLine(d) {
				return Compiled
			}
			return Edited
		}
		offset += len(line)
	}
	return Authored
}

// SameListing reports whether two versions of a compiled page agree in all that
// an index shows of it, which their frontmatter puts first.
func SameListing(a, b []byte) bool {
	a, _, _ = bytes.Cut(a, []byte("\nmemory_type: "))
	b, _, _ = bytes.Cut(b, []byte("\nmemory_type: "))
	return bytes.Equal(a, b)
}

// Unstamp returns a page without its digest, and so as an authored one.
func Unstamp(page []byte) []byte {
	offset := 0
	for line := range bytes.Lines(page) {
		if bytes.HasPrefix(line, []byte(pageStamp)) {
			return slices.Concat(page[:offset], page[offset+len(line):])
		}
		offset += len(line)
	}
	return page
}
