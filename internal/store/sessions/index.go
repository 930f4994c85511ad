package sessions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/store/cache"
)

// ErrBehind reports that the index lags the digests, and that there was no time to wait.
var ErrBehind = errors.New("too many digests to index without waiting")

// A read that must not wait catches up by itself on this much, and leaves more to another process.
const (
	briefDigests = 20
	briefTime    = time.Second
)

// IndexDir returns where the index of the digests is.
func (f Folder) IndexDir() string { return filepath.Join(f.dir, indexDir) }

// stamps tell the version of each digest that is in the index.
type stamps map[Key]string

func (f Folder) stamps() stamps {
	all := make(stamps)
	for key, info := range f.live(string(Digests)) {
		all[key] = fmt.Sprint(info.ModTime().UnixNano(), "-", info.Size())
	}
	return all
}

// Read runs view on the index, once that is level with the digests and rid of what the logs
// have purged. The index is a cache. It is nil if there are no digests.
func (f Folder) Read(ctx context.Context, logs []*cache.Tx, hurried bool, view func(*cache.Tx) error) (err error) {
	now := f.stamps()
	if len(now) == 0 {
		if f.on {
			f.dropIndex() // Tidy reports a failure
		}
		return view(nil)
	}
	work := ctx
	if hurried {
		var cancel context.CancelFunc
		work, cancel = context.WithTimeout(cache.Impatient(ctx), briefTime)
		defer cancel()
	}
	defer func() {
		if errors.Is(err, cache.ErrDamaged) {
			f.dropIndex()
		} else if err != nil && hurried && (errors.Is(err, cache.ErrBusy) || work.Err() != nil && ctx.Err() == nil) {
			err = ErrBehind
		}
	}()
	if err := cache.Private(f.IndexDir()); err != nil {
		return err
	}
	db, err := cache.Open(work, f.IndexDir())
	if err != nil {
		return err
	}
	defer db.Close()
	state, _ := json.Marshal(now) // strings always marshal
	level := false
	if err = db.View(ctx, func(tx *cache.Tx) error {
		was, err := tx.Followed().State()
		purges, lacksErr := tx.Followed().Lacks(logs)
		if level = string(was) == string(state) && len(purges) == 0; !level || err != nil || lacksErr != nil {
			return cmp.Or(err, lacksErr)
		}
		return view(tx)
	}); level || err != nil {
		return err
	}
	if err = db.Update(work, func(tx *cache.Tx) error { return f.update(tx, logs, hurried) }); err == nil {
		_, err = db.Scrub(work)
	}
	if err != nil {
		return err
	}
	return db.View(ctx, view)
}

func (f Folder) update(tx *cache.Tx, logs []*cache.Tx, hurried bool) error {
	index, was, now := tx.Followed(), stamps{}, f.stamps()
	state, err := index.State()
	purges, lacksErr := index.Lacks(logs)
	stones, censorErr := index.Censor(purges)
	if err = cmp.Or(err, lacksErr, censorErr); err != nil {
		return err
	}
	json.Unmarshal(state, &was) // a new index has none
	both := maps.Clone(now)
	maps.Copy(both, was)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(key Key) bool { return was[key] == now[key] && len(purges) == 0 })
	if hurried && len(changed) > briefDigests {
		return ErrBehind
	}
	if len(state) == 0 {
		err = index.Fill(func() error { return nil })
	}
	for _, key := range changed {
		if now[key] == "" { // its words go from the index's free pages too
			err = cmp.Or(err, tx.ScrubLater())
		}
		if err = cmp.Or(err, f.index(index, key, stones)); err != nil {
			return err
		}
	}
	state, _ = json.Marshal(now)
	return cmp.Or(err, index.Finish(nil, nil, state))
}

func (f Folder) index(index *cache.Followed, key Key, stones *compiler.Tombstones) error {
	if !stones.Empty() { // a teammate's purge, or a transcript that was read after one
		if err := f.locked(func() error { return f.censor(key, Purged{Stones: stones}) }); err != nil && !errors.Is(err, os.ErrPermission) {
			return err
		}
	}
	d := Digests.Load(f, key)
	d.censor(Purged{Stones: stones})
	var entries []cache.Entry
	for _, e := range d.events(key) {
		entry, err := cache.NewEntry(e, nil)
		if err != nil {
			return err
		}
		entries = append(entries, entry)
	}
	return index.Replace(string(key), entries)
}
