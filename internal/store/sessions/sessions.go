// Package sessions keeps what is known of each recent session with an agent: its digest,
// and small records of other kinds. They are private files that expire, and are in no git history.
package sessions

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const (
	Lifetime = 60 * 24 * time.Hour // since a session's last record was written, or it was served
	MaxSize  = 64 << 20            // bytes in all records; the sessions that were used longest ago make room
)

// A Key stands for a session in the names of files and in ids.
type Key string

const keyDigits = 10

// KeyOf returns the key of the session that its host knows by id.
func KeyOf(id string) Key { return Key(naming.Hash(id, keyDigits)) }

// A Folder holds the records of one clone's sessions, each in KIND/KEY.json. The zero
// value holds none, and keeps none.
type Folder struct {
	dir string
	on  bool
}

// Of returns the sessions of the clone that a store, or a private store's project, is in.
func Of(f *folder.Folder) Folder {
	dir := f.Project().SessionsDir()
	return Folder{dir, dir != "" && f.Project().KeepsSessions()}
}

// On reports whether records are kept and served. If not, those from before can still be removed.
func (f Folder) On() bool { return f.on }

// A Kind is a type of record, of which a session may have one. Its value names a folder.
// Expiry, the off switch, forgetting and purging apply to every kind alike.
type Kind[T any] string

func (f Folder) file(kind string, key Key) string {
	return filepath.Join(f.dir, kind, string(key)+".json")
}

// Load returns a session's record, which is zero if there is none that can be read.
func (k Kind[T]) Load(f Folder, key Key) (record T) {
	if data, err := os.ReadFile(f.file(string(k), key)); f.on && err == nil && json.Unmarshal(data, &record) == nil {
		return record
	}
	return *new(T)
}

// Keys returns the sessions that have a record of this kind and have not expired.
func (k Kind[T]) Keys(f Folder) []Key { return slices.Sorted(maps.Keys(f.live(string(k)))) }

// Update has change edit a session's record, and keeps the result, in turn with other
// processes. It does nothing if sessions are off, or that one has been forgotten.
func (k Kind[T]) Update(f Folder, key Key, change func(*T)) error {
	if !f.on {
		return nil
	}
	return f.locked(func() error {
		if f.Forgotten(key) {
			return nil
		}
		record := k.Load(f, key)
		change(&record)
		return write(f.file(string(k), key), record)
	})
}

func (f Folder) locked(work func() error) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(f.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Unlock()
	return work()
}

// write replaces a file whole, unless it says the same. The folder must be locked.
func write(name string, record any) error {
	data, err := json.Marshal(record)
	if old, _ := os.ReadFile(name); err != nil || string(old) == string(data) {
		return err
	}
	draft := filepath.Join(filepath.Dir(filepath.Dir(name)), "draft")
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(draft, data, 0o600), os.Rename(draft, name))
}

// Kinds whose files are empty, and count only by their times.
const (
	servedMark    = "served"
	forgottenMark = "forgotten"
)

func (f Folder) mark(kind string, key Key) error {
	name, now := f.file(kind, key), time.Now()
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600), os.Chtimes(name, now, now))
}

// Served starts a session's [Lifetime] again. A reader may have no right to write, so it cannot fail.
func (f Folder) Served(key Key) {
	if f.on {
		f.mark(servedMark, key)
	}
}

// Forget deletes all of a session's records, and keeps its transcript from bringing them back.
func (f Folder) Forget(key Key) error {
	return f.locked(func() error { return errors.Join(f.remove(key), f.mark(forgottenMark, key), f.dropIndex()) })
}

// Forgotten reports whether a session has been forgotten.
func (f Folder) Forgotten(key Key) bool {
	return f.dir != "" && folder.FileExists(f.file(forgottenMark, key))
}

func (f Folder) remove(key Key) (err error) {
	for _, kind := range f.kinds() {
		if failure := os.Remove(f.file(kind, key)); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// indexDir is the one folder that is no kind's.
const indexDir = "index"

func (f Folder) dropIndex() error { return os.RemoveAll(filepath.Join(f.dir, indexDir)) }

// kinds returns those that may expire.
func (f Folder) kinds() (kinds []string) {
	entries, _ := os.ReadDir(f.dir)
	for _, e := range entries {
		if e.IsDir() && e.Name() != indexDir && e.Name() != forgottenMark {
			kinds = append(kinds, e.Name())
		}
	}
	return kinds
}

func (f Folder) list(kind string) map[Key]fs.FileInfo {
	entries, _ := os.ReadDir(filepath.Join(f.dir, kind))
	files := make(map[Key]fs.FileInfo, len(entries))
	for _, e := range entries {
		key, ours := strings.CutSuffix(e.Name(), ".json")
		if info, err := e.Info(); err == nil && ours && len(key) == keyDigits {
			files[Key(key)] = info
		}
	}
	return files
}

func expired(used time.Time) bool { return time.Since(used) > Lifetime }

// live is list, after it has removed the sessions that have expired.
func (f Folder) live(kind string) map[Key]fs.FileInfo {
	if !f.on {
		return nil
	}
	files := f.list(kind)
	maps.DeleteFunc(files, func(key Key, info fs.FileInfo) bool {
		if !expired(info.ModTime()) || slices.ContainsFunc(f.kinds(), func(kind string) bool {
			other, err := os.Stat(f.file(kind, key))
			return err == nil && !expired(other.ModTime())
		}) {
			return false
		}
		f.remove(key) // Tidy reports a failure
		return true
	})
	return files
}

// Tidy deletes the sessions that have expired, and those that are over [MaxSize].
func (f Folder) Tidy() (err error) {
	if f.dir == "" {
		return nil
	}
	used, sizes := map[Key]time.Time{}, map[Key]int64{}
	for _, kind := range f.kinds() {
		for key, info := range f.list(kind) {
			if sizes[key] += info.Size(); info.ModTime().After(used[key]) {
				used[key] = info.ModTime()
			}
		}
	}
	var total int64
	for _, key := range slices.SortedFunc(maps.Keys(used), func(a, b Key) int { return used[b].Compare(used[a]) }) {
		if total += sizes[key]; total > MaxSize || expired(used[key]) {
			err = errors.Join(err, f.remove(key))
		}
	}
	if !f.on { // no read will bring it level
		err = errors.Join(err, f.dropIndex())
	}
	return err
}
