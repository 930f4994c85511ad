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

// privateDir holds what a clone knows and its team does not. No push can carry it, every
// work tree has the same one, and deleting the cache leaves it alone.
func (f *Folder) privateDir() string { return filepath.Join(f.Repo.CommonDir(), "engram9-private") }

// PersonalDir returns where this clone's personal store is, or will be. It is "" outside git.
func (f *Folder) PersonalDir() string {
	if f.Repo == nil {
		return ""
	}
	return filepath.Join(f.privateDir(), "personal")
}

// KeptDir returns where this clone keeps a copy of each write that it has committed to the store.
func (f *Folder) KeptDir() string {
	return filepath.Join(f.privateDir(), "kept-"+naming.Hash(f.Prefix, 8))
}

// GlobalDir returns where the user's global store is, or will be. It is "" if they have no home.
func GlobalDir() string {
	for _, variable := range []string{"XDG_DATA_HOME", "LOCALAPPDATA"} {
		if data := os.Getenv(variable); filepath.IsAbs(data) {
			return filepath.Join(data, "engram9", "global")
		}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "engram9", "global")
}

// OpenPrivate returns the private store in dir, as used from the project that has the
// store team. It knows that project's code, its user and what it redacts. Nothing is
// looked at until [Folder.Attach].
func OpenPrivate(dir string, team Folder) *Folder {
	team.code = nil // each opening finds its own
	return &Folder{dir: dir, project: &team, New: true, NoRepo: gitstore.ErrNotRepository}
}

// Private reports whether this is a personal or a global store.
func (f *Folder) Private() bool { return f.project != nil }

// Attach opens a private store's repository, once there is one.
func (f *Folder) Attach(ctx context.Context) error {
	if !f.Private() || f.Repo != nil || !FileExists(f.dir) {
		return nil
	}
	// Git looks past a broken repository, and would find the one around it.
	repo, err := gitstore.Open(ctx, f.dir)
	if err == nil && repo.Root() != resolved(f.dir) {
		err = errors.Join(gitstore.ErrNotRepository, repo.Close())
	}
	if err != nil {
		return fault.New("its git repository is damaged").At(ShortPath(f.dir), 0).
			Next(`move the folder away, and get its facts back with "engram9 ingest --scope %s" of its raw folder`, filepath.Base(f.dir))
	}
	repo.ActAsIn(f.project.Repo)
	f.Repo, f.NoRepo, f.Prefix = repo, nil, "."
	if err = f.ReadConfig(ctx); err != nil {
		f.Repo, f.NoRepo = nil, err
		repo.Close()
	}
	return err
}

// makePrivate makes a private store's repository. It appears whole, since several agents may be at it.
func (f *Folder) makePrivate(ctx context.Context) error {
	if FileExists(f.dir) {
		return f.Attach(ctx)
	}
	parent := filepath.Dir(f.dir)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(parent, "new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	repo, err := gitstore.Init(ctx, draft)
	if err != nil {
		return err
	}
	if err := errors.Join(repo.Close(), os.Rename(draft, f.dir)); !FileExists(f.dir) {
		return err
	}
	return f.Attach(ctx)
}

// Project returns the team's store, whose repository has the code.
func (f *Folder) Project() *Folder {
	if f.Private() {
		return f.project
	}
	return f
}
