package cache

import (
	"time"
)

// A Tx is a transaction on the cache. Each part answers for its own tables, and a
// caller takes only the parts that it needs.
type Tx struct {
	Files   *Files
	Log     *Log
	Beliefs *Beliefs
	Notes   *Notes
	Pages   *Pages
	Wiki    *Wiki
	Code    *Code
	Index   *Index
	Matches *Matches
	Vectors *Vectors

	*db
}

func newTx(beliefs *Beliefs, index *Index, cursor Cursor) *Tx {
	d := beliefs.db
	notes, pages := &Notes{d, beliefs, cursor}, &Pages{d, beliefs}
	wiki := &Wiki{d, index, pages}
	return &Tx{
		Files: &Files{d}, Log: &Log{d}, Beliefs: beliefs, Notes: notes, Pages: pages, Wiki: wiki, Code: &Code{d, beliefs},
		Index: index, Matches: &Matches{d, index, notes, pages, wiki, beliefs.known, nil}, Vectors: &Vectors{d, loggedDocs}, db: d,
	}
}

// Counts sums up the log.
type Counts struct {
	Events    int // distinct lines
	Waiting   int // notes
	Current   int // facts
	Conflicts int // facts that are in one
}

// Counts counts the whole log.
func (tx *Tx) Counts() (Counts, error) {
	var c Counts
	err := tx.scan(`SELECT
		(SELECT count(*) FROM events WHERE id != '') - (SELECT count(DISTINCT e.n) FROM events e JOIN events o ON o.id = e.id AND o.n < e.n AND o.line = e.line WHERE e.id != ''),
		(SELECT count(*) FROM beliefs WHERE waiting AND n NOT IN `+beforeCursor+`),
		(SELECT count(*) FROM events JOIN beliefs USING (n) WHERE status = 'current' AND topic NOT LIKE '#%'),
		(SELECT count(*) FROM beliefs WHERE conflict)`, args{tx.Notes.cursor.File, tx.Notes.cursor.Count}, &c.Events, &c.Waiting, &c.Current, &c.Conflicts)
	return c, err
}

// Clear forgets everything.
func (tx *Tx) Clear() error {
	tx.Beliefs.memo.reset()
	for _, table := range []string{"source", "files", "problems", "events", "records", "tombstones", "refs", "ties", "marks", "paired", "statements", "beliefs", "code", "embedded", "pages", "vacated", "wiki", "authored", "checked", "unchecked", "postings", "corpus"} {
		if err := tx.exec(`DELETE FROM ` + table); err != nil {
			return err
		}
	}
	tx.Index.backlog = nil
	return nil
}

// KnownAt returns a view of tx, for reading only, that folds just the events
// recorded by t. Its Search finds every statement recorded by then, whatever has
// become of it, so the caller must look each match up in the fold.
func (tx *Tx) KnownAt(t time.Time) *Tx {
	view, beliefs := *tx, *tx.Beliefs
	beliefs.known = t
	view.Beliefs, view.Matches = &beliefs, tx.Matches.knownAt(t)
	view.Pages, view.Notes, view.Code = &Pages{tx.Pages.db, &beliefs}, &Notes{tx.db, &beliefs, tx.Notes.cursor}, &Code{tx.db, &beliefs}
	return &view
}
