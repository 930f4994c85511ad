package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A levelCache is a store's cache, which it opens, repairs and brings level with the
// log before each use. Each use sets the Head of its view to the one that the cache reflects.
type levelCache struct {
	db     *cache.Cache // nil until first used
	behind func()       // see [Options]
}

func (c *levelCache) read(ctx context.Context, v *folder.View, depth Depth, read func(*cache.Tx) error) error {
	return c.use(ctx, v, depth, func() error { return c.db.View(ctx, read) })
}

func (c *levelCache) update(ctx context.Context, v *folder.View, depth Depth, write func(*cache.Tx) error) error {
	return c.use(ctx, v, depth, func() error { return c.db.Update(ctx, write) })
}

func (c *levelCache) refresh(ctx context.Context, v *folder.View, depth Depth) error {
	return c.use(ctx, v, depth, func() error { return nil })
}

// use brings the cache level and calls run. A cache that fails is deleted and built
// again; where none can be kept, the next place is tried.
func (c *levelCache) use(ctx context.Context, v *folder.View, depth Depth, run func() error) (err error) {
	try := func() error {
		if err := c.level(ctx, v, depth); err != nil {
			return err
		}
		c.db.SetCursor(cursor(v))
		return run()
	}
	if c.db != nil {
		if err = try(); !errors.Is(err, cache.ErrDamaged) {
			return err
		}
	}
	for _, dir := range cacheDirs(v.Folder) {
		for range 2 {
			c.close()
			if c.db, err = cache.Open(ctx, dir); err == nil {
				err = try()
			}
			if !errors.Is(err, cache.ErrDamaged) {
				return err
			}
			if c.close(); dir != "" {
				cache.Remove(dir)
			}
		}
	}
	return err
}

// cacheDirs returns the places for the cache, best first. The last is memory.
func cacheDirs(f *folder.Folder) []string {
	var dirs []string
	if f.Repo != nil {
		dirs = append(dirs, f.StateDir())
	}
	if user := userCacheDir(f); user != "" {
		dirs = append(dirs, user)
	}
	return append(dirs, "")
}

// userCacheDir returns the place for a store's caches when the git directory cannot hold them, or "".
func userCacheDir(f *folder.Folder) string {
	user, err := os.UserCacheDir()
	if err != nil || !folder.FileExists(f.Dir()) {
		return ""
	}
	return filepath.Join(user, "engram9", naming.Hash(f.Dir(), 16))
}

// FollowedDirs is cacheDirs for the index of a work tree that the store follows. Each work
// tree has its own, even where they share a store.
func FollowedDirs(f *folder.Folder, code *gitstore.Repo) []string {
	dirs := []string{filepath.Join(code.StateDir(), "followed-"+naming.Hash(f.Prefix, 8))}
	if user := userCacheDir(f); user != "" {
		dirs = append(dirs, filepath.Join(user, "followed-"+naming.Hash(code.Root(), 8)))
	}
	return append(dirs, "")
}

// Behind returns what [Options] gave: nil, unless a read must not wait.
func (s *Store) Behind() func() { return s.cache.behind }

func (c *levelCache) close() error {
	db := c.db
	if c.db = nil; db == nil {
		return nil
	}
	return db.Close()
}

// maxReadDelay is how long a read that must not wait spends on the cache. It is
// enough for a few writes, or for the whole of a small log.
const maxReadDelay = 150 * time.Millisecond

func (c *levelCache) level(ctx context.Context, v *folder.View, depth Depth) error {
	if v.Locked {
		return c.load(ctx, v, depth) // comparing first would only run git twice
	}
	var d delta
	err := c.db.View(ctx, func(tx *cache.Tx) (err error) {
		d, err = findDelta(ctx, v, tx, depth)
		return err
	})
	switch {
	case err != nil || d.empty():
		return err
	case c.behind == nil:
		return c.load(ctx, v, depth)
	case v.Repo == nil || !v.Repo.Locked():
		brief, cancel := context.WithTimeout(cache.Impatient(ctx), maxReadDelay)
		defer cancel()
		head := v.Head
		if err := c.load(brief, v, depth); err == nil || brief.Err() == nil && !errors.Is(err, cache.ErrBusy) {
			return err
		}
		v.Head = head
	}
	c.behind() // the read sees the cache as it last was, which may be empty
	return nil
}

// load reads into the cache what it lacks.
func (c *levelCache) load(ctx context.Context, v *folder.View, depth Depth) error {
	for {
		// The delta is found under the cache's lock, so that no process can
		// replace a newer state of the log with an older one.
		err := c.db.Update(ctx, func(tx *cache.Tx) error {
			for depth := depth; ; depth = Rebuild {
				d, err := findDelta(ctx, v, tx, depth)
				if err != nil || d.empty() {
					return err
				}
				if err := d.apply(v, tx); !errors.Is(err, cache.ErrPurged) {
					return err
				}
			}
		})
		if err == nil {
			_, err = c.db.Scrub(ctx)
		}
		if !errors.Is(err, errVanished) {
			return err
		}
	}
}

// scrub makes sure that no file of any cache still holds a purged text.
func (c *levelCache) scrub(ctx context.Context, v *folder.View) error {
	// A cache may be left from a time when the git directory could not be written.
	dirs := cacheDirs(v.Folder)[1:]
	if code := v.Code(ctx, ""); code != nil {
		dirs = append(dirs, FollowedDirs(v.Project(), code)...)
	}
	for _, dir := range dirs {
		if dir != "" {
			cache.Remove(dir)
		}
	}
	return c.use(ctx, v, Quick, func() error {
		clean, err := c.db.Scrub(ctx)
		if !clean && err == nil {
			v.Notify(fault.New("another process is reading the cache, whose files may hold the text until the next write").At(folder.ShortPath(v.StateDir()), 0))
		}
		return err
	})
}

// cursor reads a missing or unreadable cursor as zero, as the earlier engram9 did.
func cursor(v *folder.View) cache.Cursor {
	data, err := os.ReadFile(v.File(folder.CursorFile))
	if errors.Is(err, fs.ErrNotExist) {
		data, _ = v.ReadAt(v.Head.Commit, folder.CursorFile)
	}
	text, _ := textfile.Decode(data)
	count, _ := strconv.Atoi(strings.TrimSpace(text))
	return cache.Cursor{File: folder.SharedLog, Count: max(count, 0)}
}
