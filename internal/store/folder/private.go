package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// SessionsDir returns where the records of this clone's sessions are, or will be. It is "" outside git.
func (f *Folder) SessionsDir() string {
	if f.Repo == nil {
		return ""
	}
	return filepath.Join(f.privateDir(), "sessions")
}

// KeepsSessions reports whether both the settings and ENGRAM9_SESSIONS allow that. A value
// that is not understood counts as off.
func (f *Folder) KeepsSessions() bool {
	return isOn(f.config.Sessions) && isOn(os.Getenv("ENGRAM9_SESSIONS"))
}

func isOn(value string) bool {
	return slices.Contains([]string{"", "on", "true", "yes", "1"}, strings.ToLower(strings.TrimSpace(value)))
}

func isOff(value string) bool {
	return slices.Contains([]string{"off", "false", "no", "0"}, strings.ToLower(strings.TrimSpace(value)))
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
	if !f.Private() || f.Repo != nil {
		return nil
	}
	switch info, err := os.Stat(f.dir); {
	case errors.Is(err, fs.ErrPermission):
		return fault.New("%w", fault.Pathless(err)).At(ShortPath(f.dir), 0).Next("check the permissions of the folders above it")
	case !FileExists(f.dir):
		return nil
	case err != nil || !info.IsDir():
		return fault.New("not a folder").At(ShortPath(f.dir), 0).Next("move it away; the next write starts a new store")
	}
	repo, err := gitstore.OpenOwn(ctx, f.dir, f.project.Repo)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New("its .git folder is missing").At(ShortPath(f.dir), 0).Next(rebuildHint)
	} else if err != nil {
		return f.damaged(err)
	}
	f.Repo, f.NoRepo, f.Prefix = repo, nil, "."
	if err = f.checkRepo(ctx); err != nil {
		err = f.damaged(err)
	} else {
		err = f.ReadConfig(ctx)
	}
	if err != nil {
		f.Detach()
	}
	return err
}

// checkRepo reads what every use of the repository begins with.
func (f *Folder) checkRepo(ctx context.Context) error {
	v := f.View()
	err := v.ReadHead(ctx)
	if err == nil {
		_, err = v.Committed(Raw)
	}
	return err
}

// Detach lets go of a private store's repository, until the next [Folder.Attach].
func (f *Folder) Detach() {
	f.Repo.Close()
	f.Repo, f.NoRepo, f.New = nil, gitstore.ErrNotRepository, true
}

const rebuildHint = `run "engram9 compile", which makes a new one from the store's files`

func (f *Folder) damaged(cause error) error {
	if errors.Is(cause, fs.ErrPermission) || errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return fault.New("its git repository is damaged").At(ShortPath(f.dir), 0).Next("move %s away and %s", f.Shown(".git"), rebuildHint)
}

// Explain returns err with the way out, if it is a failure of a private store's repository.
func (f *Folder) Explain(err error) error {
	if !f.Private() || f.Repo == nil || !f.Repo.Failed(err) {
		return err
	}
	return fault.New("%v", err).Next("unless the disk is full, %s", fault.Hint(f.damaged(nil)))
}

// makePrivate gives a private store a repository, if it has none. That appears whole, since several agents may be at it.
func (f *Folder) makePrivate(ctx context.Context) error {
	from, to := "", f.dir
	if info, err := os.Stat(f.dir); err == nil && info.IsDir() {
		from, to = ".git", f.File(".git")
	}
	if !FileExists(to) {
		if err := draftRepo(ctx, filepath.Dir(f.dir), func(draft string) error { return os.Rename(filepath.Join(draft, from), to) }); !FileExists(to) {
			return fault.New("cannot make a private store: %w", err).At(ShortPath(f.dir), 0).Next("check the disk's space, and that the folder above can be written")
		}
	}
	return f.Attach(ctx)
}

// draftRepo makes a repository in a new folder of parent, and removes what use leaves of it.
func draftRepo(ctx context.Context, parent string, use func(draft string) error) error {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	// A home folder may be a repository too, whose owner adds everything.
	if err := os.WriteFile(filepath.Join(parent, ".gitignore"), []byte("*\n"), 0o666); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(parent, "new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := gitstore.InitOwn(ctx, draft); err != nil {
		return err
	}
	return use(draft)
}

// Project returns the team's store, whose repository has the code.
func (f *Folder) Project() *Folder {
	if f.Private() {
		return f.project
	}
	return f
}
