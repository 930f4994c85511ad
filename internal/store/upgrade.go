package store

import (
	"context"
	"errors"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/ci"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// An upgradeStep returns the files that are not as this release would have them, with people's
// changes kept, by their paths from the top of the repository. It writes none of them.
type upgradeStep func(context.Context, *folder.View) ([]gitstore.File, error)

// upgradeSteps come before the compile that ends an upgrade. None may write a setting
// that the release before would refuse.
var upgradeSteps = []upgradeStep{
	func(ctx context.Context, v *folder.View) ([]gitstore.File, error) {
		config, err := v.ConfigForRender(ctx)
		if config == nil {
			return nil, err
		}
		return v.FromTop(gitstore.File{Path: folder.ConfigFile, Data: config}), nil
	},
	func(_ context.Context, v *folder.View) ([]gitstore.File, error) {
		files, err := v.MissingRules()
		return v.FromTop(files...), err
	},
	func(ctx context.Context, v *folder.View) ([]gitstore.File, error) { return ci.Upgrade(ctx, v.Folder) },
}

func outdated(ctx context.Context, v *folder.View) (files []gitstore.File, err error) {
	err = v.ReadHead(ctx)
	for _, step := range upgradeSteps {
		more, stepErr := step(ctx, v)
		files, err = append(files, more...), errors.Join(err, stepErr)
	}
	return files, err
}

// UpgradeDue reports whether Upgrade would do more than a compile. A file that cannot be
// read counts, since Upgrade will say what is wrong with it.
func (s *Store) UpgradeDue(ctx context.Context) bool {
	if !s.Established() || !s.CanRender() {
		return s.Established() && s.OlderRender()
	}
	files, err := outdated(ctx, s.View())
	return len(files) > 0 || err != nil
}

// Upgrade makes one commit of the upgrade steps and of a compile. It returns the files
// that the commit changes, by their paths from the top of the repository.
func (s *Store) Upgrade(ctx context.Context, compile Change) (r Receipt, changed []string, err error) {
	compile.Kind, compile.upgrade = Compile, true
	err = s.locked(ctx, compile, func(w *writer) error {
		if err := w.planUpgrade(ctx); err != nil {
			return err
		}
		w.TakeOverPages()
		defer w.ReadConfig(ctx) // in case the commit fails; the next write reports a failure here
		err := w.write(ctx)
		if r = w.receipt; err != nil || r.Commit == "" {
			return err
		}
		before, beforeErr := w.Repo.Lookup(w.Head.Commit, ".")
		after, afterErr := w.Repo.Lookup(r.Commit, ".")
		entries, err := w.Repo.Diff(before.ID, after.ID)
		for _, e := range entries {
			changed = append(changed, e.Path)
		}
		return errors.Join(beforeErr, afterErr, err)
	})
	return r, changed, err
}

// planUpgrade adds the files of the steps to the change. They are not events, so there
// is no pending folder for them to wait in.
func (w *writer) planUpgrade(ctx context.Context) error {
	if !w.CanRender() && !w.OlderRender() { // so a newer release keeps this store, and its files are not ours to judge
		return w.OtherRender().Next("upgrade engram9 itself")
	}
	_, keyErr := w.key()
	if err := errors.Join(w.Repo.Busy(), keyErr); err != nil {
		return fault.New("cannot upgrade now: %w", err).Next("nothing was changed; try again once that is over")
	}
	files, err := outdated(ctx, w.View)
	for _, f := range files {
		if err == nil {
			err = w.refuseHalfStaged(ctx, f.Path)
		}
		w.change.upgraded = append(w.change.upgraded, gitstore.File{Path: naming.Relative(w.InRepo(folder.ConfigFile), f.Path), Data: f.Data})
	}
	return err
}

// refuseHalfStaged fails if only the index has some version of a file, which committing the work tree's would lose.
func (w *writer) refuseHalfStaged(ctx context.Context, name string) error {
	staged, modified, err := w.Repo.Index.Staged(ctx, name)
	if err != nil || !modified {
		return err
	}
	if committed, err := w.Repo.Lookup(w.Head.Commit, name); err != nil || committed.ID == staged {
		return err
	}
	return fault.New("this file was changed again after it was staged, and the upgrade has to commit it").At(folder.ShortPath(w.InTree(name)), 0).
		Next(`nothing was changed; commit it or "git add" it, and try again`)
}
