package migrate

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/engram9/engram9/internal/fault"
)

// WriteOptions says how a migration is written.
type WriteOptions struct {
	Backup bool // keep each changed file's old content in a file named with ".bak" added
}

// Write makes the changes. Each file is replaced atomically and keeps its mode.
// Nothing is written if a backup is in the way, or a file has changed since [Plan].
func (m *Migration) Write(opts WriteOptions) error {
	root, err := os.OpenRoot(m.dir)
	if err != nil {
		return fault.Usage("%w", fault.Pathless(err)).At(m.dir, 0)
	}
	defer root.Close()
	modes := make([]fs.FileMode, len(m.Changes))
	var obstacles []*fault.Error
	for i, c := range m.Changes {
		var ok bool
		if modes[i], ok = c.pending(root); !ok {
			obstacles = append(obstacles, fault.Usage("the file has changed since it was read").At(m.name(c.Path), 0).Next("nothing was written; run this again"))
		}
		if _, err := root.Lstat(c.Path + ".bak"); opts.Backup && err == nil {
			obstacles = append(obstacles, fault.Usage("a backup already exists").At(m.name(c.Path+".bak"), 0).Next("nothing was written; move it away, or pass --backup=false"))
		}
	}
	if len(obstacles) > 0 {
		return fault.Join(obstacles)
	}
	for i, c := range m.Changes {
		if err := c.write(root, modes[i], opts); err != nil {
			return fault.Usage("cannot write: %w", fault.Pathless(err)).At(m.name(c.Path), 0).Next("the files before it are migrated; put this right, and run this again")
		}
	}
	return nil
}

func (m *Migration) name(file string) string { return path.Join(filepath.ToSlash(m.dir), file) }

// pending returns the file's mode, and whether it is still as it was read.
func (c Change) pending(root *os.Root) (fs.FileMode, bool) {
	info, err := root.Lstat(c.Path)
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	data, err := root.ReadFile(c.Path)
	return info.Mode(), err == nil && bytes.Equal(data, c.Old)
}

// write leaves the old file and nothing else if it fails.
func (c Change) write(root *os.Root, mode fs.FileMode, opts WriteOptions) error {
	temporary := path.Join(path.Dir(c.Path), ".migrate-"+rand.Text())
	if err := create(root, temporary, c.New, mode); err != nil {
		return err
	}
	defer root.Remove(temporary)
	if !opts.Backup {
		return root.Rename(temporary, c.Path)
	}
	if err := create(root, c.Path+".bak", c.Old, mode); err != nil {
		return err
	}
	if err := root.Rename(temporary, c.Path); err != nil {
		return errors.Join(err, root.Remove(c.Path+".bak"))
	}
	return nil
}

// create makes a new file, durably or not at all.
func create(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Chmod(mode), f.Sync(), f.Close()); err != nil {
		root.Remove(name)
	}
	return err
}
