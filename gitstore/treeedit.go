package gitstore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/engram9/engram9/internal/fault"
)

// applyTree returns the tree base with files applied, or "" if that is empty. The
// tree is at prefix, which all the paths start with.
func (u *update) applyTree(base ID, prefix string, files []File) (ID, error) {
	before, err := u.repo.objects.tree(base)
	if err != nil {
		return "", err
	}
	here, below := map[string]File{}, map[string][]File{}
	for _, file := range files {
		if name, _, deeper := strings.Cut(file.Path[len(prefix):], "/"); deeper {
			below[name] = append(below[name], file)
		} else {
			here[name] = file
		}
	}
	after := before.draft()
	// In this order a file can give way to a folder, and a folder to a file.
	for name, file := range here {
		if file.Data == nil && after.get(name).file() != "" {
			after.changes[name] = node{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		if err := u.applyFolder(after, prefix, name, below[name]); err != nil {
			return "", err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(here)) {
		if err := u.applyFile(after, name, here[name]); err != nil {
			return "", err
		}
	}
	if t := after.tree(); !slices.Equal(before, t) {
		return u.objects.addTree(t), nil
	}
	return base, nil
}

func (u *update) applyFolder(d draft, prefix, name string, files []File) error {
	old := d.get(name)
	id, err := u.applyTree(old.folder(), prefix+name+"/", files)
	switch {
	case err != nil || id == old.folder():
		return err
	case old.id != "" && old.folder() == "":
		return inTheWay(prefix+name, old)
	}
	d.changes[name] = node{filemode.Dir, id}
	return nil
}

func (u *update) applyFile(d draft, name string, file File) error {
	old := d.get(name)
	if file.Data == nil && (old.id == "" || old.folder() != "") {
		return nil
	}
	if old.id != "" && old.file() == "" {
		return inTheWay(file.Path, old)
	}
	id := u.repo.BlobID(file.Data)
	d.changes[name] = node{filemode.Regular, id}
	if id != old.id {
		u.objects.add(plumbing.BlobObject, file.Data)
	}
	return nil
}

func inTheWay(path string, n node) error {
	kinds := map[filemode.FileMode]string{filemode.Dir: "folder", filemode.Symlink: "symlink", filemode.Submodule: "submodule"}
	return fault.New("a %s is in the way", cmp.Or(kinds[n.mode], "file")).At(path, 0).Next("move it, commit that, and try again")
}
