package cache

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/search"
)

// Followed is a cache that holds a repository's documents and commit messages in place
// of a log. Each is an event and a belief with no topic, so it is searched like a fact
// and never folded. Only a section's row has a place, and only a commit's has a gist.
type Followed struct {
	tx   *Tx
	next int64 // the number of the next event

	events, beliefs, touched args // rows that wait to be inserted together
}

// Followed returns tx as the index of a repository.
func (tx *Tx) Followed() *Followed { return &Followed{tx: tx} }

// An Entry is a section or a commit that is ready to be added. Making one needs no transaction.
type Entry struct {
	event    *event.Event
	files    []string
	postings map[string]search.Posting
	words    int
}

// NewEntry prepares e, with the files that it touched if it is a commit.
func NewEntry(e *event.Event, files []string) (_ Entry, err error) {
	d, _ := documentOf(e)
	postings, words := d.Postings()
	e.Line, err = e.Marshal()
	return Entry{e, files, postings, words}, err
}

// State returns what was last given to Finish, or nothing.
func (f *Followed) State() (state []byte, err error) {
	err = f.tx.scan(`SELECT tree FROM source`, nil, &state)
	return state, err
}

// Fill empties the index and calls add, which may only Add. Sorting all the rows
// once is quicker than putting each in its place.
func (f *Followed) Fill(add func() error) error {
	const unused = `'events_by_file', 'events_by_topic'`
	indexes, err := lookup[string, string](f.tx.db, `SELECT name, iif(name IN (`+unused+`), '', sql) FROM sqlite_schema
		WHERE type = 'index' AND tbl_name = 'events'`)
	for name := range indexes {
		err = cmp.Or(err, f.tx.exec(`DROP INDEX `+name))
	}
	err = cmp.Or(err, f.tx.Clear(), f.tx.exec(`DROP TABLE IF EXISTS touched`),
		f.tx.exec(`CREATE TABLE touched (n INTEGER, path TEXT, PRIMARY KEY (n, path)) WITHOUT ROWID`),
		f.tx.exec(`CREATE INDEX IF NOT EXISTS set_apart ON beliefs (n) WHERE `+setApart))
	if err != nil {
		return err
	}
	if err := cmp.Or(add(), f.flush()); err != nil {
		return err
	}
	for _, definition := range indexes {
		if definition != "" {
			err = cmp.Or(err, f.tx.exec(definition))
		}
	}
	return cmp.Or(err, f.tx.exec(`CREATE INDEX touched_by_path ON touched (path)`))
}

// setApart selects the few rows that [Followed.Finish] has changed.
const setApart = `(status != 'current' OR trust != 2)`

// Add adds an entry as current, at T2.
func (f *Followed) Add(entry Entry) error {
	if f.next == 0 {
		if err := f.tx.scan(`SELECT coalesce(max(n), 0) + 1 FROM events`, nil, &f.next); err != nil {
			return err
		}
	}
	e, n := entry.event, f.next
	f.next++
	var gist, place any
	if e.Section != nil {
		place = e.Origin.Place
	} else {
		headline, _, _ := strings.Cut(e.Content, "\n")
		gist = gistHash(headline)
	}
	f.events, f.beliefs = append(f.events, n, e.ID, e.Seq, gist, place, e.Line), append(f.beliefs, n, e.ID, e.ValidFrom.Unix())
	for _, file := range entry.files {
		f.touched = append(f.touched, n, file)
	}
	if len(f.beliefs) == 3*rowsAtOnce {
		if err := f.flush(); err != nil {
			return err
		}
	}
	return f.tx.Index.addPostings(n, entry.postings, entry.words)
}

func (f *Followed) flush() (err error) {
	insert := func(into, row string, params *args) {
		width := strings.Count(row, "?")
		for batch := range slices.Chunk(*params, width*rowsAtOnce) {
			err = cmp.Or(err, f.tx.exec(`INSERT OR IGNORE INTO `+into+` VALUES `+row+strings.Repeat(", "+row, len(batch)/width-1), batch...))
		}
		*params = (*params)[:0]
	}
	insert(`events (n, id, seq, gist, place, line, file, topic, at)`, `(?, ?, ?, ?, ?, ?, 0, '', 0)`, &f.events)
	insert(`beliefs (n, name, since, status, trust, conflict, sources, waiting, uses, wins, pin_or_intention, lasting, integration, checksum)`,
		`(?, ?, ?, 'current', 2, 0, '', 0, 0, 0, 0, 0, '', 0)`, &f.beliefs)
	insert(`touched (n, path)`, `(?, ?)`, &f.touched)
	return err
}

const inFile = `place > ?1 AND place < ?1 || char(1114111) OR place = ?1`

// Replace makes entries the sections of a file. One that has only moved keeps its postings.
func (f *Followed) Replace(file string, entries []Entry) error {
	old, err := f.tx.rows(`SELECT n, line FROM events WHERE `+inFile, file+"#")
	entries = slices.Clone(entries)
	for _, r := range old {
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.event.ID == r.event.ID && e.event.Origin.Digest == r.event.Origin.Digest })
		switch {
		case r.event.Section.Path != file: // its name begins with this one's and "#"
		case i < 0:
			err = cmp.Or(err, f.remove(r))
		default:
			err = cmp.Or(err, f.tx.exec(`UPDATE events SET line = ?2 WHERE n = ?1 AND line != ?2`, r.n, entries[i].event.Line))
			entries = slices.Delete(entries, i, i+1)
		}
	}
	for _, e := range entries {
		err = cmp.Or(err, f.Add(e))
	}
	return err
}

