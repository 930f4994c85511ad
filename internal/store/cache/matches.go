package cache

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/authored"
)

// Matches turns the index's documents into the beliefs and pages that they stand for.
type Matches struct {
	*db
	index *Index
	notes *Notes
	pages *Pages
	wiki  *Wiki
	known time.Time // see [Tx.KnownAt]

	layers []*Matches // see [Tx.Among]
}

func (ms Matches) knownAt(t time.Time) *Matches {
	ms.known, ms.layers = t, slices.Clone(ms.layers)
	for i, l := range ms.layers {
		ms.layers[i] = l.knownAt(t)
	}
	return &ms
}

// A Match is a belief, or an authored page, as the cache has it. A search gives it a score.
type Match struct {
	compiler.Statement
	Status   compiler.Status
	Trust    event.Trust
	From, To time.Time
	Conflict bool
	Sources  []string       // its own names, or those of the notes that it came from
	Pending  bool           // a note that is yet to be extracted
	Authored *authored.Page // for prose, whether in the log or only on disk
	Score    float64        // higher is better
	Signals  []Signal       // what made the score, in the order applied
	Doc      int32          // its number in the index
	Credit   compiler.Credit
	Likeness float64 // in meaning to the question, if it is among the nearest; see [embedding.Scale]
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

// held returns the condition on a belief, and the time that is its second parameter.
func (s Scope) held() (string, time.Time) {
	// A value stays in force until the date of one that is scheduled to replace it.
	held := `(status = 'current' OR status = 'superseded' AND since <= ?2 AND until > ?2)`
	if !s.AsOf.IsZero() {
		held = `status NOT IN ('retracted', 'extracted', 'purged') AND since <= ?2 AND coalesce(until > ?2, 1)`
	}
	if s.Past {
		held = `status IN ('current', 'superseded', 'ended') AND (since <= ?2 OR ` + held + `)`
	}
	return held, cmp.Or(s.AsOf, s.Now.Add(ClockSkew))
}

// Search returns the best matches for any of terms by BM25 alone.
func (ms *Matches) Search(terms []string, scope Scope, limit int) (all []Match, err error) {
	for i, layer := range ms.layers {
		found, err := layer.Search(terms, scope, limit)
		if all = append(all, found...); err != nil || i == len(ms.layers)-1 {
			return all, err
		}
	}
	lists, err := ms.index.Lookup(search.Parse(strings.Join(terms, " "), scope.Now).Terms)
	if err != nil {
		return nil, err
	}
	tally := search.NewTally(lists)
	tally.Add(lists)
	matches, err := ms.First(tally.Best(), scope, limit, func(Match) bool { return true })
	for i, m := range matches {
		matches[i].Score = float64(*tally.Of(m.Doc))
	}
	return matches, err
}

// First returns those of docs that are in scope and that keep accepts, in the same
// order, until it has limit of them.
func (ms *Matches) First(docs iter.Seq[int32], scope Scope, limit int, keep func(Match) bool) ([]Match, error) {
	next, stop := iter.Pull(docs)
	defer stop()
	var matches []Match
	for size := min(limit, maxBatch); len(matches) < limit; size = min(max(size/2, limit-len(matches)), maxBatch) {
		var batch []int32
		for doc, ok := next(); ok; doc, ok = next() {
			if batch = append(batch, doc); len(batch) == size {
				break
			}
		}
		if len(batch) == 0 {
			break
		}
		found, err := ms.of(batch, scope)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			size *= 4 // most are out of scope, so take longer strides
		}
		for _, m := range found {
			if len(matches) < limit && keep(m) {
				matches = append(matches, m)
			}
		}
	}
	return matches, nil
}

const maxBatch = 1024

