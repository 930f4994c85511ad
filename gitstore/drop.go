package gitstore

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// gcPatience is how long DropHistory waits for a "git gc" that is at work in the background.
const gcPatience = time.Minute

// DropHistory replaces the current branch by one signed commit of its files, and destroys all
// else that the repository holds: other refs, reflogs and objects. If it is cut short, call it again.
func (r *Repo) DropHistory(ctx context.Context, message string, signer Signer) error {
	head, err := r.Head(ctx)
	if err != nil {
		return err
	}
	root, err := r.objects.rootTree(head.Commit)
	if err != nil {
		return err
	}
	u, err := r.newUpdate(ctx, Change{Message: message, Signer: signer})
	if err == nil {
		err = u.addCommit(ctx, root)
	}
	if err != nil {
		return err
	}
	u.Parent = head // only now, so that it is what HEAD moves from and not the commit's parent
	if err := u.publish(ctx, func(context.Context) error { return nil }); err != nil {
		return err
	}
	refs, err := git(r.root, "for-each-ref", "--format=delete %(refname)").output(ctx)
	if err != nil {
		return err
	}
	others := strings.Replace(refs, "delete refs/heads/"+head.Branch+"\n", "", 1)
	if _, err := git(r.root, "update-ref", "--no-deref", "--stdin").feed(ctx, others); err != nil {
		return err
	}
	if _, err := git(r.root, "reflog", "expire", "--expire=all", "--all").output(ctx); err != nil {
		return err
	}
	packs := filepath.Join(r.objectsDir(), "pack")
	files, _ := os.ReadDir(packs) // no folder, no packs
	for _, f := range files {
		if strings.HasSuffix(f.Name(), ".keep") {
			os.Remove(filepath.Join(packs, f.Name()))
		}
	}
	gc := git(r.root, "gc", "--quiet", "--prune=now").withConfig("gc.bigPackThreshold=0", "gc.packRefs=true")
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if _, err = gc.output(ctx); !said(err, "already running") || time.Since(start) > gcPatience {
			return err
		}
	}
}
