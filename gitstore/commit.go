package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Signer makes armored signatures, of any kind that git knows.
type Signer interface {
	Sign(namespace string, message []byte) (armored []byte, err error)
}

// A Change is a commit to be made.
type Change struct {
	Parent  Head
	Message string
	Files   []File
	Signer  Signer
}

// Commit makes a signed commit of Parent's tree plus Files, and brings those
// paths in the work tree and the index in line with it. Staged work stays
// staged, and no hook runs. If the tree would not change, it makes no commit
// and returns "". The commit is synced to disk before HEAD moves.
//
// It returns ErrMoved if HEAD is no longer Parent, and ErrBusy if the user or
// another git process is in the way. Both leave the work tree, the index and
// the refs as they were.
func (r *Repo) Commit(ctx context.Context, c Change) (ID, error) {
	if c.Signer == nil {
		return "", errors.New("a commit needs a signer")
	}
	var err error
	if c.Files, err = normalize(c.Files); err != nil || len(c.Files) == 0 {
		return "", err
	}
	u, err := r.newUpdate(ctx, c)
	if err != nil {
		return "", err
	}
	if err := r.Index.checkUnmerged(ctx, c.Files); err != nil {
		return "", err
	}
	stage, abandon := r.Index.beginUpdate(context.WithoutCancel(ctx), u.settings, c.Files)
	defer abandon()
	base, err := r.objects.rootTree(c.Parent.Commit)
	if err != nil {
		return "", err
	}
	root, err := u.applyTree(base, "", c.Files)
	if err == nil && root != base {
		err = u.addCommit(ctx, root)
	}
	if err != nil {
		return "", err
	}
	u.objects.deferTrees()
	if err := u.publish(ctx, func(ctx context.Context) error { return u.writeFiles(ctx, stage) }); err != nil {
		return "", err
	}
	return u.to, nil
}

// writeFiles brings the change's files into the work tree and the index, and stores
// the commit's trees meanwhile.
func (u *update) writeFiles(ctx context.Context, stage func() error) error {
	var treesErr error
	var saving sync.WaitGroup
	saving.Go(func() { treesErr = u.objects.saveTrees(ctx) })
	err := u.repo.writeThen(u.Files, stage)
	saving.Wait()
	return cmp.Or(err, treesErr)
}

// addCommit makes a signed commit of the tree root, on Parent and any others, for HEAD to move to.
func (u *update) addCommit(ctx context.Context, root ID, others ...ID) error {
	if root == "" {
		root = u.objects.add(plumbing.TreeObject, nil)
	}
	header := fmt.Sprintf("tree %s\n", root)
	for _, parent := range append([]ID{u.Parent.Commit}, others...) {
		if parent != "" {
			header += fmt.Sprintf("parent %s\n", parent)
		}
	}
	now := time.Now()
	for _, o := range []role{author, committer} {
		stamp, err := u.stamp(ctx, u.settings.identity(o), now)
		if err != nil {
			return err
		}
		header += fmt.Sprintf("%s %s\n", o, stamp)
	}
	body := "\n" + cleanMessage(u.Message) + "\n"
	signature, err := u.Signer.Sign("git", []byte(header+body))
	if err != nil {
		return err
	}
	folded := strings.ReplaceAll(strings.TrimSpace(string(signature)), "\n", "\n ")
	u.to = u.objects.add(plumbing.CommitObject, []byte(header+u.repo.format.signatureHeader+" "+folded+"\n"+body))
	return nil
}

// cleanMessage drops what git would complain of.
func cleanMessage(message string) string {
	return strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(message, "\x00", ""), "\uFFFD"))
}
