package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/logfile"
	"github.com/engram9/engram9/internal/redact"
)

// A survey is where the log stands, and how the cache differs from it.
type survey struct {
	head    gitstore.Head
	tree    gitstore.ID // of raw/ in head
	restart bool        // the cache must be emptied first
	moved   bool        // the cache has read another tree
	changed []source
}

func (v survey) level() bool { return !v.restart && !v.moved && len(v.changed) == 0 }

// A source is the version of a log file that counts.
type source struct {
	cache.File        // Blob is known only for a committed file
	disk       string // where to read it, unless it is committed
	had        string // the blob that the cache holds
}

// sync brings the cache level with the log.
func (s *Store) sync(ctx context.Context, depth Depth) (gitstore.Head, error) {
	if s.writing {
		return s.update(ctx, depth) // a look first would only run git twice
	}
	var v survey
	err := s.cache.View(ctx, func(tx *cache.Tx) (err error) {
		v, err = s.survey(ctx, tx, depth)
		return err
	})
	if err != nil || v.level() {
		return v.head, err
	}
	return s.update(ctx, depth)
}

// update is sync for a caller that expects the log to have changed.
func (s *Store) update(ctx context.Context, depth Depth) (gitstore.Head, error) {
	for {
		// The survey is made under the cache's lock, so that no process can
		// replace a newer view of the log with an older one.
		var v survey
		err := s.cache.Update(ctx, func(tx *cache.Tx) (err error) {
			if v, err = s.survey(ctx, tx, depth); err != nil || v.level() {
				return err
			}
			return s.load(tx, v)
		})
		if !errors.Is(err, errVanished) {
			return v.head, err
		}
	}
}

// errVanished means that a file went after the survey, as a pending one does
// when it lands.
var errVanished = errors.New("a log file has moved")

func (s *Store) survey(ctx context.Context, tx *cache.Tx, depth Depth) (v survey, err error) {
	// A write goes from pending to HEAD, so looking in that order cannot miss it.
	pending, err := s.pending()
	if err != nil {
		return v, err
	}
	if s.repo != nil {
		if v.head, err = s.repo.Head(ctx); err != nil {
			return v, err
		}
	}
	raw, err := s.committed(v.head, rawDir)
	if err != nil {
		return v, err
	}
	v.tree = raw.ID
	suspects, err := s.suspects(tx, &v, depth)
	if err != nil {
		return v, err
	}
	suspects = append(suspects, pending...)
	slices.Sort(suspects)
	for _, name := range slices.Compact(suspects) {
		src, err := s.locate(v.head, name, pending)
		if err != nil {
			return v, err
		}
		var had cache.File
		if !v.restart {
			if had, err = tx.File(name); err != nil {
				return v, err
			}
		}
		if src.had = had.Blob; src.Stamp != had.Stamp || src.disk == "" && src.Blob != had.Blob {
			v.changed = append(v.changed, src)
		}
	}
	return v, nil
}

// suspects returns the log files that may differ from what the cache holds.
func (s *Store) suspects(tx *cache.Tx, v *survey, depth Depth) ([]string, error) {
	tree, filled, err := tx.Tree()
	if err != nil {
		return nil, err
	}
	v.restart, v.moved = !filled || depth == Rebuild, gitstore.ID(tree) != v.tree
	var diff []gitstore.Entry
	if v.moved && !v.restart && s.repo != nil {
		// The old tree may have been garbage-collected since.
		diff, err = s.repo.Diff(gitstore.ID(tree), v.tree)
		v.restart = err != nil
	}
	if v.restart && s.repo != nil {
		if diff, err = s.repo.Diff("", v.tree); err != nil {
			return nil, err
		}
	}
	names, err := tx.Loose()
	for _, entry := range diff {
		names = append(names, path.Join(rawDir, entry.Path))
	}
	if err == nil && (depth >= Scan || v.restart || s.repo == nil) {
		err = s.walk(rawDir, func(name string) { names = append(names, name) })
	}
	return append(slices.DeleteFunc(names, func(name string) bool { return !isLogFile(name) }), sharedLog), err
}

// locate finds the version of a log file that counts. A committed file outranks
// the work tree's, as log files never change; the shared log is the exception.
func (s *Store) locate(head gitstore.Head, name string, pending []string) (source, error) {
	src := source{File: cache.File{Path: name}}
	entry, err := s.committed(head, name)
	if err != nil {
		return src, err
	}
	src.Blob = string(entry.ID)
	disk := s.file(name)
	_, waits := slices.BinarySearch(pending, name)
	switch {
	case entry.ID != "" && name != sharedLog:
		return src, nil
	case waits && exists(s.pendingFile(name)):
		disk = s.pendingFile(name)
	}
	if info, err := os.Lstat(disk); err == nil && info.Mode().IsRegular() {
		src.disk, src.Stamp = disk, fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
	}
	return src, nil
}

// contents returns the bytes of a source, or nil if the file is gone.
func (s *Store) contents(src source) ([]byte, error) {
	switch {
	case src.disk != "":
		return os.ReadFile(src.disk)
	case src.Blob != "":
		return s.repo.Read(gitstore.ID(src.Blob))
	}
	return nil, nil
}

func (s *Store) load(tx *cache.Tx, v survey) error {
	if v.restart {
		if err := tx.Clear(); err != nil {
			return err
		}
	}
	load, err := tx.Load()
	if err != nil {
		return err
	}
	for i, src := range v.changed {
		s.Progress("Reading the log", i, len(v.changed))
		var data []byte
		if src.disk != "" || src.Blob != src.had {
			if data, err = s.contents(src); missing(err) && src.disk != "" {
				return errVanished
			} else if err != nil {
				return err
			}
		}
		if src.disk != "" {
			src.Blob = string(gitstore.BlobID(data))
		}
		if src.Blob == src.had {
			err = load.Restamp(src.File)
		} else {
			err = load.Put(src.File, safeLines(data))
		}
		if err != nil {
			return err
		}
	}
	return load.Finish(string(v.tree), func(done, total int) { s.Progress("Folding facts", done, total) })
}

// safeLines returns a log file's lines. Those that another tool wrote have had no
// redaction, so they get it here, before they can reach the cache or a page.
func safeLines(data []byte) []logfile.Line {
	lines := logfile.Lines(data)
	if !logfile.Sealed(data) {
		r := redact.New(false)
		for i := range lines {
			lines[i].Text, _ = r.JSON(lines[i].Text)
		}
	}
	return lines
}

// walk visits whatever is not a folder below a folder of the store, if it exists.
func (s *Store) walk(dir string, visit func(name string)) error {
	return filepath.WalkDir(s.file(dir), func(file string, entry fs.DirEntry, err error) error {
		if missing(err) {
			return nil
		}
		if err == nil && !entry.IsDir() {
			visit(dir + filepath.ToSlash(file[len(s.file(dir)):]))
		}
		return err
	})
}