// Remove removes the entry with an id, and reports whether there was one.
func (f *Followed) Remove(id string) (found bool, err error) {
	rows, err := f.tx.rows(`SELECT n, line FROM events WHERE id = ?`, id)
	for _, r := range rows {
		err = cmp.Or(err, f.remove(r))
	}
	return len(rows) > 0, err
}

func (f *Followed) remove(r row) (err error) {
	for _, table := range []string{"events", "beliefs", "touched", "embedded"} {
		err = cmp.Or(err, f.tx.exec(`DELETE FROM `+table+` WHERE n = ?`, r.n))
	}
	d, _ := documentOf(r.event)
	return cmp.Or(err, f.tx.Index.remove(r.n, d))
}

// Beginning returns the ids that begin with prefix, or at least two of them.
func (f *Followed) Beginning(prefix string) ([]string, error) {
	return f.ids(`id >= ?1 AND id < ?1 || char(1114111) LIMIT 2`, prefix)
}

// Headed returns the id of the last commit before seq that has a headline, if there is one.
func (f *Followed) Headed(headline string, seq int64) ([]string, error) {
	return f.ids(`gist = ? AND seq < ? ORDER BY seq DESC LIMIT 1`, gistHash(headline), seq)
}

// IDsIn returns the ids of a file's sections.
func (f *Followed) IDsIn(file string) ([]string, error) { return f.ids(inFile, file+"#") }

func (f *Followed) ids(condition string, params ...any) ([]string, error) {
	if err := f.flush(); err != nil {
		return nil, err
	}
	return column[string](f.tx.db, `SELECT id FROM events WHERE `+condition, params...)
}

// Finish makes the entries with some ids the only ones that have ended, and others the
// only ones at T3. It keeps state for the next update.
func (f *Followed) Finish(ended, distrusted []string, state []byte) error {
	const named = ` WHERE n IN (SELECT n FROM json_each(?) CROSS JOIN events ON events.id = value)`
	return errors.Join(f.flush(), f.tx.exec(`UPDATE beliefs SET status = 'current', trust = 2 WHERE `+setApart),
		f.tx.exec(`UPDATE beliefs SET status = 'ended'`+named, jsonList(ended)),
		f.tx.exec(`UPDATE beliefs SET trust = 3`+named, jsonList(distrusted)),
		f.tx.exec(`DELETE FROM source`), f.tx.exec(`INSERT INTO source VALUES (?)`, state))
}

// Lacks returns the lines of the tombstones that other caches have, and this one has never seen.
func (f *Followed) Lacks(others []*Tx) (lines [][]byte, err error) {
	for _, other := range others {
		theirs, err := column[[]byte](other.db, `SELECT line FROM censors`)
		for _, line := range theirs {
			has, hasErr := f.tx.exists(`SELECT 1 FROM censors WHERE line = ?`, line)
			if err = cmp.Or(err, hasErr); !has {
				lines = append(lines, line)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return lines, nil
}

// Censor keeps the lines of some tombstones, and returns all that it has been given.
func (f *Followed) Censor(lines [][]byte) (*compiler.Tombstones, error) {
	for _, line := range lines {
		if err := errors.Join(f.tx.exec(`INSERT INTO censors VALUES (?)`, line), f.tx.Vectors.clear(), f.tx.ScrubLater()); err != nil {
			return nil, err
		}
	}
	return f.tx.Log.Tombstones()
}

// Named returns the entries, current or not, whose ids begin with prefix: none, one or two.
func (f *Followed) Named(prefix string) ([]Match, error) {
	return f.tx.matches(`FROM events CROSS JOIN beliefs USING (n) WHERE id >= ?1 AND id < ?1 || char(1114111) LIMIT 2`, prefix)
}

// Sections returns the documents of a file, in its order.
func (f *Followed) Sections(file string) ([]int32, error) {
	return column[int32](f.tx.db, `SELECT n FROM events WHERE `+inFile+` ORDER BY CAST(line AS TEXT) ->> '$.section.line'`, file+"#")
}

// Touching returns the documents of the commits that touched a file, or any below a folder, newest first.
func (f *Followed) Touching(path string) ([]int32, error) {
	if path == "." {
		return column[int32](f.tx.db, `SELECT DISTINCT n FROM touched ORDER BY n DESC`)
	}
	return column[int32](f.tx.db, `SELECT n FROM touched WHERE path = ?1 UNION SELECT n FROM touched WHERE path > ?1 || '/' AND path < ?1 || '0' ORDER BY n DESC`, path)
}

// LastTouched returns the date of the newest commit that touched a file, in Unix time, or 0.
func (f *Followed) LastTouched(file string) (at int64, err error) {
	err = f.tx.scan(`SELECT since FROM beliefs WHERE n = (SELECT max(n) FROM touched WHERE path = ?)`, args{file}, &at)
	return at, err
}
