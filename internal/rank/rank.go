// Package rank answers a question with the beliefs that suit it best. The index
// finds candidates by their words; what kind of belief each is does the rest.
package rank

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/naming"
	"github.com/engram9/engram9/internal/search"
	"github.com/engram9/engram9/okf"
)

// candidates is how many matches beyond the limit are weighed.
const candidates = 50

// Weights on a match's BM25 score.
const (
	untimely = 0.7 // its end has passed, or its start has not come
	proposed = 0.7 // a decision that has not been accepted
	shelved  = 0.3 // an authored page that is archived or deprecated
	leading  = 1.3 // the section that says what its document is about
	incident = 0.7 // a section found by its title or headings alone
	repeated = 0.7 // for each better section of the same document
)

// A Query is a question, and the time that it is about.
type Query struct {
	Question  string
	AsOf, Now time.Time // beliefs that held at AsOf match or, if that is zero, those current at Now
	Limit     int
	Past      bool // so do superseded and ended ones, but never retracted or purged
}

// Best returns at most q.Limit matches, best first, with scores relative to the best.
func Best(tx *cache.Tx, q Query) ([]cache.Match, error) {
	terms := search.Terms(q.Question)
	matches, err := tx.Search(terms, cache.Scope{AsOf: q.AsOf, Now: q.Now, Past: q.Past}, min(q.Limit, math.MaxInt32)+candidates)
	for i := range matches {
		standing(&matches[i], terms, cmp.Or(q.AsOf, q.Now))
	}
	sort(matches)
	// Every section shares its document's title, so one document could fill the list.
	shown := make(map[string]int)
	for i, m := range matches {
		if m.Section != nil {
			matches[i].Weigh("repeated", math.Pow(repeated, float64(shown[m.Page])))
			shown[m.Page]++
		}
	}
	sort(matches)
	if err == nil {
		matches, err = updatesFirst(tx, q, matches)
	}
	matches = matches[:min(len(matches), q.Limit)]
	for i := range slices.Backward(matches) {
		matches[i].Score = math.Round(1e4*matches[i].Score/matches[0].Score) / 1e4
	}
	return matches, err
}

// standing weighs what m is, whatever the question.
func standing(m *cache.Match, terms []string, now time.Time) {
	if Expired(*m, now) || Upcoming(*m, now) {
		m.Weigh("untimely", untimely)
	}
	if Proposed(*m) {
		m.Weigh("draft", proposed)
	}
	if Archived(*m) || m.Authored != nil && m.Authored.Status == okf.Deprecated {
		m.Weigh("shelved", shelved)
	}
	if m.Section != nil && m.Section.Summary != "" {
		m.Weigh("lead", leading)
	} else if m.Section != nil && search.Matches(m.Content, terms) == 0 {
		m.Weigh("heading-only", incident)
	}
}

// Expired reports whether m was due to end by now.
func Expired(m cache.Match, now time.Time) bool { return !m.To.IsZero() && !m.To.After(now) }

// Upcoming reports whether m is dated after now.
func Upcoming(m cache.Match, now time.Time) bool { return m.From.After(now.Add(cache.ClockSkew)) }

// Proposed reports whether m is part of a decision that has not been accepted.
func Proposed(m cache.Match) bool {
	return m.Section != nil && m.Section.Status == string(okf.Draft) || m.Authored != nil && m.Authored.Status == okf.Draft
}

// Archived reports whether m is on a page that has been set aside.
func Archived(m cache.Match) bool { return naming.IsArchived(m.Page) }

// sort puts the newer of two equally good matches first.
func sort(matches []cache.Match) {
	slices.SortStableFunc(matches, func(a, b cache.Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.From.Compare(a.From), event.Compare(b.Event, a.Event))
	})
}
