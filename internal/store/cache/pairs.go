package cache

import (
	"errors"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// pair notes the guesses that event n records and, if it is a statement, its place among those.
func (l *Load) pair(n int64, e *event.Event) (err error) {
	for _, g := range e.Guesses() {
		err = errors.Join(err, l.tx.exec(`INSERT OR IGNORE INTO paired VALUES (?1, ?2), (?1, ?3)`, n, naming.BareID(g.Older), naming.BareID(g.Newer)))
	}
	if e.Is(event.ShapeStatement) {
		err = errors.Join(err, l.tx.exec(`INSERT INTO statements VALUES (?, ?, ?, ?)`, n, e.Timestamp.Unix(), e.Seq, int64(e.Nth)))
	}
	return err
}

// GuessesOn returns the events that record a guess on any of some statements.
func (l *Log) GuessesOn(names []string) ([]*event.Event, error) {
	ids := make([]string, len(names))
	for i, name := range names {
		ids[i] = naming.BareID(name)
	}
	return l.events(`SELECT line FROM events WHERE n IN (SELECT n FROM json_each(?) CROSS JOIN paired ON paired.id = value)`, jsonList(ids))
}

// Guesses returns all the events that record one.
func (l *Log) Guesses() ([]*event.Event, error) {
	return l.events(`SELECT line FROM events WHERE n IN (SELECT n FROM paired)`)
}

// Statements counts those of the log, in its own layer.
func (l *Log) Statements() (n int, err error) {
	err = l.scan(`SELECT count(*) FROM statements`, nil, &n)
	return n, err
}

// TakeUnmet returns, oldest first, those of the latest statements whose writers did not have all the
// earlier ones in view, as on a branch. With all, so it does those that were never compared with any.
// The cache notes that each has been taken.
func (l *Log) TakeUnmet(among, limit int, all bool) (unmet []*event.Event, err error) {
	own := *l.db
	own.layers = nil
	place, err := l.Statements()
	if err != nil {
		return nil, err
	}
	type statement struct{ n, nth int64 }
	latest, err := collect(&own, `SELECT n, nth FROM statements ORDER BY at DESC, seq DESC, n DESC LIMIT ?`, args{int64(among)}, func(s *statement) []any { return []any{&s.n, &s.nth} })
	for i, s := range latest {
		if nth := int64(place - i); s.nth < nth && (s.nth > 0 || all) && len(unmet) < limit && err == nil {
			var events []*event.Event
			events, err = own.events(`SELECT line FROM events WHERE n = ?`, s.n)
			unmet, err = append(unmet, events...), errors.Join(err, own.exec(`UPDATE statements SET nth = ? WHERE n = ?`, nth, s.n))
		}
	}
	slices.Reverse(unmet)
	return unmet, err
}

// TakeWider is [Log.TakeUnmet] for the statements of the wider layers that this one has not met.
func (l *Log) TakeWider(among, limit int) (unmet []*event.Event, err error) {
	for _, wider := range l.layers[:max(len(l.layers)-1, 0)] {
		ids, err := column[string](wider, `SELECT id FROM (SELECT n FROM statements ORDER BY n DESC LIMIT ?) CROSS JOIN events USING (n) ORDER BY n DESC`, int64(among))
		if err == nil {
			ids, err = column[string](l.layers[len(l.layers)-1], `SELECT value FROM json_each(?) WHERE value NOT IN met LIMIT ?`, jsonList(ids), int64(limit))
		}
		if err != nil {
			return nil, err
		}
		events, err := wider.events(`SELECT line FROM json_each(?) CROSS JOIN events ON events.id = value ORDER BY at, seq`, jsonList(ids))
		if err = errors.Join(err, l.exec(`INSERT OR IGNORE INTO met SELECT value FROM json_each(?)`, jsonList(ids))); err != nil {
			return nil, err
		}
		unmet = append(unmet, events...)
	}
	return unmet, nil
}
