package store

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"sync"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/rawlog"
)

// A checkedLog is a changed log file that has been read, and its seal checked.
type checkedLog struct {
	cache.File
	lines []logfile.Line
	known bool // the cache has these very bytes, from elsewhere
}

// readAhead is how many files are checked at once. Each may be 8 MiB.
const readAhead = 4

// checkLogs reads files and checks their seals on other cores, while the caller loads them in order.
func checkLogs(v *folder.View, files []changedLog) iter.Seq2[checkedLog, error] {
	return func(yield func(checkedLog, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		var started []func() (checkedLog, error)
		for len(files)+len(started) > 0 {
			for ; len(files) > 0 && len(started) < readAhead; files = files[1:] {
				f := files[0]
				check := sync.OnceValues(func() (checkedLog, error) { return f.check(v) })
				if started = append(started, check); len(started) > 1 { // the first is needed at once
					running.Go(func() { check() })
				}
			}
			if !yield(started[0]()) {
				return
			}
			started[0], started = nil, started[1:]
		}
	}
}

func (f changedLog) check(v *folder.View) (c checkedLog, err error) {
	var data []byte
	if f.Disk != "" || f.Blob != f.cached {
		if data, err = f.Read(v.Repo); errors.Is(err, fs.ErrNotExist) && f.Disk != "" {
			return c, errVanished
		} else if err != nil {
			return c, err
		}
	}
	if f.Disk != "" {
		f.Blob = v.BlobID(data)
	}
	c = checkedLog{File: cache.File{Path: f.Path, Blob: string(f.Blob), Stamp: f.Stamp}, known: f.Blob == f.cached}
	if c.known || f.Blob == "" {
		return c, nil
	}
	c.lines, c.Seal = logfile.SafeLines(data), logfile.StateOf(f.Path, data)
	if c.Seal.Broken() && v.Repo != nil && f.Disk == rawlog.PendingIn(v.Folder).File(f.Path) {
		if _, torn := folder.CutShort(data); torn || c.Seal == logfile.Stripped {
			c.Seal = logfile.Intact // it waits for a key, or for the next write to mend it
		}
	}
	return c, nil
}

// maxCompared is the largest committed file whose copy in the work tree a read looks at.
const maxCompared = 256 << 10

// SealOnDisk returns the state of the work tree's copy of a committed file. The cache has
// the committed version, so this is all that a read knows of an edit that is not committed.
func (s *Store) SealOnDisk(f cache.File) logfile.State {
	if f.Stamp != "" || f.Seal != logfile.Intact {
		return f.Seal
	}
	if info, err := os.Lstat(s.File(f.Path)); err != nil || !info.Mode().IsRegular() || info.Size() > maxCompared {
		return f.Seal
	}
	data, _ := os.ReadFile(s.File(f.Path))
	if _, torn := folder.CutShort(data); torn || string(s.BlobID(data)) == f.Blob {
		return f.Seal
	}
	return logfile.StateOf(f.Path, data)
}

// LastSealed returns the newest commit in which a log file's seal holds, if any, and whether HEAD has the file.
func (s *Store) LastSealed(ctx context.Context, name string) (commit gitstore.ID, committed bool) {
	v := s.View()
	if s.Repo == nil || v.ReadHead(ctx) != nil {
		return "", false
	}
	entry, _ := v.Committed(name)
	commits, _, _ := s.Repo.History.Touching(ctx, v.Head.Commit, "", s.InRepo(name))
	for _, c := range commits {
		if data, _ := v.ReadAt(c.ID, name); logfile.StateOf(name, data) == logfile.Intact {
			return c.ID, entry.ID != ""
		}
	}
	return "", entry.ID != ""
}
