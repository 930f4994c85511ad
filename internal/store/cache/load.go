package cache

import (
	"cmp"
	"errors"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Load brings changed files into the cache, and then folds what they touch.
type Load struct {
	tx          *Tx
	first, next int64 // the range of the events added
	dirty       map[string]bool
	tombstones  *compiler.Tombstones
	dropped     map[string][]string // by table, the statements that make its indexes again

	// BlobID, if set, has pages rendered as they are folded, which spares a compile folding them again.
	BlobID func(page []byte) string
}

// Load begins a load. It counts for nothing until Finish.
func (tx *Tx) Load() (*Load, error) {
	tombstones, err := tx.Log.Tombstones()
	l := &Load{tx: tx, dirty: make(map[string]bool), tombstones: tombstones}
	err = errors.Join(err, tx.scan(`SELECT coalesce(max(n), 0) + 1 FROM events`, nil, &l.first))
	if l.next = l.first; l.first == 1 && err == nil {
		err = l.dropIndexes()
	}
	return l, err
}

// dropIndexes is for a load into an empty cache. Sorting all its events once is
// quicker than putting each in its place.
func (l *Load) dropIndexes() (err error) {
	l.dropped = make(map[string][]string)
	for _, name := range []string{"events_by_id", "events_by_topic", "events_by_gist", "events_by_place", "foremost_beliefs"} {
		var table, definition string
		err = cmp.Or(err, l.tx.scan(`SELECT tbl_name, sql FROM sqlite_schema WHERE name = ?`, args{name}, &table, &definition), l.tx.exec(`DROP INDEX `+name))
		l.dropped[table] = append(l.dropped[table], definition)
	}
	return err
}

func (l *Load) restoreIndexes(table string) (err error) {
	for _, definition := range l.dropped[table] {
		err = cmp.Or(err, l.tx.exec(definition))
	}
	return err
}

// Restamp notes that a file with unchanged contents is now read from elsewhere.
func (l *Load) Restamp(f File) error {
	return l.tx.exec(`UPDATE files SET stamp = ? WHERE path = ?`, f.Stamp, f.Path)
}

// Put replaces a file's lines, or removes it if f has no blob. Lines that it
// already had stay as they are, so a file that grows costs only its new lines.
func (l *Load) Put(f File, lines []logfile.Line) error {
	var file int64
	err := l.tx.scan(`INSERT INTO files (path, blob, stamp, seal) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (path) DO UPDATE SET blob = ?2, stamp = ?3, seal = ?4 RETURNING file`, args{f.Path, f.Blob, f.Stamp, string(f.Seal)}, &file)
	if err != nil {
		return err
	}
	type version struct {
		text   string
		counts bool
	}
	had := make(map[version][]int64)
	var n int64
	var v version
	err = errors.Join(l.tx.exec(`DELETE FROM problems WHERE file = ?`, file),
		l.tx.each(`SELECT n, line, id != '' FROM events WHERE file = ?`, args{file}, func() error {
			had[v] = append(had[v], n)
			return nil
		}, &n, &v.text, &v.counts))
	if err != nil {
		return err
	}
	for _, line := range lines {
		line = l.censor(line)
		if v = (version{string(line.Text), !f.Seal.Broken() && !line.Purged()}); len(had[v]) > 0 {
			had[v] = had[v][1:]
		} else if err := l.add(file, line, f.Seal); err != nil {
			return err
		}
	}
	for _, n := range slices.Concat(slices.Collect(maps.Values(had))...) {
		if err := l.remove(n); err != nil {
			return err
		}
	}
	if f.Blob == "" {
		return l.tx.exec(`DELETE FROM files WHERE file = ?`, file)
	}
	return nil
}

func (l *Load) add(file int64, line logfile.Line, seal logfile.State) error {
	e, err := event.Parse(line.Text)
	if err != nil {
		return l.tx.exec(`INSERT INTO problems VALUES (?, ?, ?)`, file, line.Number, err.Error())
	}
	if seal.Broken() {
		return l.withhold(file, e)
	}
	if line.Purged() {
		e.ID = "" // it only holds a place
	}
	n, topic := l.next, ""
	l.next++
	var gist, place any
	switch {
	case e.StandsIn() && e.Subject != "":
		topic = naming.Slug(e.Subject)
	case e.IsNote(), e.StandsIn():
		topic = noteTopic + naming.BareID(e.ID)
	case e.OnPage():
		var page string
		if topic, page = naming.Home(e); naming.SlugOf(naming.Unarchived(page)) != topic {
			if err := l.tx.exec(`INSERT OR IGNORE INTO ties VALUES (?, ?)`, topic, naming.SlugOf(naming.Unarchived(page))); err != nil {
				return err
			}
		}
		if e.Is(event.ShapeStatement) {
			gist = gistHash(e.Content)
		}
	}
	if e.Origin != nil {
		place = e.Origin.Place
	}
	err = errors.Join(
		l.tx.exec(`INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			n, file, naming.BareID(e.ID), topic, e.Timestamp.Unix(), e.Seq, gist, place, e.Line),
		l.refer(n, true, e.Supersedes, e.SupersededBy),
		l.refer(n, false, e.Targets, e.Sources, linkRefs(e)),
		l.pair(n, e))
	if err == nil && e.IsTombstone() {
		err = l.tx.exec(`INSERT INTO tombstones VALUES (?)`, n)
	}
	if err == nil && (e.ACM != nil || e.Kind == event.Objection) {
		err = l.tx.exec(`INSERT INTO records VALUES (?, ?)`, n, string(e.Kind))
	}
	if err != nil || topic == "" {
		return err
	}
	if l.first == 1 && !l.dirty[topic] { // the cache was empty, so this is all of it so far
		l.tx.Beliefs.memo.keep(topic, nil)
	}
	l.dirty[topic] = true
	l.tx.Beliefs.memo.extend(topic, row{n, e})
	if d, ok := documentOf(e); ok {
		return l.tx.Index.add(n, d)
	}
	return nil
}

func gistHash(text string) int64 { return hash(naming.Gist(text)) }

func hash(s string) int64 {
	h := fnv.New64a()
	h.Write([]byte(s))
	return int64(h.Sum64())
}

func (l *Load) refer(n int64, ties bool, targets ...[]string) error {
	for _, target := range slices.Concat(targets...) {
		if err := l.tx.exec(`INSERT OR IGNORE INTO refs VALUES (?, ?, ?)`, n, naming.BareID(target), ties); err != nil {
			return err
		}
	}
	return nil
}

func (l *Load) remove(n int64) error {
	l.tx.Beliefs.memo.reset()
	indexed, err := l.tx.events(`SELECT line FROM events WHERE n = ? AND topic != ''`, n)
	if err != nil {
		return err
	}
	if err := l.markDirty(`SELECT topic FROM events WHERE n = ?1 UNION SELECT topic FROM marks WHERE n = ?1`, n); err != nil {
		return err
	}
	for _, table := range []string{"events", "records", "tombstones", "refs", "marks", "paired", "statements", "beliefs", "code", "embedded"} {
		if err := l.tx.exec(`DELETE FROM `+table+` WHERE n = ?`, n); err != nil {
			return err
		}
	}
	for _, e := range indexed {
		if d, ok := documentOf(e); ok {
			return l.tx.Index.remove(n, d)
		}
	}
	return nil
}

// markDirty notes that the topics which a query selects must be folded again.
func (l *Load) markDirty(query string, params ...any) error {
	topics, err := column[string](l.tx.db, query, params...)
	for _, topic := range topics {
		l.dirty[topic] = true
	}
	return err
}

// newRefs pairs references with their targets' topics, where either is new.
const newRefs = `WITH new (n, ties, topic) AS (
	SELECT r.n, r.ties, t.topic FROM refs r CROSS JOIN events t ON t.id = r.target WHERE r.n >= ?1 AND t.topic != ''
	UNION ALL
	SELECT r.n, r.ties, t.topic FROM events t CROSS JOIN refs r ON r.target = t.id WHERE t.n >= ?1 AND r.n < ?1 AND t.topic != '') `

// Finish folds every topic that the load touched, and records the tree that the
// cache now reflects. It calls progress as it goes.
func (l *Load) Finish(tree string, progress func(done, total int)) (err error) {
	if err := l.restoreIndexes("events"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.restoreIndexes("beliefs")) }() // after ErrPurged the transaction goes on
	err = l.checkTombstones()
	if err == nil && l.next > l.first {
		err = errors.Join(
			l.tx.exec(newRefs+`INSERT OR IGNORE INTO marks SELECT topic, n FROM new WHERE NOT ties`, l.first),
			l.tx.exec(newRefs+`INSERT OR IGNORE INTO ties SELECT e.topic, new.topic FROM new CROSS JOIN events e USING (n)
				WHERE ties AND e.topic NOT IN ('', new.topic)`, l.first),
			l.tx.exec(`INSERT OR IGNORE INTO ties SELECT e.topic, o.topic FROM events e CROSS JOIN events o ON o.id = e.id
				WHERE e.n >= ? AND e.topic != '' AND o.topic NOT IN ('', e.topic)`, l.first),
			l.markDirty(`SELECT topic FROM marks WHERE n >= ?`, l.first))
	}
	if err != nil {
		return err
	}
	done := 0
	err = l.tx.Beliefs.eachCluster(slices.Sorted(maps.Keys(l.dirty)), func(c *cluster) error {
		done += len(c.topics)
		progress(min(done, len(l.dirty)), len(l.dirty))
		return l.tx.save(c, l.BlobID)
	})
	if err != nil {
		return err
	}
	if memo := l.tx.Beliefs.memo; len(memo.topics) == 0 {
		memo.reset() // the load may have outgrown it
	}
	return errors.Join(l.tx.exec(`DELETE FROM source`), l.tx.exec(`INSERT INTO source VALUES (?)`, tree))
}
