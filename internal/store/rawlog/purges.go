package rawlog

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
)

// A PurgeList is a list of tombstones that a clone keeps where no reset reaches. It only grows.
type PurgeList string

const (
	Asked    PurgeList = "purges-asked.jsonl"    // by this clone's user, in any layer
	Finished PurgeList = "purges-finished.jsonl" // whoever's they are, no private copy has their text
)

// Repeated is the source type of a tombstone that nobody asked for, and that repeats one from elsewhere.
const Repeated = "purge"

// Read returns the list's tombstones. A clone that is in no repository has none.
func (l PurgeList) Read(f *folder.Folder) (stones []*event.Event, err error) {
	if f = f.Project(); f.Repo == nil {
		return nil, nil
	}
	data, err := os.ReadFile(filepath.Join(f.PrivateDir(), string(l)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(EventsIn(data), func(e *event.Event) bool { return !e.IsTombstone() }), err
}

// Add puts in the list those of stones that it lacks.
func (l PurgeList) Add(f *folder.Folder, stones []*event.Event) error {
	listed, err := l.Read(f)
	if f, stones = f.Project(), Without(stones, listed); err != nil || f.Repo == nil || len(stones) == 0 {
		return err
	}
	data := []byte("\n") // ends a line that a crash cut short
	for _, e := range stones {
		data = append(append(data, e.Line...), '\n')
	}
	if err := os.MkdirAll(f.PrivateDir(), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(f.PrivateDir(), string(l)), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// Purges returns the tombstones of both lists, and those that were asked for and are not finished.
func Purges(f *folder.Folder) (all, unfinished []*event.Event, err error) {
	asked, askedErr := Asked.Read(f)
	finished, err := Finished.Read(f)
	unfinished = Without(asked, finished)
	return append(finished, unfinished...), unfinished, errors.Join(askedErr, err)
}

// Without returns the events whose lines none of others has, each once.
func Without(events, others []*event.Event) []*event.Event {
	seen := make(map[string]bool, len(others))
	for _, e := range others {
		seen[string(e.Line)] = true
	}
	return slices.DeleteFunc(slices.Clone(events), func(e *event.Event) bool {
		defer func() { seen[string(e.Line)] = true }()
		return seen[string(e.Line)]
	})
}

// EventsIn returns the readable events of a log file.
func EventsIn(data []byte) (events []*event.Event) {
	for _, line := range logfile.Lines(data) {
		if e, err := event.Parse(line.Text); err == nil && !line.Purged() {
			events = append(events, e)
		}
	}
	return events
}

// A Copy is a log file of the team's that this clone holds outside git: a kept one, or one
// that waits in another work tree.
type Copy struct {
	File    string
	Pending bool
	Data    []byte
}

// EachCopy reads the clone's copies.
func EachCopy(f *folder.Folder, visit func(Copy) error) error {
	if f.Repo == nil {
		return nil
	}
	dirs, failures := f.KeptDirs(), []error{}
	kept := len(dirs)
	for _, state := range f.OtherStateDirs() {
		dirs = append(dirs, filepath.Join(state, "pending"))
	}
	for i, dir := range dirs {
		names, err := logsIn(dir)
		failures = append(failures, err)
		for _, name := range names {
			c := Copy{File: filepath.Join(dir, filepath.Base(name)), Pending: i >= kept}
			if c.Data, err = MaxFile.ReadFile(c.File); err == nil {
				err = visit(c)
			}
			if !errors.Is(err, fs.ErrNotExist) { // it has been committed since
				failures = append(failures, err)
			}
		}
	}
	return errors.Join(failures...)
}

// Purge puts a placeholder for each event of c that is chosen. It is for the holder of p's write lock.
func (p Pending) Purge(c Copy, chosen func(*event.Event) bool) error {
	digests := make(map[string]bool)
	for _, e := range EventsIn(c.Data) {
		digests[event.Digest(e.Line)] = chosen(e)
	}
	data, replaced := logfile.Purge(c.Data, func(digest string) bool { return digests[digest] })
	if replaced == 0 {
		return nil
	}
	if c.Pending {
		if err := p.listPurged(filepath.Dir(c.File), data); err != nil {
			return err
		}
	}
	return p.put(c.File, data)
}

// listPurged adds to a pending folder a tombstone for the placeholders in data, if it has any.
// The branch that data goes to may never get the purge that made them, and must verify all the same.
func (p Pending) listPurged(dir string, data []byte) error {
	now := time.Now().UTC().Truncate(time.Second)
	e := &event.Event{ID: event.NewID(now), Kind: event.Purge, Timestamp: now, Actor: "engram9", SourceType: Repeated, Trust: event.T1, Purged: &event.Remains{}}
	for _, line := range logfile.Lines(data) {
		if line.Purged() {
			e.Purged.Lines = append(e.Purged.Lines, line.Digest())
		}
	}
	line, err := e.Marshal()
	if err != nil || !e.IsTombstone() {
		return err
	}
	return p.put(filepath.Join(dir, e.ID[len("evt_"):]+".jsonl"), append(bytes.TrimSpace(line), '\n'))
}

// put is [writeSynced] for a folder that other work trees write to as well.
func (p Pending) put(file string, data []byte) error {
	ready := filepath.Join(p.dir(), "purged")
	if err := writeSynced(ready, data); err != nil {
		return err
	}
	return os.Rename(ready, file)
}

// TombstonesOf returns stones as what tells which events they hide.
func TombstonesOf(stones []*event.Event) *compiler.Tombstones {
	t := new(compiler.Tombstones)
	for _, e := range stones {
		t.Add(e)
	}
	return t
}
