package bundle

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/text/unicode/norm"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
)

// A folder lists a bundle on disk. Going through an os.Root keeps it inside even
// if a file is swapped for a link while it reads.
type folder struct {
	root    *os.Root
	entries []entry
	count   int

	ignored map[string]bool // by git; nil if its rules do not apply
	leftOut []string
}

func readFolder(ctx context.Context, dir string) ([]File, []*fault.Error, *fault.Error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	defer root.Close()
	f := folder{root: root, ignored: make(map[string]bool)}
	failure := f.list(ctx, ".")
	if failure == nil && len(f.entries) == 0 && isIgnored(ctx, dir) { // such as a download, which the user has named
		f = folder{root: root}
		failure = f.list(ctx, ".")
	}
	if failure != nil {
		return nil, nil, failure
	}
	files, skipped, failure := load(f.entries, unreadable)
	if len(f.leftOut) > 0 {
		skipped = append(skipped, fault.New("left out %s that git ignores: %s", wording.Count(len(f.leftOut), "file"), wording.List(f.leftOut, 3)).
			Next("to import them, change the ignore rules or name an archive"))
	}
	return files, skipped, failure
}

// isIgnored reports whether git ignores the whole of dir.
func isIgnored(ctx context.Context, dir string) bool {
	repo, err := gitstore.Open(ctx, dir)
	if err != nil {
		return false
	}
	defer repo.Close()
	rel, err := repo.Rel(dir)
	if err != nil {
		return false
	}
	ignored, _ := repo.Ignores(ctx, rel)
	return ignored
}

// askGit notes what git ignores below dir, if dir is the bundle's root or a repository's.
func (f *folder) askGit(ctx context.Context, dir string) error {
	if _, err := f.root.Lstat(path.Join(dir, ".git")); f.ignored == nil || err != nil && dir != "." {
		return nil
	}
	names, err := gitstore.IgnoredBelow(ctx, filepath.Join(f.root.Name(), dir))
	for _, name := range names {
		f.ignored[norm.NFC.String(path.Join(dir, name))] = true // git on macOS composes names
	}
	return err
}

func (f *folder) list(ctx context.Context, dir string) *fault.Error {
	children, err := fs.ReadDir(f.root.FS(), dir)
	if err == nil {
		err = f.askGit(ctx, dir)
	}
	if err != nil {
		return about(dir, unreadable(err))
	}
	for _, child := range children {
		if hidden(child.Name()) {
			continue
		}
		if name := path.Join(dir, child.Name()); f.ignored[norm.NFC.String(name)] {
			f.leftOut = append(f.leftOut, name)
		} else if err := f.add(ctx, name, child); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) add(ctx context.Context, name string, child fs.DirEntry) *fault.Error {
	if f.count++; f.count > maxEntries {
		return tooMany()
	}
	if err := checkDepth(name); err != nil {
		return err
	}
	if flaw(child.Name()) != "" { // to be reported once, with all that it may hold
		f.entries = append(f.entries, entry{path: name})
		return nil
	}
	if child.IsDir() {
		return f.list(ctx, name)
	}
	info, err := child.Info()
	if err != nil {
		return about(name, unreadable(err))
	}
	f.entries = append(f.entries, entry{name, kindOf(info.Mode()), info.Size(), func() ([]byte, error) {
		file, err := f.root.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return readExactly(file, info.Size())
	}})
	return nil
}
