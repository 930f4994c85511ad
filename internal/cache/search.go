package cache

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
)

// A Match is a belief that a search found.
type Match struct {
	compiler.Statement
	Status   compiler.Status
	Trust    event.Trust
	From, To time.Time
	Conflict bool
	Sources  []string // its own names, or those of the notes that it came from
	Score    float64  // BM25; higher is better
}

// ClockSkew is how far ahead a date must be to mean the future, rather than a
// teammate's clock or time zone.
const ClockSkew = 24 * time.Hour

// Search returns the best matches for any of terms, among the beliefs that are
// current at now or, if asOf is not zero, that held then. Terms hold no punctuation.
func (tx *Tx) Search(terms []string, asOf, now time.Time, limit int) ([]Match, error) {
	if len(terms) == 0 {
		return nil, nil
	}
	// A value stays in force until the date of one that is scheduled to replace it.
	held := `(status = 'current' OR status = 'superseded' AND since <= ?3 AND until > ?3)`
	params := args{`"` + strings.Join(terms, `" OR "`) + `"`, limit, now.Add(ClockSkew).Unix()}
	if !asOf.IsZero() {
		held = `status NOT IN ('retracted', 'extracted') AND since <= ?3 AND coalesce(until > ?3, 1)`
		params[2] = asOf.Unix()
	}
	var (
		matches []Match
		m       Match
		v       verdict
		line    []byte
	)
	err := tx.each(`SELECT name, status, trust, since, until, conflict, sources, score, line FROM (
			SELECT beliefs.*, -bm25(search, 2.0, 1.5, 1.0) AS score FROM search CROSS JOIN beliefs ON n = search.rowid
			WHERE search MATCH ?1 AND `+held+` ORDER BY score DESC, since DESC, name LIMIT ?2
		) CROSS JOIN events USING (n)`, params, func() (err error) {
		m.From, m.To, m.Sources = time.Unix(v.since, 0).UTC(), instant(v.until), []string{m.Name}
		if m.Event, err = event.Parse(line); err == nil && v.sources != "" {
			err = json.Unmarshal([]byte(v.sources), &m.Sources)
		}
		matches = append(matches, m)
		return classify(err)
	}, &m.Name, &m.Status, &m.Trust, &v.since, &v.until, &m.Conflict, &v.sources, &m.Score, &line)
	return matches, err
}

func instant(unix sql.NullInt64) time.Time {
	if !unix.Valid {
		return time.Time{}
	}
	return time.Unix(unix.Int64, 0).UTC()
}
