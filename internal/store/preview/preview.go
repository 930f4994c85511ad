// Package preview works out what merging one revision into another would do to a store.
package preview

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/signers"
)

// A Merge is what merging one revision into another would do to the store. It is
// read from git objects alone, so the work tree and pending writes play no part.
type Merge struct {
	Base, Head gitstore.ID
	Ancestor   gitstore.ID    // "" if their histories are unrelated
	Code       *gitstore.Repo // has their code; nil if they are commits of memory alone

	Kept, Removed, Added []*event.Event // the base's log, and how the merge would change it

	Files    []FileChange   // outside the log, by path
	Warnings []*fault.Error // with paths within the store

	seals  map[*event.Event]lazySeal
	listed signers.List // the base's
}

// A FileChange is what the head did to a file since the ancestor.
type FileChange struct {
	Path     string // within the store
	Old, New []byte // nil if there is no such file
}

// A fork is the versions of a file that the head has changed and the base lacks.
type fork struct {
	path                 string
	ancestor, base, head gitstore.ID
}

// Of works out the merge of head into base, without making it.
func Of(ctx context.Context, f *folder.Folder, base, head string) (m Merge, err error) {
	if f.Repo == nil {
		return m, fault.Usage("there are no revisions to compare: %w", f.NoRepo).At(folder.ShortPath(f.Dir()), 0).Next("name a store in a git repository with --data")
	}
	if m.Base, err = f.Repo.History.Resolve(ctx, base); err != nil {
		return m, err
	}
	inBase, err := hasStore(f, m.Base, base)
	if err != nil {
		return m, err
	}
	// Beside a store on its own branch, a branch without the store is one of code.
	repo, ofCode := f.Repo, f.OwnBranch() && !inBase
	if ofCode {
		repo = f.Code(ctx, "")
	}
	if m.Head, err = repo.History.Resolve(ctx, head); err != nil {
		return m, err
	}
	if m.Ancestor, err = f.Repo.History.MergeBase(ctx, m.Base, m.Head); err != nil {
		return m, err
	}
	inHead, err := hasStore(f, m.Head, head)
	if err != nil {
		return m, err
	}
	if !f.OwnBranch() || ofCode && !inHead {
		m.Code = f.Repo
	}
	if ofCode && !inHead {
		memory, err := f.Repo.Head(ctx)
		return m, cmp.Or(err, m.readLog(ctx, f, memory.Commit, nil))
	}
	if !inBase && !inHead {
		return m, fault.Usage("neither %s nor %s has a store in %s/", base, head, f.Prefix).Next("name the store's folder with --data")
	}
	from := m.Base
	if m.Ancestor == "" {
		m.Warnings = append(m.Warnings, fault.New("%s and %s share no history, so all of the second counts as new", base, head))
		if !inBase {
			from = "" // a folder of code may be called raw or wiki too
		}
	}
	forks, err := forksOf(f, m.Ancestor, from, m.Head)
	if err != nil || m.Ancestor == m.Head {
		return m, err
	}
	var logs []fork
	for _, file := range forks {
		if file.base != file.ancestor {
			m.Warnings = append(m.Warnings, fault.New("both sides changed this file, so git may stop on it").At(file.path, 0))
		}
		if strings.HasPrefix(file.path, folder.Raw+"/") {
			logs = append(logs, file)
			continue
		}
		versions, err := f.Blobs(file.ancestor, file.head)
		if err != nil {
			return m, err
		}
		m.Files = append(m.Files, FileChange{file.path, versions[0], versions[1]})
	}
	return m, m.readLog(ctx, f, from, logs)
}

// hasStore reports whether a commit has the store, and fails if this release cannot read it.
func hasStore(f *folder.Folder, commit gitstore.ID, rev string) (bool, error) {
	if found, err := f.CheckConfigAt(commit, rev); found || err != nil {
		return found, err
	}
	log, err := f.Lookup(commit, folder.SharedLog)
	return log.ID != "", err
}

func forksOf(f *folder.Folder, ancestor, base, head gitstore.ID) (forks []fork, err error) {
	names := []string{folder.ConfigFile}
	for _, dir := range []string{folder.Raw, folder.Signers, folder.Wiki} {
		changed, err := f.Changed(dir, ancestor, head)
		if err != nil {
			return nil, err
		}
		for _, e := range changed {
			if dir != folder.Raw || folder.IsLogFile(e.Path) {
				names = append(names, e.Path)
			}
		}
	}
	for _, name := range names {
		var ids [3]gitstore.ID
		for i, commit := range []gitstore.ID{ancestor, base, head} {
			if entry, err := f.Lookup(commit, name); err != nil {
				return nil, err
			} else if !entry.Dir {
				ids[i] = entry.ID
			}
		}
		if file := (fork{name, ids[0], ids[1], ids[2]}); file.head != file.ancestor && file.head != file.base {
			forks = append(forks, file)
		}
	}
	return forks, nil
}

