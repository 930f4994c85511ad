package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/signers"
	"github.com/engram9/engram9/internal/system/signing"
)

const (
	maxRaces  = 20  // how often a commit starts again because HEAD moved under it
	manyPages = 100 // when reading a write's pages into the cache would keep the next reader waiting
)

// CommitPending commits whatever is pending, with its pages where they are woven.
func (w *writer) CommitPending(ctx context.Context) (deferred bool, err error) {
	for range maxRaces {
		if err = w.tryCommit(ctx); !errors.Is(err, gitstore.ErrMoved) {
			break
		}
	}
	r := &w.receipt
	if err == nil && !r.Deferred && (w.change.Kind == Compile || w.compileUnfinished()) {
		os.Remove(w.compileMark())
	}
	if err == nil && len(r.Pages) > manyPages {
		w.store.cache.refresh(ctx, w.View, Quick) // if this fails, the next read tries again
	}
	if err == nil {
		w.prepareForMerges(ctx)
	}
	r.Deferred = r.Deferred || len(r.Settled) > 0
	return r.Deferred, err
}

// compileMark exists while a compile commits, and names its branch. A write that
// is cut short has its pending file to say what is left to do; a compile has this.
func (w *writer) compileMark() string { return filepath.Join(w.StateDir(), "compiling") }

func (w *writer) compileUnfinished() bool {
	branch, err := os.ReadFile(w.compileMark())
	return err == nil && string(branch) == w.Head.Branch
}

func (w *writer) tryCommit(ctx context.Context) error {
	obstacle := w.Repo.Busy()
	key, err := w.key()
	if err != nil {
		obstacle = fmt.Errorf("%w: %w", errSigning, err)
	}
	var c *contents
	err = w.store.cache.update(ctx, w.View, Quick, func(tx *cache.Tx) error {
		c = &contents{
			view: w.View, wiki: w.wiki, tx: tx, pending: w.pending, key: key, blocked: obstacle != nil,
			events: w.events, given: w.change.Headline, imported: w.receipt.Imported.Files,
			compile: w.change.Kind == Compile || w.change.Kind == CatchUp && obstacle == nil && w.Weaves(),
		}
		return c.gather(ctx, w.change, obstacle == nil && w.compileUnfinished())
	})
	if err != nil {
		return err
	}
	for _, notice := range c.Notices {
		w.Notify(notice)
	}
	c.trails.WriteUncommitted(ctx)
	w.receipt.Woven, w.receipt.Pages = w.Weaves(), c.Written
	switch {
	case w.wiki.Unmerged():
		return w.stage(ctx, c)
	case len(c.Files) == 0 && !c.unsealed:
		return nil
	case obstacle == nil && c.unsealed:
		obstacle = errSigning
	case obstacle == nil:
		if obstacle = w.commit(ctx, c); !mustWait(obstacle) {
			return obstacle
		}
	}
	return w.postpone(c, obstacle)
}

// commit makes the commit, and only then drops the pending files that it holds.
func (w *writer) commit(ctx context.Context, c *contents) error {
	if c.compile {
		os.WriteFile(w.compileMark(), []byte(w.Head.Branch), 0o666) // without it, the next compile clears up
	}
	w.Progress("Committing", 0, 0)
	defer w.store.cache.db.Settle()() // or Close would, afterwards
	id, err := w.commitOnHead(ctx, c.message(), w.FromTop(c.Files...))
	if err != nil {
		return err
	}
	w.receipt.Commit = id
	for _, name := range c.logs {
		if err := w.pending.Committed(name, w.Head, id); err != nil {
			return err
		}
	}
	if _, err := w.AllowSigners(ctx); err != nil {
		w.Notify(fault.New("git may not recognise the signature: %w", err).Next(`run "engram9 init" to try again`))
	}
	return nil
}

// postpone leaves a commit to the next write. Showing its files in the work tree lets the user
// commit them by hand, and stops "git worktree remove" from taking the pending folder unnoticed.
func (w *writer) postpone(c *contents, obstacle error) error {
	w.receipt.Deferred = true
	notice := fault.New("not committed yet, as %w", obstacle)
	if len(w.events) > 0 {
		notice = fault.New("saved, but %w", notice.Err)
	}
	notice.Next("the next engram9 write or compile will commit it")
	if hint := fault.Hint(obstacle); hint != "" {
		notice.Next("%s; then %s", hint, notice.Hint)
	}
	if w.Notify(notice); c.purging {
		return nil // a purge happens whole or not at all
	}
	return w.Repo.WriteFiles(w.FromTop(c.Files...))
}

// stage leaves a commit to the user whose merge has stopped. Putting its files in the
// index settles the conflicts in those that it has regenerated.
func (w *writer) stage(ctx context.Context, c *contents) error {
	w.receipt.Deferred = true
	settled, files, err := w.wiki.Settled(c.Update)
	if err != nil {
		return err
	}
	if files = append(files, c.Files...); len(c.logs) > 0 && c.key != nil {
		files = append(files, signers.File(c.key))
	}
	w.receipt.Settled = append(settled, w.receipt.Settled...)
	return w.Repo.Stage(ctx, w.FromTop(files...))
}

// CommitFiles commits files as they are given, with no events or pages.
func (w *writer) CommitFiles(ctx context.Context, message string, files []gitstore.File) (gitstore.ID, error) {
	if err := w.ReadHead(ctx); err != nil {
		return "", err
	}
	return w.commitOnHead(ctx, message, files)
}

// commitOnHead signs a commit of files and of the file that lists the key.
func (w *writer) commitOnHead(ctx context.Context, message string, files []gitstore.File) (gitstore.ID, error) {
	sign, err := w.Signer()
	if err != nil {
		return "", err
	}
	key, _ := w.key()
	listing := signers.File(key)
	if w.signer.git.Format != "" {
		if listed, _ := w.Committed(listing.Path); listed.ID == "" {
			message = addTrailer(message, signers.Trailer(key.Public(), w.Repo.User(ctx)))
		}
	}
	files = append(files, w.FromTop(listing)...)
	return w.Repo.Commit(ctx, gitstore.Change{Parent: w.Head, Message: message, Files: files, Signer: sign})
}

// Signer signs commits as the user's git would, unless the store was given a key, or no forge will see it.
func (w *writer) Signer() (gitstore.Signer, error) {
	key, err := w.key()
	if err != nil {
		return nil, fault.New("%w: %w", errSigning, err).Next("%s", cmp.Or(fault.Hint(err), "check your signing key"))
	}
	if w.signer == nil {
		w.signer = &signer{key: key, notify: w.Notify}
		if !w.store.keyGiven && !w.Private() {
			w.signer.git = signing.Git(w.Repo.Signing(context.Background())) // w.key has read the settings
		}
	}
	return w.signer, nil
}

func (w *writer) AllowSigners(ctx context.Context) (foreign string, err error) {
	key, err := w.key()
	if err != nil {
		return "", err
	}
	if w.signer != nil && w.signer.gitKey != "" {
		if _, err := w.Repo.AllowSigners(ctx, w.signer.gitKey, nil); err != nil {
			return "", err
		}
	}
	return w.Repo.AllowSigners(ctx, key.Public().String(), signers.Keys(w.Folder))
}

// mustWait reports whether a commit failed in a way that defers a write.
func mustWait(err error) bool { return errors.Is(err, gitstore.ErrBusy) || errors.Is(err, errSigning) }

var errSigning = errors.New("signing failed")
