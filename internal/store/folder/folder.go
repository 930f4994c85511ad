// Package folder is a store's place on disk and in git: how it is found and set up,
// its settings, and its paths. Unless a comment says otherwise, a name is a
// slash-separated path within the store.
package folder

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// The layout of a store.
const (
	DefaultDir = "knowledge"

	ConfigFile = "engram9.yaml"
	Signers    = "signers"
	Raw        = "raw"
	Wiki       = "wiki"
	SharedLog  = "raw/events.jsonl" // the one file that other tools append to
	CursorFile = "raw/cursor"       // where the earlier engram9 counted the lines of SharedLog that it had compiled
)

// A Folder is where a store is, and what its settings say. It is not safe for concurrent use.
type Folder struct {
	Repo   *gitstore.Repo // nil outside git, where a store can only be read
	NoRepo error          // why Repo is nil
	Prefix string         // the folder within the repository; "." at its top
	New    bool           // not set up yet
	Sparse bool           // in HEAD, but left out of a sparse checkout

	Notify   func(*fault.Error)
	Progress func(task string, done, total int)

	dir     string
	config  Config
	code    *gitstore.Repo // what Code last returned, for a store on its own branch
	codeFor string         // the work tree that it was asked about
	project *Folder        // of a private store, the team's
}

// Open finds the repository and settings of the store in dir. With create, there
// need not be a store yet. It changes nothing.
func Open(ctx context.Context, dir string, create bool) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fault.Usage("not a folder").At(ShortPath(dir), 0).Next("name the store's folder")
	}
	if err := restoreAnnex(ctx, dir); err != nil {
		return nil, err
	}
	f := &Folder{dir: dir}
	if err = f.attach(ctx); err == nil && !create && !f.hasStore() {
		err = fault.Usage("not an engram9 store").At(ShortPath(dir), 0).Next(`run "engram9 init" to make one, or name another with --data`)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Folder) attach(ctx context.Context) (err error) {
	f.Repo, f.NoRepo = gitstore.Open(ctx, f.dir)
	switch {
	case f.NoRepo == nil:
		if f.Prefix, err = f.Repo.Rel(f.dir); err != nil {
			return err
		}
	case !errors.Is(f.NoRepo, gitstore.ErrNotRepository) && !errors.Is(f.NoRepo, gitstore.ErrUnsupported):
		return f.NoRepo
	}
	if err := f.ReadConfig(ctx); err != nil || !f.New || f.Repo == nil || f.Prefix == "." {
		return err
	}
	// The owner of the repository has said that this folder does not belong in it.
	ignored, err := f.Repo.Ignores(ctx, f.Prefix)
	if ignored {
		f.Repo.Close()
		f.Repo, f.NoRepo = nil, errIgnored
	}
	return err
}

var errIgnored = errors.New("ignored by the repository around it")

// hasStore reports whether the folder is set up, or has the earlier engram9's log.
func (f *Folder) hasStore() bool { return !f.New || FileExists(f.File(SharedLog)) }

// Close releases the repository.
func (f *Folder) Close() (err error) {
	for _, repo := range []*gitstore.Repo{f.Repo, f.Project().code} {
		if repo != nil {
			err = errors.Join(err, repo.Close())
		}
	}
	return err
}

// Dir returns the store's folder.
func (f *Folder) Dir() string { return f.dir }

// Config returns the store's settings.
func (f *Folder) Config() Config { return f.config }

// User returns the name under which the user commits.
func (f *Folder) User(ctx context.Context) string {
	if f.Repo == nil {
		return ""
	}
	return f.Repo.User(ctx)
}

// Established reports whether the store was set up, in a repository, when last seen.
func (f *Folder) Established() bool { return !f.New && f.Repo != nil }

// OwnBranch reports whether the store is on a branch apart from the code.
func (f *Folder) OwnBranch() bool { return f.Repo != nil && f.Repo.IsAnnex() }

// Code returns the work tree whose files the log names, or nil outside git. For
// a store on its own branch that is the one that holds near, or else the working
// folder. It is valid until the next call.
func (f *Folder) Code(ctx context.Context, near string) *gitstore.Repo {
	if f = f.Project(); !f.OwnBranch() {
		return f.Repo
	}
	if top := workTreeOf(near); f.code == nil || near != "" && top != f.codeFor {
		if f.code != nil {
			f.code.Close()
		}
		f.code, f.codeFor = f.Repo.Sibling(ctx, near, "."), top
	}
	if f.code == nil {
		return f.Repo
	}
	return f.code
}

// workTreeOf returns the nearest folder at or above file that has a ".git", or "".
func workTreeOf(file string) string {
	dir, _ := filepath.Abs(file)
	for above := ""; dir != above; dir, above = filepath.Dir(dir), dir {
		if FileExists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// StateDir holds what is ours and not for committing: the cache and the pending
// writes. Each store in each work tree has its own.
func (f *Folder) StateDir() string {
	return filepath.Join(f.Repo.StateDir(), "store-"+naming.Hash(f.Prefix, 8))
}