// Seal checks the file that holds e. Listed speaks of the base, since a branch
// can list any key that it likes.
func (m *Merge) Seal(e *event.Event) signers.Signature {
	if seal := m.seals[e]; seal != nil {
		return seal()
	}
	return signers.Signature{}
}

// sealOf checks the seal of a log file only if someone asks.
func (m *Merge) sealOf(file []byte) lazySeal {
	listed := m.listed
	return sync.OnceValue(func() signers.Signature { return listed.Seal(file) })
}

type lazySeal = func() signers.Signature

func (m *Merge) readLog(ctx context.Context, store *folder.Folder, base gitstore.ID, forks []fork) (err error) {
	m.seals = make(map[*event.Event]lazySeal)
	tips := []gitstore.ID{base, m.Head}
	if len(forks) == 0 { // the head adds nothing, and may be a commit of code
		tips = tips[:1]
	}
	if m.listed, err = signers.InCommits(ctx, store, tips...); err != nil {
		return err
	}
	forked := make(map[string]bool)
	for _, f := range forks {
		versions, err := store.Blobs(f.ancestor, f.base, f.head)
		if err != nil {
			return err
		}
		forked[f.path] = true
		m.mergeFile(f.path, versions[0], versions[1], versions[2])
	}
	files, err := store.Changed(folder.Raw, "", base)
	if err != nil {
		return err
	}
	for i, f := range files {
		if store.Progress("Reading the log", i, len(files)); forked[f.Path] || !folder.IsLogFile(f.Path) {
			continue
		}
		data, err := store.Repo.Read(f.ID)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if logfile.StateOf(f.Path, data).Broken() {
			continue
		}
		seal := m.sealOf(data)
		for _, line := range logfile.SafeLines(data) {
			m.take(&m.Kept, seal, line)
		}
	}
	return nil
}

// mergeFile merges a log file as a set of lines, which is all that the fold sees.
func (m *Merge) mergeFile(name string, ancestor, base, head []byte) {
	baseSeal, headSeal := m.sealOf(base), m.sealOf(head)
	baseLines, headLines := logfile.SafeLines(base), logfile.SafeLines(head)
	if logfile.StateOf(name, base).Broken() {
		ancestor, baseLines = nil, nil // none of it counts, so a repair adds it all
	}
	inAncestor, inBase, inHead := lineSet(logfile.SafeLines(ancestor)), lineSet(baseLines), lineSet(headLines)
	warn := func(line int, message string) {
		m.Warnings = append(m.Warnings, fault.New("%s", message).At(name, line))
	}
	for _, line := range baseLines {
		if inAncestor[string(line.Text)] && !inHead[string(line.Text)] {
			m.take(&m.Removed, baseSeal, line)
		} else {
			m.take(&m.Kept, baseSeal, line)
		}
	}
	unreadable := false
	for _, line := range headLines {
		if !inAncestor[string(line.Text)] && !inBase[string(line.Text)] && !m.take(&m.Added, headSeal, line) && !unreadable {
			unreadable = true
			warn(line.Number, "this line is not an event, so it would be passed over")
		}
	}
	switch seal := logfile.StateOf(name, head); {
	case head == nil && base != nil:
		warn(0, "this log file would be deleted")
	case seal == logfile.Altered:
		warn(0, "the seal of this log file does not hold, so none of it would count")
	case head != nil && seal == logfile.Stripped:
		warn(0, "this log file would be without its seal, so none of it would count")
	case seal != logfile.Intact && logfile.Sealed(base):
		warn(0, "this log file would lose its seal")
	}
}

// take adds a line's event to a list, and reports whether it could be read.
func (m *Merge) take(list *[]*event.Event, seal lazySeal, line logfile.Line) bool {
	if line.Purged() {
		return true
	}
	e, err := event.Parse(line.Text)
	if err == nil {
		*list, m.seals[e] = append(*list, e), seal
	}
	return err == nil
}

func lineSet(lines []logfile.Line) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[string(line.Text)] = true
	}
	return set
}
