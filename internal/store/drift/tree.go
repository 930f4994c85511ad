package drift

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A Tree is the code at one moment. It remembers what it has read, so it is for one
// command's use. What it cannot read counts as absent.
type Tree struct {
	ctx    context.Context
	repo   *gitstore.Repo
	commit gitstore.ID // "" for the work tree
	files  map[string]*file
	moves  map[string]move
}

type move struct {
	renamed string
	added   []string
}

// maxCandidates bounds the new files that are read in search of a missing one.
const maxCandidates = 200

// At returns the code of a commit or, given none, of the work tree.
func At(ctx context.Context, repo *gitstore.Repo, commit gitstore.ID) *Tree {
	return &Tree{ctx, repo, commit, make(map[string]*file), make(map[string]move)}
}

func (t *Tree) file(name string) *file {
	if t.files[name] != nil {
		return t.files[name]
	}
	f := &file{name: name}
	t.files[name] = f
	// Anyone can write a log line, and it must not make us read outside the repository.
	if !filepath.IsLocal(name) || strings.Contains("/"+name+"/", "/.git/") {
		return f
	}
	commit := t.commit
	if commit == "" {
		if t.readDisk(f); !f.exists && t.repo.Index.Hidden(t.ctx, name) {
			head, _ := t.repo.Head(t.ctx)
			commit = head.Commit
		}
	}
	if entry, _ := t.repo.Lookup(commit, name); entry.ID != "" {
		if f.exists, f.dir = true, entry.Dir; !f.dir {
			f.data, _ = t.repo.Read(entry.ID)
		}
	}
	if text, err := textfile.Decode(f.data); err == nil {
		f.data = []byte(text)
	} else if f.garbled = true; !errors.Is(err, textfile.ErrBinary) {
		f.data = []byte(textfile.Loose(f.data)) // so that its line ends still do not count
	}
	return f
}

// id returns the object that a commit has at a path, if any.
func (t *Tree) id(name string) gitstore.ID {
	entry, _ := t.repo.Lookup(t.commit, name)
	return entry.ID
}

// has spares reading a file of the work tree only to learn that it is there.
func (t *Tree) has(name string) bool {
	return t.commit == "" && t.onDisk(name) || t.file(name).exists
}

func (t *Tree) onDisk(name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	_, err := os.Lstat(filepath.Join(t.repo.Root(), name))
	return err == nil
}

func (t *Tree) readDisk(f *file) {
	root, err := os.OpenRoot(t.repo.Root())
	if err != nil {
		return
	}
	defer root.Close()
	info, err := root.Stat(f.name)
	if err != nil {
		return
	}
	if f.dir = info.IsDir(); info.Mode().IsRegular() {
		f.data, err = root.ReadFile(f.name)
	}
	f.exists = err == nil
}

// successors returns what git takes a missing file to have been renamed to, and the
// other files that came as it went.
func (t *Tree) successors(name string) (renamed string, added []string) {
	m, known := t.moves[name]
	if !known {
		m.renamed, m.added = t.repo.Successors(t.ctx, t.commit, name)
		m.added = m.added[:min(len(m.added), maxCandidates)]
		t.moves[name] = m
	}
	return m.renamed, m.added
}

// mentioning returns the files of the work tree that hold a word, for a clone whose
// history is too shallow to tell of a rename.
func (t *Tree) mentioning(word string) []string {
	if t.commit != "" {
		return nil
	}
	names, _ := t.repo.Holding(t.ctx, []string{word})
	return names[:min(len(names), maxCandidates)]
}
