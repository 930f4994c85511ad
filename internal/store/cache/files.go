package cache

import (
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Files is which version of each log file the cache has read.
type Files struct{ *db }

// A File is a version of one file of the log.
type File struct {
	Path  string // relative to the store
	Blob  string // the git id of its contents; empty if there is no such file
	Stamp string // how it looked on disk; empty if it was read from a commit
	Seal  logfile.State
}

// Tree returns the git tree that the cache last read, and whether it ever has.
func (fs *Files) Tree() (tree string, filled bool, err error) {
	err = fs.scan(`SELECT tree, 1 FROM source`, nil, &tree, &filled)
	return tree, filled, err
}

// At returns the version of a file that the cache holds.
func (fs *Files) At(path string) (File, error) {
	f := File{Path: path}
	err := fs.scan(`SELECT blob, stamp, seal FROM files WHERE path = ?`, args{path}, &f.Blob, &f.Stamp, &f.Seal)
	return f, err
}

// Loose returns the paths of the files that were read from disk.
func (fs *Files) Loose() ([]string, error) {
	return column[string](fs.db, `SELECT path FROM files WHERE stamp != '' ORDER BY path`)
}

// Lacking returns those of some paths that the cache has no file at.
func (fs *Files) Lacking(paths []string) ([]string, error) {
	return column[string](fs.db, `SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM files WHERE path = value)`, jsonList(paths))
}

// Dated is a log file, and when its last event was recorded, in microseconds.
type Dated struct {
	Path string
	Last int64
}

// Dated returns every file that has events.
func (fs *Files) Dated() ([]Dated, error) {
	return collect(fs.db, `SELECT path, max(at * 1000000 + seq) FROM files JOIN events USING (file) WHERE id != '' GROUP BY file`, nil,
		func(d *Dated) []any { return []any{&d.Path, &d.Last} })
}

// Holders returns the paths of the files that hold an event's very line.
func (fs *Files) Holders(id string, line []byte) ([]string, error) {
	return column[string](fs.db, `SELECT path FROM events JOIN files USING (file) WHERE id = ? AND line = ? ORDER BY path`, naming.BareID(id), line)
}

// IDs returns the ids of the events in a file.
func (fs *Files) IDs(path string) ([]string, error) {
	return column[string](fs.db, `SELECT id FROM files JOIN events USING (file) WHERE path = ? AND id != '' ORDER BY n`, path)
}

// Problems returns the lines of the log that could not be read.
func (fs *Files) Problems() ([]*fault.Error, error) {
	var problems []*fault.Error
	var path, message string
	var line int
	err := fs.each(`SELECT path, line, message FROM problems JOIN files USING (file) ORDER BY path, line`, nil, func() error {
		problems = append(problems, fault.New("%s", message).At(path, line))
		return nil
	}, &path, &line, &message)
	return problems, err
}

// Touched returns the slugs of the subjects that a log file's events bear on.
func (fs *Files) Touched(path string) ([]string, error) {
	return column[string](fs.db, `SELECT topic FROM files JOIN events USING (file) WHERE path = ?1
		UNION SELECT marks.topic FROM files JOIN events USING (file) JOIN marks USING (n) WHERE path = ?1`, path)
}

// WithTombstones returns the paths of the files that hold a tombstone.
func (fs *Files) WithTombstones() ([]string, error) {
	return column[string](fs.db, `SELECT DISTINCT path FROM tombstones CROSS JOIN events USING (n) CROSS JOIN files USING (file)`)
}
