package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// refPatience is reached only by a git too old to flush its replies, or a stuck disk.
const refPatience = 30 * time.Second

// An update is one move of HEAD in the making, by a commit or a merge.
type update struct {
	Change
	repo     *Repo
	settings config
	objects  *batch // those that the move needs
	to       ID     // "" leaves HEAD where it is
}

// newUpdate returns ErrBusy if the user is in the middle of something.
func (r *Repo) newUpdate(ctx context.Context, c Change) (*update, error) {
	if err := r.Busy(); err != nil {
		return nil, err
	}
	if err := r.checkCallingCommit(ctx); err != nil {
		return nil, err
	}
	settings, err := r.config(ctx)
	return &update{Change: c, repo: r, settings: settings, objects: newBatch(r.layout, settings)}, err
}

// publish stores the objects, has checkOut change the work tree and the index, and moves HEAD.
//
// HEAD is locked first and moved last. So the loser of a race has touched
// nothing, and nobody can commit an index that lacks our files on top of a
// HEAD that has them, which would revert them. If we die on the way, git sees
// its input end and drops the lock.
func (u *update) publish(ctx context.Context, checkOut func(context.Context) error) error {
	try := func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		ctx := context.WithoutCancel(ctx) // stopping halfway helps nobody
		defer u.objects.release()
		transaction, err := u.prepare(ctx)
		if err != nil {
			return err
		}
		err = u.repo.head.check(ctx, u.Parent) // the lock vouches for the commit, not the branch
		if err == nil {
			err = checkOut(ctx)
		}
		if err == nil && u.to != "" {
			_, err = transaction.ask("commit", refPatience)
			return cmp.Or(transaction.end(), err)
		}
		return cmp.Or(err, transaction.end())
	}
	// Wait for the index with HEAD unlocked: its holder may need HEAD to finish.
	return retryLocked(try, u.repo.Busy)
}

// prepare stores a commit's objects and locks HEAD. A gc that starts after that
// cannot get as far as pruning, as it needs the same lock to expire the reflog.
// So this is the moment to look for one that started before.
func (u *update) prepare(ctx context.Context) (*dialogue, error) {
	var saveErr error
	transaction, err := u.lockHead(ctx, func() error {
		saveErr = u.objects.save(ctx)
		return saveErr
	})
	if saveErr != nil || !u.objects.exposed() {
		return transaction, err
	}
	if err == nil {
		transaction.end()
	}
	return u.lockHead(ctx, func() error { return u.objects.savePack(ctx) })
}

// lockHead prepares a transaction that moves HEAD from Parent to u.to. Ending
// the dialogue without "commit" aborts it. It calls save while git starts.
func (u *update) lockHead(ctx context.Context, save func() error) (*dialogue, error) {
	subject, _, _ := strings.Cut(cleanMessage(u.Message), "\n")
	patience := fmt.Sprint(lockPatience.Milliseconds())
	transaction, err := git(u.repo.root, "update-ref", "-m", fmt.Sprintf("engram9: %.200s", subject), "--stdin").
		withEnv(u.settings.identity(committer).variables()...).withConfig(u.settings.hooksOff()...).
		withConfig("core.fsync=reference", "core.fsyncMethod=fsync", "core.filesRefLockTimeout="+patience, "reftable.lockTimeout="+patience).start(ctx)
	if err != nil {
		return nil, err
	}
	if err := save(); err != nil {
		transaction.end()
		return nil, err
	}
	prepared := u.repo.head.claimLocks(transaction, u.Parent.Branch, u.to)
	old := cmp.Or(u.Parent.Commit, u.repo.format.zero())
	move := fmt.Sprintf("update HEAD %s %s", u.to, old)
	if u.to == "" {
		move = fmt.Sprintf("verify HEAD %s", old)
	}
	if _, err = transaction.ask("start", refPatience); err == nil {
		_, err = transaction.ask(move+"\nprepare", refPatience)
	}
	if err == nil {
		prepared()
		return transaction, nil
	}
	err = cmp.Or(transaction.end(), err)
	if moved := u.repo.head.check(ctx, u.Parent); moved != nil {
		return nil, moved
	}
	if lockedOut(err) {
		return nil, cmp.Or(heldLocks(u.repo.head.locks(u.Parent.Branch)), err) // if they are gone, the caller tries again
	}
	return nil, err
}
