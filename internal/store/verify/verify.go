// Package verify checks that a store's log is what its writers signed. It reads git
// and the disk and never the cache, which nothing vouches for.
package verify

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/text/wording"
)

// An Audit is what [Run] found. Paths are within the store.
type Audit struct {
	Files, Sealed   int // log files, and those whose seal holds
	Commits, Signed int // commits, and those whose SSH signature holds
	SignedUnchecked int // commits with an OpenPGP or X.509 signature
	Problems        []*fault.Error
	Warnings        []*fault.Error
	Unchecked       []*fault.Error // what could not be checked, and why
}

// An auditor is one run.
type auditor struct {
	*folder.View
	found Audit
	rev   string      // as the user named it; empty if there is none
	since gitstore.ID // the commit that rev names
	files []rawlog.File
}

// Run checks the log's seals, references and signers and the signatures of its
// commits, and, given a revision, that the log has only grown since. It changes nothing.
func Run(ctx context.Context, f *folder.Folder, rev string) (_ Audit, err error) {
	a := &auditor{View: f.View(), rev: rev}
	switch {
	case a.Repo == nil && rev != "":
		return Audit{}, fault.Usage("there is no revision to compare with: %w", a.NoRepo).Next("leave out --since")
	case a.Repo == nil:
		a.found.Unchecked = append(a.found.Unchecked, fault.New("commits were not checked: %w", a.NoRepo))
	case rev != "":
		if a.since, err = a.Repo.History.Resolve(ctx, rev); err != nil {
			return Audit{}, err
		}
	}
	// A write goes from pending to HEAD, so reading in that order cannot miss it.
	pending, err := rawlog.PendingIn(f).Names()
	if err = errors.Join(err, a.ReadHead(ctx)); err == nil {
		a.files, err = rawlog.All(a.View, pending)
	}
	if err != nil {
		return Audit{}, err
	}
	for _, check := range []func(context.Context) error{a.checkLog, a.checkWorkTree, a.checkGrowth, a.checkCommits} {
		if err := check(ctx); err != nil {
			return Audit{}, err
		}
	}
	for _, list := range [][]*fault.Error{a.found.Problems, a.found.Warnings} {
		slices.SortStableFunc(list, func(a, b *fault.Error) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	}
	return a.found, nil
}

func (a *auditor) fail(e *fault.Error) { a.found.Problems = append(a.found.Problems, e) }

func (a *auditor) warn(e *fault.Error) { a.found.Warnings = append(a.found.Warnings, e) }

// inParallel calls do for each number below n, on all cores, until one fails.
func inParallel(ctx context.Context, n int, do func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// checkWorkTree finds the committed log files that differ on disk. Other commands
// read the committed version, so nothing else would notice.
func (a *auditor) checkWorkTree(ctx context.Context) error {
	const hint = `undo that with "git restore"; to change what the log says, use "engram9 forget"`
	for _, file := range a.files {
		if file.Blob == "" || a.Sparse {
			continue
		}
		if folder.Stamp(a.File(file.Path)) == "" {
			if !a.Repo.Index.Hidden(ctx, a.InRepo(file.Path)) {
				a.fail(fault.New("committed, but missing from the work tree").At(file.Path, 0).Next(hint))
			}
			continue
		}
		data, err := rawlog.MaxFile.ReadFile(a.File(file.Path))
		if err == nil {
			err = a.compareFile(file.Path, file.Blob, data, "in the work tree", hint)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkGrowth compares HEAD's log with that of the point where it left the given
// revision, so that a branch which is merely behind passes.
func (a *auditor) checkGrowth(ctx context.Context) error {
	if a.since == "" {
		return nil
	}
	base, parted := a.since, true
	if a.Head.Commit != "" {
		found, err := a.Repo.History.MergeBase(ctx, a.since, a.Head.Commit)
		if err != nil {
			a.warn(fault.New("removals since %s were not checked: %w", a.rev, err).Next("%s", fault.Hint(err)))
			parted = false
		} else if found != "" {
			base = found
		}
	}
	changed, err := a.Changed(folder.Raw, a.Head.Commit, base)
	if err != nil {
		return err
	}
	for _, was := range changed {
		now, err := a.Committed(was.Path)
		switch name := was.Path; {
		case err != nil:
			return err
		case !folder.IsLogFile(name) || was.ID == "" || !parted && (now.ID == "" || name == folder.SharedLog):
		case now.ID == "" || now.Dir:
			a.fail(fault.New("removed since %s", a.rev).At(name, 0).Next(restoreHint))
		default:
			data, err := a.Repo.Read(now.ID)
			if err == nil {
				err = a.compareFile(name, was.ID, data, "since "+a.rev, restoreHint)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// compareFile fails a log file that no longer says what a blob did. A placeholder
// counts as its line; checkPurges judges those.
func (a *auditor) compareFile(name string, was gitstore.ID, data []byte, when, hint string) error {
	if a.BlobID(data) == was {
		return nil
	}
	old, err := a.Repo.Read(was)
	switch {
	case err != nil:
		return err
	case name != folder.SharedLog && !logfile.Same(old, data):
		a.fail(fault.New("changed %s", when).At(name, 0).Next("%s", hint))
	case name == folder.SharedLog:
		if lost := logfile.LostLines(old, data); len(lost) > 0 {
			a.fail(fault.New("%s changed or removed %s, beginning with what was line %d; this file may only grow",
				wording.Count(len(lost), "line"), when, lost[0]).At(name, 0).Next("%s", hint))
		}
	}
	return nil
}
