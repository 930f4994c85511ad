package eval

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/search"
)

// A ranking is what each baseline finds for a question: indexes of texts, best first.
type ranking struct{ bm25, grep []int }

// baselines searches texts, which are oldest first, for each question's words other than stop words.
func baselines(ctx context.Context, texts, questions []string) (found []ranking, err error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	_, err = db.ExecContext(ctx, `CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = 'porter unicode61')`)
	notes := make([]string, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		_, err = db.ExecContext(ctx, `INSERT INTO texts (rowid, text) VALUES (?, ?)`, i, texts[i])
		notes[i] = notWord().ReplaceAllString(" "+strings.ToLower(texts[i]), " ")
	}
	found = make([]ranking, len(questions))
	for i := 0; i < len(questions) && err == nil; i++ {
		terms := search.Terms(questions[i])
		found[i].grep = grep(notes, terms)
		found[i].bm25, err = bm25(ctx, db, terms)
	}
	return found, err
}

var notWord = lazy.Regexp(`[^\pL\pN]+`)

// bm25 is SQLite's FTS5, with Porter stems.
func bm25(ctx context.Context, db *sql.DB, terms []string) (ids []int, err error) {
	rows, err := db.QueryContext(ctx, `SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank, rowid DESC`, `"`+strings.Join(terms, `" OR "`)+`"`)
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

// grep searches a notes file as a patient agent would, for words that begin as each term does. The lines
// that the most searches find come first; of those, what the narrowest search found, and then the newest.
func grep(lines, terms []string) (ids []int) {
	searches, excluded := make([]int, len(lines)), make([]int, len(lines))
	for _, term := range terms {
		stem := search.Stem(term)
		for !strings.HasPrefix(term, stem) {
			stem = stem[:len(stem)-1] // that of "retry" is "retri"
		}
		start := " " + cmp.Or(stem, term)
		var found []int
		for i, line := range lines {
			if strings.Contains(line, start) {
				found = append(found, i)
			}
		}
		for _, i := range found {
			if searches[i]++; searches[i] == 1 {
				ids = append(ids, i)
			}
			excluded[i] = max(excluded[i], len(lines)-len(found))
		}
	}
	slices.SortFunc(ids, func(a, b int) int { return cmp.Or(searches[b]-searches[a], excluded[b]-excluded[a], b-a) })
	return ids
}

// firstOf returns the first k of ids, or all of them.
func firstOf(ids []int, k int) []int { return ids[:min(k, len(ids))] }
