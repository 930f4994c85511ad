// Package bundle reads an OKF bundle into memory from a folder, a zip or a tar.
// It trusts nothing in its input: it follows no link, bounds every size, and
// returns only paths that are safe to write on Linux, macOS and Windows.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A File is one file of a bundle. Its path is clean, slash-separated and relative to
// the bundle's root, and its data is never nil.
type File = gitstore.File

// An entry is anything that a folder or an archive lists, bar the folders.
type entry struct {
	path string // clean and slash-separated
	kind string // what it is, such as "a symbolic link"; empty for a plain file
	size int64  // as declared
	read func() ([]byte, error)
}

// Read returns the files of the bundle at path, sorted, and says why it passed
// over the others, such as those that git ignores. Hidden files are no part of a bundle, and so are in
// neither list. With an error it returns nothing else.
func Read(ctx context.Context, path string) (files []File, skipped []*fault.Error, err error) {
	var failure *fault.Error
	switch info, err := os.Stat(path); {
	case err != nil:
		failure = unreadable(err)
	case info.IsDir():
		files, skipped, failure = readFolder(ctx, path)
	case info.Mode().IsRegular():
		files, skipped, failure = readArchive(path, info.Size())
	default:
		failure = unrecognised() // opening a pipe could wait for ever
	}
	if failure != nil {
		return nil, nil, failure.At(path, 0)
	}
	for _, s := range skipped {
		s.At(path, 0)
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, skipped, nil
}

// load reads the entries that are safe to keep, once all are known to be within
// the limits. explain words a failure to read one.
func load(entries []entry, explain func(error) *fault.Error) (files []File, skipped []*fault.Error, _ *fault.Error) {
	var kept []entry
	var total int64
	taken := make(tree)
	for _, e := range entries {
		if err := checkDepth(e.path); err != nil {
			return nil, nil, err
		}
		if reason := taken.admit(e); reason != nil {
			skipped = append(skipped, reason)
			continue
		}
		if err := checkSize(e); err != nil {
			return nil, nil, err
		}
		if total += e.size; total > maxTotal {
			return nil, nil, tooLarge()
		}
		kept = append(kept, e)
	}
	for _, e := range kept {
		data, err := e.read()
		if err != nil {
			return nil, nil, about(e.path, explain(err))
		}
		files = append(files, File{Path: e.path, Data: data})
	}
	return files, skipped, nil
}

// readExactly is what makes the limits hold: they are checked against declared
// sizes, and no more than that is ever read.
func readExactly(r io.Reader, size int64) ([]byte, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	switch _, err := io.ReadFull(r, make([]byte, 1)); err { // reaching the end also tests a checksum
	case io.EOF:
		return data, nil
	case nil:
		return nil, errors.New("it is longer than its declared size")
	default:
		return nil, err
	}
}

// kindOf describes anything but a plain file.
func kindOf(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return ""
	case mode&fs.ModeSymlink != 0:
		return "a symbolic link"
	}
	return "a device or other special file"
}

// about names the entry at fault.
func about(path string, failure *fault.Error) *fault.Error {
	failure.Err = fmt.Errorf("%s: %w", quote(path), failure.Err)
	return failure
}

func unreadable(err error) *fault.Error {
	return fault.Usage("%w", fault.Pathless(err)).Next("check the path and its permissions")
}

func unrecognised() *fault.Error {
	return fault.Usage("not a folder, a zip, a tar or a tar.gz").Next("name the bundle's folder, or an archive of it")
}

func damaged(err error) *fault.Error {
	if errors.Is(err, errStreamLimit) {
		return tooLarge()
	}
	return fault.New("the archive is damaged or cut short: %w", err).Next("download or create it again")
}

const (
	maxPage    = 16 << 20
	maxAsset   = 64 << 20
	maxTotal   = 1 << 30
	maxEntries = 200_000
	maxDepth   = 32
)

func checkSize(e entry) *fault.Error {
	limit, what := int64(maxAsset), "file"
	if markdown.IsFile(e.path) {
		limit, what = maxPage, "page"
	}
	if e.size > limit {
		return fault.New("%s is over the limit of %d MiB for a %s", quote(e.path), limit>>20, what).
			Next("split it, or take it out of the bundle")
	}
	return nil
}

func checkDepth(path string) *fault.Error {
	if strings.Count(path, "/") > maxDepth {
		return fault.New("%s is over the limit of %d folders deep", quote(path), maxDepth).Next("move it nearer the top of the bundle")
	}
	return nil
}

func tooLarge() *fault.Error {
	return fault.New("the contents are over the limit of %d GiB in all", maxTotal>>30).Next("split the bundle, or take out its largest files")
}

func tooMany() *fault.Error {
	return fault.New("the contents are over the limit of %d entries", maxEntries).Next("split the bundle")
}

// quote makes a name of any length and any bytes fit to print.
func quote(name string) string { return fmt.Sprintf("%.300q", name) }
