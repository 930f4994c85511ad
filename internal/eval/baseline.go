package eval

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/engram9/engram9/internal/text/search"
)

// baseline returns the indexes of the best k texts for each question by plain BM25:
// SQLite's FTS5, with Porter stems and without stop words.
func baseline(ctx context.Context, texts, questions []string, k int) (found [][]int, err error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	_, err = db.ExecContext(ctx, `CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = 'porter unicode61')`)
	for i := 0; i < len(texts) && err == nil; i++ {
		_, err = db.ExecContext(ctx, `INSERT INTO texts (rowid, text) VALUES (?, ?)`, i, texts[i])
	}
	found = make([][]int, len(questions))
	for i := 0; i < len(questions) && err == nil; i++ {
		found[i], err = matching(ctx, db, search.Terms(questions[i]), k)
	}
	return found, err
}

func matching(ctx context.Context, db *sql.DB, terms []string, k int) (ids []int, err error) {
	rows, err := db.QueryContext(ctx, `SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank, rowid LIMIT ?`, `"`+strings.Join(terms, `" OR "`)+`"`, k)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		ids = append(ids, 0)
		err = rows.Scan(&ids[len(ids)-1])
	}
	return ids, errors.Join(err, rows.Err())
}
