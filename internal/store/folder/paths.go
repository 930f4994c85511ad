package folder

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/internal/wiki/naming"
)

// Name returns what the log calls a file: its path from the top of the code's
// work tree, which is the same in every clone and from every working folder.
func (f *Folder) Name(file string) (string, error) {
	if f = f.Project(); f.Repo != nil {
		return f.Code(context.Background(), file).Rel(file)
	}
	file, err := filepath.Abs(file)
	if err == nil {
		file, err = filepath.Rel(resolved(f.dir), resolved(file))
	}
	return filepath.ToSlash(file), err
}

// Exists reports whether there is a file of the given Name, if only out of sight
// of a sparse checkout.
func (f *Folder) Exists(ctx context.Context, name string) bool {
	code := f.Code(ctx, "")
	if FileExists(filepath.Join(code.Root(), filepath.FromSlash(name))) {
		return true
	}
	return !Outside(name) && code.Index.Hidden(ctx, name)
}

// Owns reports whether the file of the given Name is part of the log or the wiki.
func (f *Folder) Owns(name string) bool {
	f = f.Project()
	prefix := f.Prefix
	if f.OwnBranch() {
		prefix, _ = f.Code(context.Background(), "").Rel(f.dir)
	}
	under := func(folder string) bool { return strings.HasPrefix(name, path.Join(prefix, folder)+"/") }
	return f.hasStore() && (under(Raw) || under(Wiki))
}

// Encloses is Owns, and for a store that has a folder of its own, anything in that.
func (f *Folder) Encloses(name string) bool {
	f = f.Project()
	return !f.OwnBranch() && strings.HasPrefix(name, f.Prefix+"/") || f.Owns(name)
}

// Route returns the way from the store to the file of the given Name, or "" if
// that is outside the repository or on another branch.
func (f *Folder) Route(name string) string {
	if name == "" || Outside(name) || f.OwnBranch() || f.Private() {
		return ""
	}
	return naming.Relative(f.InRepo(ConfigFile), name)
}

// Outside reports whether a relative path leaves its base.
func Outside(rel string) bool { return rel == ".." || strings.HasPrefix(rel, "../") }

// File returns the path on disk of a name.
func (f *Folder) File(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// InRepo returns the path of a name from the top of the repository.
func (f *Folder) InRepo(name string) string { return path.Join(f.Prefix, name) }

// InTree returns the path on disk of a path from the top of the repository.
func (f *Folder) InTree(name string) string {
	return filepath.Join(f.Repo.Root(), filepath.FromSlash(name))
}

// Shown returns a path within the store as a message should give it.
func (f *Folder) Shown(name string) string { return ShortPath(f.File(name)) }

// ShortPath returns a path from the working folder, if that is the shorter.
func ShortPath(file string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, file); err == nil && len(rel) < len(file) {
			file = rel
		}
	}
	return filepath.ToSlash(file)
}

// resolved follows the symbolic links in as much of a path as exists.
func resolved(file string) string {
	if real, err := filepath.EvalSymlinks(file); err == nil {
		return real
	}
	if dir := filepath.Dir(file); dir != file {
		return filepath.Join(resolved(dir), filepath.Base(file))
	}
	return file
}
