package rawlog

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/system/signing"
)

// Pending is the writes that wait to be committed. A write is acknowledged once its
// log file is synced into their folder. That is inside the git directory, out of reach
// of reset, clean and abort, and the file stays there until a branch holds it.
//
// The methods that change anything are for the holder of the write lock.
type Pending struct{ f *folder.Folder }

// PendingIn returns the pending writes of a store.
func PendingIn(f *folder.Folder) Pending { return Pending{f} }

const (
	commitSuffix = ".commit"    // of the file that says which commit, on a detached HEAD, has a pending file
	unfinished   = "unfinished" // the name of a file until it is whole
)

func (p Pending) dir() string { return filepath.Join(p.f.StateDir(), "pending") }

// File returns where on disk a log file waits.
func (p Pending) File(name string) string { return filepath.Join(p.dir(), path.Base(name)) }

// Has reports whether a log file waits.
func (p Pending) Has(name string) bool { return folder.FileExists(p.File(name)) }

// Names returns the log files that wait, sorted, by the names that they will have.
func (p Pending) Names() ([]string, error) {
	if p.f.Repo == nil {
		return nil, nil
	}
	return logsIn(p.dir())
}

// logsIn returns the log files in a folder of ours, sorted, by the names that they have in the log.
func logsIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if name, ok := logPath(e.Name()); ok {
			names = append(names, name)
		}
	}
	return names, nil
}

// logPath returns the place in the log for a file whose name begins with its date.
func logPath(base string) (string, bool) {
	date, _, _ := strings.Cut(base, "_")
	day, err := time.Parse("20060102", date)
	return path.Join(folder.Raw, day.Format("2006/01/02"), base), err == nil && folder.IsLogFile(base)
}

// Add makes events safe. Without a key that signs they wait unsealed, for [Pending.Seal].
func (p Pending) Add(events []*event.Event, key *signing.Key) error {
	files, err := logfile.Encode(events)
	if err != nil {
		return err
	}
	var names []string
	for _, data := range files {
		name, _ := logPath(strings.TrimPrefix(event.NewID(events[0].Timestamp), "evt_") + ".jsonl")
		if err := writeSynced(p.File(name), sealed(data, key)); err != nil {
			for _, name := range names {
				os.Remove(p.File(name))
			}
			return fault.New("cannot save the write: %w", err).Next("nothing was recorded; check the disk's space and permissions, and try again")
		}
		names = append(names, name)
	}
	return nil
}

// sealed returns data with a seal, or as it is if there is no key that signs.
func sealed(data []byte, key *signing.Key) []byte {
	if key != nil {
		if sealed, err := logfile.Seal(data, key); err == nil {
			return sealed
		}
	}
	return data
}

// Seal returns a pending file, sealing it first if no key could at the time.
func (p Pending) Seal(name string, key *signing.Key) ([]byte, error) {
	data, err := os.ReadFile(p.File(name))
	if err != nil || logfile.Sealed(data) {
		return data, err
	}
	if data = sealed(data, key); !logfile.Sealed(data) {
		return data, nil
	}
	return data, writeSynced(p.File(name), data)
}

// Tidy drops the pending files that have reached a branch by other hands: the
// user committed them, or made a branch of a detached HEAD. It also clears up after
// a crash.
func (p Pending) Tidy(ctx context.Context) error {
	os.Remove(filepath.Join(p.dir(), unfinished))
	names, err := p.Names()
	if len(names) == 0 {
		return err
	}
	head, err := p.f.Repo.Head(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		entry, err := p.f.Lookup(head.Commit, name)
		held := entry.ID != "" && head.Branch != ""
		if commit, _ := os.ReadFile(p.File(name) + commitSuffix); commit != nil && entry.ID == "" && err == nil {
			held, err = p.f.Repo.History.OnBranch(ctx, gitstore.ID(commit))
		}
		if err == nil && held {
			err = p.retire(name)
		} else if err == nil {
			err = p.mend(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mend keeps a torn pending file from being sealed and committed.
func (p Pending) mend(name string) error {
	data, err := os.ReadFile(p.File(name))
	left, torn := folder.CutShort(data)
	if err != nil || !torn {
		return err
	}
	whole, _ := os.ReadFile(p.f.File(name))
	if _, err := logfile.Verify(whole); err != nil || !bytes.HasPrefix(whole, left) {
		whole = left[:bytes.LastIndexByte(left, '\n')+1]
		p.f.Notify(fault.New("a write that was waiting to be committed was cut short on the disk, and only its whole lines are kept").
			At(folder.ShortPath(p.File(name)), 0).Next("repeat the last write, and have the disk checked"))
	}
	if len(whole) == 0 {
		return p.remove(name)
	}
	return writeSynced(p.File(name), whole)
}

// Committed notes that commit, on top of head, has a pending file, which goes if head is a branch.
func (p Pending) Committed(name string, head gitstore.Head, commit gitstore.ID) error {
	if head.Branch != "" {
		return p.retire(name)
	}
	return writeSynced(p.File(name)+commitSuffix, []byte(commit))
}

// retire drops a file that a branch holds. The team's branches get reset and deleted, so a copy is kept.
func (p Pending) retire(name string) error {
	if p.f.Private() {
		return p.remove(name)
	}
	os.Remove(p.File(name) + commitSuffix)
	if err := KeptOf(p.f).take(p.File(name)); err != nil {
		p.f.Notify(fault.New("no private copy of this write could be kept: %w", fault.Pathless(err)).At(folder.ShortPath(p.f.KeptDir()), 0).
			Next("it is committed; but if git discards it, the inbox cannot offer it again"))
		return p.remove(name)
	}
	return nil
}

func (p Pending) remove(name string) error {
	os.Remove(p.File(name) + commitSuffix)
	return os.Remove(p.File(name))
}

// Rewrite replaces each pending file that edit changes.
func (p Pending) Rewrite(edit func([]byte) ([]byte, bool)) error {
	names, err := p.Names()
	for i := 0; i < len(names) && err == nil; i++ {
		var data []byte
		data, err = os.ReadFile(p.File(names[i]))
		if data, changed := edit(data); changed {
			err = writeSynced(p.File(names[i]), data)
		}
	}
	return err
}

// writeSynced replaces file in one step, and returns once it would survive a
// power cut. The caller holds the write lock, so one temporary name is enough.
func writeSynced(file string, data []byte) error {
	dir := filepath.Dir(file)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f, err := os.Create(filepath.Join(dir, unfinished))
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), file)
	}
	if err != nil {
		os.Remove(f.Name())
		return err
	}
	if d, err := os.Open(dir); err == nil {
		d.Sync() // not every system can sync a folder
		d.Close()
	}
	return nil
}