// matches returns the beliefs that a query selects, given from its FROM onwards.
func (d *db) matches(from string, params ...any) (matches []Match, err error) {
	var (
		m    Match
		v    beliefRow
		line []byte
	)
	err = d.each(`SELECT n, name, status, trust, since, until, conflict, sources, uses, wins, line `+from, params, func() (err error) {
		m.From, m.To, m.Sources = time.Unix(v.since, 0).UTC(), instant(v.until), []string{m.Name}
		if m.Event, err = event.Parse(line); err == nil && v.sources != "" {
			err = json.Unmarshal([]byte(v.sources), &m.Sources)
		}
		matches = append(matches, m)
		return classify(err)
	}, &m.Doc, &m.Name, &m.Status, &m.Trust, &v.since, &v.until, &m.Conflict, &v.sources, &m.Credit.Uses, &m.Credit.Wins, &line)
	return matches, err
}

func (ms *Matches) of(docs []int32, scope Scope) ([]Match, error) {
	held, by := scope.held()
	list := jsonList(docs)
	matches, err := ms.matches(`FROM json_each(?1) CROSS JOIN beliefs ON n = value CROSS JOIN events USING (n) WHERE `+ms.orKnown(held), list, by.Unix())
	for i := 0; i < len(matches) && err == nil; i++ {
		switch m := &matches[i]; {
		case m.IsNote():
			m.Pending, err = ms.notes.pending(int64(m.Doc))
		case m.Is(event.ShapeProse):
			m.Authored = new(authored.Shown(m.Page, m.Content))
		}
	}
	if err == nil {
		err = ms.pages.relocate(matches)
	}
	if err == nil && slices.Min(docs) < 0 {
		var pages []Match
		pages, err = ms.wiki.authoredMatches(list, by)
		matches = append(matches, pages...)
	}
	slices.SortFunc(matches, func(a, b Match) int { return slices.Index(docs, a.Doc) - slices.Index(docs, b.Doc) })
	return matches, err
}

// Beside returns up to reach beliefs in scope that were recorded on doc's subject
// just before it, and as many just after, nearest first.
func (ms *Matches) Beside(doc int32, scope Scope, reach int) (before, after []int32, err error) {
	held, by := scope.held()
	side := func(than, order string) ([]int32, error) {
		return column[int32](ms.db, `SELECT n FROM events CROSS JOIN beliefs USING (n)
			WHERE topic = (SELECT topic FROM events WHERE n = ?1) AND (at, seq) `+than+` (SELECT at, seq FROM events WHERE n = ?1) AND `+ms.orKnown(held)+`
			ORDER BY at `+order+`, seq `+order+` LIMIT `+strconv.Itoa(reach), doc, by.Unix())
	}
	if before, err = side("<", "DESC"); err == nil {
		after, err = side(">", "ASC")
	}
	return before, after, err
}

func instant(unix sql.NullInt64) time.Time {
	if !unix.Valid {
		return time.Time{}
	}
	return time.Unix(unix.Int64, 0).UTC()
}

// orKnown returns a search's condition on beliefs: held or, under [Tx.KnownAt], also all else
// that had been recorded by then.
func (ms *Matches) orKnown(held string) string {
	if ms.known.IsZero() {
		return held
	}
	return fmt.Sprintf(`(%s OR status != 'purged') AND (SELECT at FROM events WHERE events.n = beliefs.n) <= %d`, held, ms.known.Unix())
}

// Restate returns m, which may be zero, with what a fold says of its belief.
func (m Match) Restate(b *compiler.Belief) Match {
	m.Statement, m.Status, m.Trust, m.From, m.To, m.Conflict = b.Statement, b.Status, b.Best, b.From, b.To, b.Conflict != nil
	m.Sources, m.Credit = sourcesOf(b), b.Credit
	return m
}

// sourcesOf returns b's own names, or those of the notes that it came from.
func sourcesOf(b *compiler.Belief) (sources []string) {
	for _, s := range b.Statements {
		if sources = append(sources, s.Sources...); len(s.Sources) == 0 {
			sources = append(sources, s.Name)
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}
