package cache

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Log finds events as they were written, whatever has become of them.
type Log struct{ *db }

// WithID returns the events that have an id.
func (l *Log) WithID(id string) ([]*event.Event, error) {
	events, err := l.events(`SELECT line FROM events WHERE id = ?`, naming.BareID(id))
	return slices.DeleteFunc(events, func(e *event.Event) bool { return e.ID != id }), err
}

// In returns the events of a log file, in the order recorded.
func (l *Log) In(file string) ([]*event.Event, error) {
	return l.events(`SELECT line FROM files JOIN events USING (file) WHERE path = ? AND id != '' ORDER BY at, seq, n`, file)
}

// Undone reports whether an undo has voided e, which acts on others.
func (l *Log) Undone(e *event.Event) (bool, error) {
	events, err := l.events(`SELECT line FROM refs CROSS JOIN events USING (n) WHERE target = ? AND topic = ''`, naming.BareID(e.Targets[0]))
	return slices.ContainsFunc(events, func(u *event.Event) bool { return u.Kind == event.Undo && u.Undoes == e.ID }), err
}

// Citing returns the ids of the facts that were extracted from a note.
func (l *Log) Citing(id string) ([]string, error) {
	return column[string](l.db, `SELECT DISTINCT id FROM refs JOIN events USING (n)
		WHERE target = ? AND NOT ties AND topic != '' ORDER BY id`, naming.BareID(id))
}

// Stating returns the statements, current or not, that say the same as text.
func (l *Log) Stating(text string) ([]*event.Event, error) {
	events, err := l.events(`SELECT line FROM events WHERE gist = ? ORDER BY at DESC, seq DESC LIMIT 8`, gistHash(text))
	gist := naming.Gist(text)
	return slices.DeleteFunc(events, func(e *event.Event) bool { return naming.Gist(e.Content) != gist }), err
}

// From returns the events whose origin's place begins with prefix, oldest first.
func (l *Log) From(prefix string) ([]*event.Event, error) {
	return l.events(`SELECT line FROM events WHERE place >= ?1 AND place < ?1 || char(1114111) ORDER BY at, seq, id`, prefix)
}

// At returns the events from exactly one place, oldest first.
func (l *Log) At(place string) ([]*event.Event, error) {
	return l.events(`SELECT line FROM events WHERE place = ? ORDER BY at, seq, id`, place)
}

// Places returns the places of origin that begin with prefix.
func (l *Log) Places(prefix string) ([]string, error) {
	return column[string](l.db, `SELECT DISTINCT place FROM events WHERE place >= ?1 AND place < ?1 || char(1114111) ORDER BY place`, prefix)
}

// Lines calls visit with each distinct line of the log, in the order recorded.
func (l *Log) Lines(visit func(line []byte) error) error {
	var line, last []byte
	return l.each(`SELECT line FROM events WHERE id != '' ORDER BY at, seq, id, line`, nil, func() error {
		if slices.Equal(line, last) {
			return nil
		}
		last = line
		return visit(line)
	}, &line)
}

// Origins returns the files, beginning with prefix, that events have their origin in. It
// steps from one to the next, so a file of a million records costs one row.
func (l *Log) Origins(prefix string) (files []string, err error) {
	for from := prefix; ; {
		places, err := column[string](l.db, `SELECT place FROM events WHERE place >= ?2 AND place < ?1 || char(1114111) ORDER BY place LIMIT 1`, prefix, from)
		if err != nil || len(places) == 0 {
			return files, err
		}
		end := strings.LastIndexByte(places[0], '#')
		if from = places[0] + "\x01"; end >= 0 {
			files, from = append(files, places[0][:end]), places[0][:end]+"$" // the character after "#"
		}
	}
}

// Marks returns the events that act on others, such as outcomes and retractions, oldest first.
func (l *Log) Marks() ([]*event.Event, error) {
	return l.events(`SELECT line FROM events WHERE topic = '' AND id != '' ORDER BY at, seq, id`)
}

// Tombstones returns the log's tombstones.
func (l *Log) Tombstones() (*compiler.Tombstones, error) {
	events, err := l.events(`SELECT line FROM censors`)
	t := new(compiler.Tombstones)
	for _, e := range events {
		t.Add(e)
	}
	return t, err
}

// Records returns the events of one kind that hold a record of governance, oldest first.
func (l *Log) Records(kind event.Kind) ([]*event.Event, error) {
	return l.events(`SELECT line FROM records CROSS JOIN events USING (n) WHERE kind = ? ORDER BY at, seq, id`, string(kind))
}

// RecordsOn returns the events that hold a record and target an id, oldest first.
func (l *Log) RecordsOn(id string) ([]*event.Event, error) {
	return l.events(`SELECT line FROM refs CROSS JOIN records USING (n) CROSS JOIN events USING (n)
		WHERE target = ? AND NOT ties ORDER BY at, seq, id`, id)
}
