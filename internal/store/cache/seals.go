package cache

import (
	"errors"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// withhold keeps a line of a broken file where no fold and no search finds it. Execution
// memory still sees a version, or altering its record would undo an invalidation.
func (l *Load) withhold(file int64, e *event.Event) error {
	n := l.next
	l.next++
	err := l.tx.exec(`INSERT INTO events VALUES (?, ?, '', '', 0, 0, NULL, NULL, ?)`, n, file, e.Line)
	if e.Kind == event.Fact && e.ACM != nil {
		err = errors.Join(err, l.tx.exec(`INSERT INTO records VALUES (?, ?)`, n, string(e.Kind)))
	}
	return err
}

// A Broken is a log file whose events count for nothing.
type Broken struct {
	Path   string
	Seal   logfile.State
	Events int
}

// Broken returns the files whose seal is broken or gone.
func (fs *Files) Broken() ([]Broken, error) {
	return collect(fs.db, `SELECT path, seal, (SELECT count(*) FROM events WHERE events.file = files.file)
		FROM files WHERE seal != '' AND seal != 'unsigned' ORDER BY path`, nil, func(b *Broken) []any { return []any{&b.Path, &b.Seal, &b.Events} })
}

// Holding returns the files that hold an event with a name.
func (fs *Files) Holding(name string) ([]File, error) {
	return collect(fs.db, `SELECT path, blob, stamp, seal FROM events CROSS JOIN files USING (file) WHERE id = ?`,
		args{naming.BareID(name)}, func(f *File) []any { return []any{&f.Path, &f.Blob, &f.Stamp, &f.Seal} })
}
