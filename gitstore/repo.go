// Package gitstore turns files into signed commits in a repository that a
// person is working in, and reads trees and history back.
//
// Objects, named by SHA-1 or SHA-256, are written as loose files and read with go-git.
// The git program, 2.34 or later, makes every change to refs, the index and config, so its
// locks and formats are honoured. Paths are slash-separated and relative to
// the work tree's root.
package gitstore

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/engram9/engram9/internal/fault"
)

// Failures that callers act on. Test for them with errors.Is.
var (
	ErrNotRepository = errors.New("not in a git repository")
	ErrUnsupported   = errors.New("unsupported repository format")
	ErrMoved         = errors.New("HEAD moved while the commit was being made")
	ErrBusy          = errors.New("the repository is busy")
)

// A Repo is one work tree of a repository. It is safe for concurrent use.
type Repo struct {
	History History
	Index   Index

	layout
	head    headRef
	objects *objectReader

	configMu sync.Mutex
	settings config // nil until first needed

	// See [OpenOwn].
	project *Repo
	opened  os.FileInfo // of the git directory
}

// Open returns the work tree that holds dir, which need not exist yet. The
// folder alone decides: GIT_DIR and its like, as a hook inherits them, do not.
func Open(ctx context.Context, dir string) (*Repo, error) {
	start, _, err := nearestFolder(dir)
	if err != nil {
		return nil, err
	}
	if l, ok := plainLayout(start); ok {
		return (&Repo{layout: l}).assemble(), nil
	}
	out, err := git(start, "rev-parse", "--path-format=absolute",
		"--show-object-format", "--git-dir", "--git-common-dir", "--show-toplevel").output(ctx)
	if err != nil {
		return nil, explainOpen(dir, err)
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	switch {
	case strings.HasPrefix(out, "--"): // rev-parse echoes options that it does not know
		return nil, fault.New("this version of git is too old").Next(installHint)
	case len(lines) != 4:
		return nil, fault.New("the repository's path holds a line break").At(dir, 0).Next("rename the folder")
	}
	format := slices.IndexFunc(objectFormats, func(f *objectFormat) bool { return f.name == lines[0] })
	if format < 0 {
		return nil, fault.New("%w: objects are named by %s", ErrUnsupported, lines[0]).At(lines[3], 0).
			Next(`use a separate repository, made with "git init --object-format=sha256"`)
	}
	l := layout{gitDir: filepath.Clean(lines[1]), commonDir: filepath.Clean(lines[2]), format: objectFormats[format]}
	if l.root, err = filepath.EvalSymlinks(lines[3]); err != nil {
		return nil, err
	}
	return (&Repo{layout: l}).assemble(), nil
}

// assemble gives r the parts that follow from its layout.
func (r *Repo) assemble() *Repo {
	r.objects = &objectReader{layout: r.layout}
	r.History, r.Index, r.head = History{r.layout, r.objects}, Index{r.layout}, headRef{r.layout}
	return r
}

func explainOpen(dir string, err error) error {
	switch {
	case said(err, "not a git repository (or any"):
		return fault.New("%w", ErrNotRepository).At(dir, 0).Next(`run "git init" first`)
	case said(err, "must be run in a work tree"), said(err, "cannot use bare repository"):
		return fault.New("this is a bare repository or a git directory, not a work tree").At(dir, 0).
			Next("use a folder in a clone of it")
	case said(err, "dubious ownership"), said(err, "unsafe repository"):
		return fault.New("git does not trust this repository, because another user owns it").At(dir, 0).
			Next(`if you trust it, run "git config --global --add safe.directory" with its path`)
	case said(err, "repository extension"), said(err, "Expected git repo version"):
		return fault.New("%w: %v", ErrUnsupported, err).At(dir, 0).Next("upgrade git to a version that can read it")
	}
	return err
}

// Init makes dir a repository, in the formats that git is set to use, and opens it.
func Init(ctx context.Context, dir string) (*Repo, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fault.New("cannot make a repository: %w", err).Next("choose a folder that you can write to")
	}
	settings, err := readConfig(ctx, dir)
	if err != nil {
		return nil, err
	}
	branch := cmp.Or(settings["init.defaultbranch"].value, "main")
	if _, err := git(dir, "init", "--quiet", "--initial-branch="+branch).output(ctx); err != nil {
		return nil, err
	}
	return Open(ctx, dir)
}

// Close releases the files and the process that reads may have left open.
func (r *Repo) Close() error { return r.objects.close() }

// Root returns the work tree's absolute path, with symlinks resolved.
func (r *Repo) Root() string { return r.root }

// StateDir returns the folder for this work tree's untracked state. It may not
// exist yet.
func (r *Repo) StateDir() string { return r.stateFile("") }

// CommonDir returns the git directory that all the work trees share.
func (r *Repo) CommonDir() string { return r.commonDir }

// Rel turns an OS path, which need not exist, into a path relative to Root.
// The result starts with ".." if the path is outside the work tree.
func (r *Repo) Rel(path string) (string, error) {
	folder, rest, err := nearestFolder(path)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(r.root, filepath.Join(folder, rest))
	return filepath.ToSlash(rel), err
}

// nearestFolder splits path into its deepest existing folder, with symlinks
// resolved, and the remainder.
func nearestFolder(path string) (folder, rest string, err error) {
	if folder, err = absolute(path); err != nil {
		return "", "", err
	}
	for !isFolder(folder) && folder != filepath.Dir(folder) {
		folder, rest = filepath.Dir(folder), filepath.Join(filepath.Base(folder), rest)
	}
	folder, err = filepath.EvalSymlinks(folder)
	return folder, rest, err
}

// absolute is filepath.Abs, except that a leading ".." leads where the OS
// would take it when the working folder was reached through a symlink.
func absolute(path string) (string, error) {
	if !strings.HasPrefix(filepath.Clean(path), "..") {
		return filepath.Abs(path)
	}
	working, err := os.Getwd()
	if err != nil {
		return "", err
	}
	working, err = filepath.EvalSymlinks(working)
	return filepath.Join(working, path), err
}

const stateFolder = "engram9"

// A layout says where a work tree and git's files for it are.
type layout struct {
	root      string
	gitDir    string // this work tree's own
	commonDir string // shared by all work trees
	format    *objectFormat
}

func (l layout) stateFile(name string) string { return filepath.Join(l.gitDir, stateFolder, name) }

// shallowEnds returns the IDs of the commits at which a shallow clone ends, one a line.
// A full clone has none.
func (l layout) shallowEnds() string {
	ends, _ := os.ReadFile(filepath.Join(l.commonDir, "shallow"))
	return string(ends)
}

func (l layout) shallow() bool { return l.shallowEnds() != "" }

func (l layout) has(name string) bool { return exists(filepath.Join(l.gitDir, name)) }

func (l layout) objectsDir() string { return filepath.Join(l.commonDir, "objects") }

// collecting reports whether "git gc" may be running.
func (l layout) collecting() bool { return exists(filepath.Join(l.commonDir, "gc.pid")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
