package cache

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/logfile"
)

// A line that a tombstone hides never enters the cache, so no query has to
// remember to leave it out. The price is a rebuild when the tombstones change.

// ErrPurged means that a load changed the log's tombstones. The caller must Clear
// the cache and load the whole log again, in the same transaction.
var ErrPurged = errors.New("the log's tombstones have changed")

// censor returns what the cache may hold of a line. A hidden one keeps its place,
// which a cursor counts.
func (l *Load) censor(line logfile.Line) logfile.Line {
	if l.tombstones.Empty() {
		return line
	}
	if e, err := event.Parse(line.Text); err == nil {
		if e = l.tombstones.Visible(e); e != nil {
			line.Text = e.Line
		} else {
			line.Text = logfile.Placeholder(line.Digest())
		}
	}
	return line
}

// checkTombstones returns ErrPurged unless the load was censored by the very
// tombstones that the cache now holds.
func (l *Load) checkTombstones() error {
	const found = `SELECT DISTINCT line FROM tombstones CROSS JOIN events USING (n) UNION SELECT line FROM inherited ORDER BY 1`
	now, nowErr := column[string](l.tx.db, found)
	before, err := column[string](l.tx.db, `SELECT line FROM censors ORDER BY line`)
	if err = errors.Join(err, nowErr); err != nil || slices.Equal(now, before) {
		return err
	}
	err = errors.Join(l.tx.exec(`DELETE FROM censors`), l.tx.exec(`INSERT INTO censors `+found), l.tx.Vectors.clear(), l.tx.ScrubLater())
	if err != nil {
		return err
	}
	return ErrPurged
}

// Inherits reports whether the cache heeds some tombstones from outside its log.
func (tx *Tx) Inherits(stones []*event.Event) (bool, error) {
	if len(stones) == 0 {
		return true, nil
	}
	lines, err := column[string](tx.db, `SELECT line FROM censors ORDER BY line`)
	return !slices.ContainsFunc(stones, func(e *event.Event) bool {
		_, has := slices.BinarySearch(lines, string(e.Line))
		return !has
	}), err
}

// Inherit empties the cache, which from then on is censored by stones as by the log's own tombstones.
func (tx *Tx) Inherit(stones []*event.Event) error {
	for _, e := range stones {
		if err := tx.exec(`INSERT OR IGNORE INTO inherited VALUES (?)`, e.Line); err != nil {
			return err
		}
	}
	return errors.Join(tx.exec(`INSERT INTO censors SELECT line FROM inherited EXCEPT SELECT line FROM censors`),
		tx.Vectors.clear(), tx.ScrubLater(), tx.Clear())
}

// ScrubLater makes the next Scrub do its work.
func (tx *Tx) ScrubLater() error { return tx.exec(`PRAGMA user_version = 1`) }

// scrubPatience is how long Scrub waits for other processes to finish reading.
const scrubPatience = 5 * time.Second

// Scrub rewrites the cache's files if they may hold purged text in free pages or
// in the write-ahead log. The database's user_version notes that this is due, so
// whatever a crash or a slow reader prevents, the next call does.
func (c *Cache) Scrub(ctx context.Context) (clean bool, err error) {
	var due, blocked bool
	if err := c.View(ctx, func(tx *Tx) error { return tx.scan(`PRAGMA user_version`, nil, &due) }); err != nil || !due {
		return err == nil, err
	}
	defer c.run(ctx, `PRAGMA temp_store = memory`)
	if err := c.run(ctx, `PRAGMA temp_store = file; VACUUM`); err != nil { // its copy is as large as the cache
		return false, err
	}
	for start := time.Now(); time.Since(start) < scrubPatience; time.Sleep(10 * time.Millisecond) {
		err := c.conn.QueryRowContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&blocked, new(int), new(int))
		if err != nil && !busy(err) {
			return false, classify(err)
		}
		if err == nil && !blocked {
			return true, c.run(ctx, `PRAGMA user_version = 0`)
		}
	}
	return false, nil
}

// Purges returns the events that [Log.Tombstones] is made of.
func (l *Log) Purges() ([]*event.Event, error) { return l.events(`SELECT line FROM censors`) }

// WithSuffix returns the events, purged ones too, whose ids end in suffix.
func (l *Log) WithSuffix(suffix string) ([]*event.Event, error) {
	return l.events(`SELECT line FROM events WHERE id != '' AND substr(id, -length(?1)) = ?1`, suffix)
}
