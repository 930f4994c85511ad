package rawlog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/store/folder"
)

// Kept is this clone's private copies of the log files that it has committed to the team's
// store. A reset or a deleted branch takes a write out of git, but not out of here.
type Kept struct{ f *folder.Folder }

// KeptOf returns the copies of a store's writes.
func KeptOf(f *folder.Folder) Kept { return Kept{f} }

// File returns where on disk the copy of a log file is.
func (k Kept) File(name string) string { return filepath.Join(k.f.KeptDir(), path.Base(name)) }

// Names returns the log files that have a copy, oldest first.
func (k Kept) Names() ([]string, error) {
	if k.f.Repo == nil {
		return nil, nil
	}
	return logsIn(k.f.KeptDir())
}

// take moves a pending file here.
func (k Kept) take(pending string) error {
	if err := os.MkdirAll(k.f.KeptDir(), 0o700); err != nil {
		return err
	}
	return os.Rename(pending, k.File(pending))
}

// A Write is the copy of a log file that this checkout lacks.
type Write struct {
	Name      string
	Events    []*event.Event
	Discarded bool // no other branch has it either, and it holds no purged text
}

// Read returns the copies that have some names, which the caller has found the checkout to lack.
func (k Kept) Read(ctx context.Context, names []string) ([]Write, error) {
	if len(names) == 0 {
		return nil, nil
	}
	branches, err := k.f.Repo.Branches(ctx)
	if err != nil {
		return nil, err
	}
	stones, _, err := Purges(k.f)
	if err != nil {
		return nil, err
	}
	purged := TombstonesOf(stones)
	var writes []Write
	for _, name := range names {
		data, err := MaxFile.ReadFile(k.File(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		w := Write{Name: name, Discarded: !slices.ContainsFunc(branches, func(b gitstore.Branch) bool {
			entry, _ := k.f.Lookup(b.Commit, name)
			return entry.ID != ""
		})}
		w.Events = EventsIn(data)
		w.Discarded = w.Discarded && !slices.ContainsFunc(w.Events, func(e *event.Event) bool { return purged.Hiding(e) != nil })
		writes = append(writes, w)
	}
	return writes, nil
}

// Restore makes a copy pending again. It keeps its name and its seal, so it cannot
// conflict with the original, should that come back.
func (k Kept) Restore(name string) error {
	data, err := MaxFile.ReadFile(k.File(name))
	p := PendingIn(k.f)
	if err == nil {
		err = p.listPurged(p.dir(), data)
	}
	if err != nil {
		return err
	}
	return writeSynced(p.File(name), data)
}
