package cache

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/authored"
)

// A Match is a belief that a search found.
type Match struct {
	compiler.Statement
	Status   compiler.Status
	Trust    event.Trust
	From, To time.Time
	Conflict bool
	Sources  []string       // its own names, or those of the notes that it came from
	Pending  bool           // a note that is yet to be extracted
	Authored *authored.Page // for prose, whether in the log or only on disk
	Score    float64        // BM25; higher is better
	Signals  []Signal       // what made the score, in the order applied
	n        int64
}

// A Signal is one reason for a match's score, which is the product of them all.
type Signal struct {
	Name   string
	Factor float64
}

// Weigh multiplies m's score by factor and, unless that changes nothing, records why.
func (m *Match) Weigh(name string, factor float64) {
	if factor != 1 {
		m.Score *= factor
		m.Signals = append(m.Signals, Signal{name, factor})
	}
}

// A Scope says which beliefs a search may find.
type Scope struct {
	AsOf, Now time.Time // those that held at AsOf or, if that is zero, are current at Now
	Past      bool      // and those that were superseded or had ended by then
}

// ClockSkew is how far ahead a date must be to mean the future, rather than a
// teammate's clock or time zone.
const ClockSkew = 24 * time.Hour

// bm25 scores a match: by its subject, its key or headings, and its text.
const bm25 = `-bm25(search, 2.0, 1.5, 1.0)`

// Search returns the best matches for any of terms, among the beliefs that are
// current at now or, if asOf is not zero, that held then, and among
// authored pages. Terms hold no punctuation.
func (tx *Tx) Search(terms []string, scope Scope, limit int) ([]Match, error) {
	asOf, now := scope.AsOf, scope.Now
	if len(terms) == 0 {
		return nil, nil
	}
	// A value stays in force until the date of one that is scheduled to replace it.
	held := `(status = 'current' OR status = 'superseded' AND since <= ?3 AND until > ?3)`
	query, by := `"`+strings.Join(terms, `" OR "`)+`"`, cmp.Or(asOf, now.Add(ClockSkew))
	if !asOf.IsZero() {
		held = `status NOT IN ('retracted', 'extracted') AND since <= ?3 AND coalesce(until > ?3, 1)`
	}
	if scope.Past {
		held = `status IN ('current', 'superseded', 'ended') AND (since <= ?3 OR ` + held + `)`
	}
	var (
		matches []Match
		m       Match
		v       verdict
		line    []byte
	)
	err := tx.each(`SELECT n, name, status, trust, since, until, conflict, sources, score, line FROM (
			SELECT beliefs.*, `+bm25+` AS score FROM search CROSS JOIN beliefs ON n = search.rowid
			WHERE search MATCH ?1 AND `+tx.orKnown(held)+` ORDER BY score DESC, since DESC, name LIMIT ?2
		) CROSS JOIN events USING (n)`, args{query, limit, by.Unix()}, func() (err error) {
		m.From, m.To, m.Sources = time.Unix(v.since, 0).UTC(), instant(v.until), []string{m.Name}
		if m.Event, err = event.Parse(line); err == nil && v.sources != "" {
			err = json.Unmarshal([]byte(v.sources), &m.Sources)
		}
		matches = append(matches, m)
		return classify(err)
	}, &m.n, &m.Name, &m.Status, &m.Trust, &v.since, &v.until, &m.Conflict, &v.sources, &m.Score, &line)
	for i := 0; i < len(matches) && err == nil; i++ {
		switch m := &matches[i]; {
		case m.IsNote():
			m.Pending, err = tx.pending(m.n)
		case m.Kind == event.Prose:
			m.Authored = new(authored.Parse(m.Page, m.Content))
		}
	}
	if err = cmp.Or(err, tx.relocate(matches)); err != nil {
		return nil, err
	}
	pages, err := tx.searchAuthored(query, by, limit)
	// Until it is next woven, a page whose text has entered the log is on disk too.
	return append(matches, slices.DeleteFunc(pages, func(p Match) bool {
		return slices.ContainsFunc(matches, func(m Match) bool { return m.Authored != nil && m.Page == p.Page })
	})...), err
}

func instant(unix sql.NullInt64) time.Time {
	if !unix.Valid {
		return time.Time{}
	}
	return time.Unix(unix.Int64, 0).UTC()
}
