package verify

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const restoreHint = "restore the file from git history; to change what it says, use \"engram9 forget\""

// An inspection is what one log file says of itself.
type inspection struct {
	name       string
	key        signing.PublicKey
	sealErr    error
	seal       logfile.State
	unsigned   int // lines
	unreadable []*fault.Error
	ids        []string
	references []mention
	purged     []mention // the digests in its placeholders
	tombstones []*event.Event
}

// A mention is a name or a digest on a line.
type mention struct {
	line int
	name string
}

func inspect(name string, data []byte) inspection {
	f := inspection{name: name}
	if f.key, f.sealErr = logfile.Verify(data); f.sealErr != nil {
		f.seal = logfile.StateOf(name, data)
	}
	for _, line := range logfile.SafeLines(data) {
		if line.Purged() {
			f.purged = append(f.purged, mention{line.Number, line.Digest()})
			continue
		}
		e, err := event.Parse(line.Text)
		if err != nil {
			f.unreadable = append(f.unreadable, fault.New("%w", err).At(name, line.Number))
			continue
		}
		f.unsigned++
		f.ids = append(f.ids, naming.BareID(e.ID))
		for _, target := range e.References() {
			f.references = append(f.references, mention{line.Number, target})
		}
		if e.IsTombstone() {
			f.tombstones = append(f.tombstones, e)
		}
	}
	return f
}

// eachFile reads the log on all cores.
func (a *auditor) eachFile(ctx context.Context, task string, visit func(i int, data []byte)) error {
	var mu sync.Mutex
	done := 0
	return inParallel(ctx, len(a.files), func(i int) error {
		data, err := a.files[i].Read(a.Repo)
		if errors.Is(err, fs.ErrNotExist) { // it was pending, and has been committed since
			data, err = os.ReadFile(a.File(a.files[i].Path))
		}
		if err == nil {
			visit(i, data)
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		a.Progress(task, done, len(a.files))
		return err
	})
}

func (a *auditor) checkLog(ctx context.Context) error {
	files := make([]inspection, len(a.files))
	err := a.eachFile(ctx, "Checking seals", func(i int, data []byte) { files[i] = inspect(a.files[i].Path, data) })
	if err != nil {
		return err
	}
	a.found.Files = len(files)
	for _, f := range files {
		a.checkSeal(f)
	}
	a.checkReferences(files)
	return errors.Join(a.checkSigners(files), a.checkPurges(ctx, files))
}

func (a *auditor) checkSeal(f inspection) {
	for _, line := range f.unreadable {
		a.fail(line.Next("%s", rawlog.LineHint(line, restoreHint)))
	}
	switch {
	case f.sealErr == nil:
		a.found.Sealed++
	case f.seal.Broken() && (f.seal == logfile.Altered || !a.waits(f.name)):
		a.fail(fault.New("bad seal: %s", f.seal.Why()).At(f.name, 0).Next(restoreHint))
	case f.unsigned > 0:
		a.warn(fault.New("%s: no seal says who wrote this file", wording.Count(f.unsigned, "unsigned line")).At(f.name, 0).
			Next(`"engram9 ingest" records other tools' events under a seal`))
	}
}

// waits reports whether a log file is a pending write, which may have had no key to seal it.
func (a *auditor) waits(name string) bool {
	entry, _ := a.Committed(name)
	return a.Repo != nil && entry.ID == "" && rawlog.PendingIn(a.Folder).Has(name)
}

// checkReferences only warns: a cherry-pick may bring a fact without the one that
// it replaces, and the fold is right without it.
func (a *auditor) checkReferences(files []inspection) {
	known := make(map[string]bool)
	for _, f := range files {
		for _, id := range f.ids {
			known[id] = true
		}
	}
	for _, f := range files {
		for _, r := range f.references {
			if !known[naming.BareID(r.name)] {
				a.warn(fault.New("refers to %q, which is not in the log", r.name).At(f.name, r.line).
					Next("if this came by cherry-pick, merge or pick the commit that has the other event"))
			}
		}
	}
}

// checkPurges wants a sealed tombstone for each placeholder, and a placeholder
// for each line that a tombstone hides.
func (a *auditor) checkPurges(ctx context.Context, files []inspection) error {
	var all, sealed compiler.Tombstones
	for _, f := range files {
		for _, e := range f.tombstones {
			if all.Add(e); f.sealErr == nil {
				sealed.Add(e)
			}
		}
	}
	for _, f := range files {
		for _, p := range f.purged {
			if !sealed.Lists(p.name) {
				a.fail(fault.New("this line was replaced by its digest, and no sealed tombstone accounts for it").At(f.name, p.line).
					Next(`restore the file from git history; only "engram9 forget --purge" may remove a line`))
			}
		}
	}
	if all.Empty() {
		return nil
	}
	back := make([][]*fault.Error, len(files))
	err := a.eachFile(ctx, "Looking for purged text", func(i int, data []byte) {
		for _, line := range logfile.SafeLines(data) {
			if e, err := event.Parse(line.Text); err == nil && all.Hiding(e) != nil {
				back[i] = append(back[i], fault.New("a purged text is in the log again").At(files[i].name, line.Number).
					Next("it stays hidden; remove it with: %s", wording.Command("forget --purge", naming.Brief(all.Hiding(e).ID))))
			}
		}
	})
	a.found.Problems = append(a.found.Problems, slices.Concat(back...)...)
	return err
}
