package gitstore

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/engram9/engram9/internal/fault"
)

// A Clash is a file that both sides of a merge changed, each in its own way. A
// version is nil where the file is absent.
type Clash struct {
	Path               string
	Base, Ours, Theirs []byte
}

// A Join is a merge to be made.
type Join struct {
	Ours    Head
	Theirs  ID
	Message string
	Signer  Signer
	// Settle returns what a file should hold, or nil to delete it.
	Settle func(Clash) ([]byte, error)
}

// Join brings a commit into the current branch, by a fast-forward or else by a
// signed merge commit. The two need share no history. The merge is made from
// objects, so it never stops halfway for the user to finish, and it fails rather
// than overwrite an uncommitted change. ErrMoved and ErrBusy are as for Commit.
func (r *Repo) Join(ctx context.Context, j Join) error {
	u, err := r.newUpdate(ctx, Change{Parent: j.Ours, Message: j.Message, Signer: j.Signer})
	if err != nil {
		return err
	}
	base, err := r.History.MergeBase(ctx, j.Ours.Commit, j.Theirs)
	if err != nil || base == j.Theirs {
		return err
	}
	u.to = j.Theirs
	if base != j.Ours.Commit {
		var roots [3]ID
		for i, commit := range []ID{base, j.Ours.Commit, j.Theirs} {
			if roots[i], err = r.objects.rootTree(commit); err != nil {
				return err
			}
		}
		root, err := joiner{u, j.Settle}.folder("", roots[0], roots[1], roots[2])
		if err != nil {
			return err
		}
		if err := u.addCommit(ctx, root, j.Theirs); err != nil {
			return err
		}
	}
	return u.publish(ctx, u.checkOut)
}

// checkOut has git take the index and the work tree from Parent to u.to.
func (u *update) checkOut(ctx context.Context) error {
	root := u.repo.root
	err := u.repo.Index.edit(func(index string) error {
		arrived, err := u.arrived()
		if err != nil {
			return err
		}
		// Without fresh stat data, read-tree takes a touched file for an edited one.
		git(root, "update-index", "-q", "--refresh", "--add", "-z", "--stdin").onIndex(index).feed(ctx, strings.Join(arrived, "\x00"))
		_, err = git(root, "read-tree", "-m", "-u", string(u.Parent.Commit), string(u.to)).onIndex(index).output(ctx)
		return err
	})
	if exit, ok := errors.AsType[*exitError](err); ok && (said(err, "not uptodate") || said(err, "would be overwritten")) {
		_, name, _ := strings.Cut(exit.stderr, "'")
		name = name[:max(strings.LastIndex(name, "'"), 0)]
		return fault.New("the merge would overwrite changes that are not committed").At(filepath.Join(root, name), 0).
			Next("commit the file with git, and try again")
	}
	return err
}

// arrived returns the files that differ between Parent and u.to, and are on disk as the latter
// has them. An interrupted checkout leaves such files, which git takes for the user's work.
func (u *update) arrived() (names []string, err error) {
	before, beforeErr := u.repo.objects.rootTree(u.Parent.Commit)
	after, afterErr := u.repo.objects.rootTree(u.to)
	changed, err := u.repo.Diff(before, after)
	for _, entry := range changed {
		file := filepath.Join(u.repo.root, entry.Path)
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(file); err == nil && u.repo.BlobID(data) == entry.ID {
			names = append(names, entry.Path)
		}
	}
	return names, cmp.Or(beforeErr, afterErr, err)
}

// A joiner merges trees three ways, and reads only where the two sides differ.
type joiner struct {
	*update
	settle func(Clash) ([]byte, error)
}

func (m joiner) folder(prefix string, baseID, oursID, theirsID ID) (ID, error) {
	base, baseErr := m.repo.objects.tree(baseID)
	ours, oursErr := m.repo.objects.tree(oursID)
	theirs, theirsErr := m.repo.objects.tree(theirsID)
	if err := cmp.Or(baseErr, oursErr, theirsErr); err != nil {
		return "", err
	}
	d := ours.draft()
	for _, name := range differingNames(ours, theirs) {
		n, err := m.node(prefix+name, base.get(name), ours.get(name), theirs.get(name))
		if err != nil {
			return "", err
		}
		d.changes[name] = n
	}
	return m.objects.addTree(d.tree()), nil
}

func (m joiner) node(path string, base, ours, theirs node) (node, error) {
	switch {
	case ours == base:
		return theirs, nil
	case theirs == base:
		return ours, nil
	case ours.id == ours.folder() && theirs.id == theirs.folder():
		id, err := m.folder(path+"/", base.folder(), ours.id, theirs.id)
		return node{filemode.Dir, id}, err
	case ours.id != ours.file() || theirs.id != theirs.file():
		return node{}, fault.New("both sides changed this, and it is not a plain file on both").At(path, 0).
			Next("rename it, commit that, and try again")
	}
	var versions [3][]byte
	for i, n := range []node{base, ours, theirs} {
		if n.file() != "" {
			var err error
			if versions[i], err = m.repo.Read(n.id); err != nil {
				return node{}, err
			}
		}
	}
	data, err := m.settle(Clash{path, versions[0], versions[1], versions[2]})
	if err != nil || data == nil {
		return node{}, err
	}
	return node{cmp.Or(ours.mode, theirs.mode), m.objects.add(plumbing.BlobObject, data)}, nil
}

// JoinText merges a clash line by line, as git would. It reports false if the
// changes overlap or the file is not text.
func JoinText(ctx context.Context, c Clash) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "engram9-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	for name, data := range map[string][]byte{"ours": c.Ours, "base": c.Base, "theirs": c.Theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, false, err
		}
	}
	out, err := git(dir, "merge-file", "--stdout", "ours", "base", "theirs").output(ctx)
	if _, refused := errors.AsType[*exitError](err); refused {
		return nil, false, nil
	}
	return []byte(out), err == nil, err
}
