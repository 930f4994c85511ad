// Package rank answers a question with the beliefs that suit it best. The index
// finds candidates, and named signals weigh them: docs/recall.md lists them all.
package rank

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// candidates is how many matches beyond the limit are weighed.
const candidates = 70

// Weights on a match's score.
const (
	untimely  = 0.7  // its end has passed, or its start has not come
	proposed  = 0.7  // a decision that has not been accepted
	setAside  = 0.3  // a page that is archived or deprecated, or an option that lost
	leading   = 1.3  // the section that says what its document is about
	byHeading = 0.7  // a section found by its title or headings alone
	repeated  = 0.7  // for each better section of the same document
	perTier   = 0.93 // for each tier of trust below the first
	oldest    = 0.97 // the oldest candidate, beside the newest
)

// credited is how far outcomes move a score. A fact with none stays where it is.
const credited = 0.5

// maxArchived is how many archived matches are read past in search of live ones.
const maxArchived = 1000

// A Query is a question, and the time that it is about.
type Query struct {
	Question  *Question
	AsOf, Now time.Time // beliefs that held at AsOf match or, if that is zero, those current at Now
	Limit     int
	Past      bool           // so do superseded and ended ones, but never retracted or purged
	Near      Near           // the documents of like meaning
	Others    []*cache.Index // of the stores whose matches will be ranked together with these
	Followed  bool           // the index is of a repository's documents and commits

	only map[int32]bool // if not nil, the documents that may match
}

// Best returns at most q.Limit matches, best first, with scores relative to the best.
func Best(tx *cache.Tx, q Query) ([]cache.Match, error) {
	ev, err := gather(tx, q)
	if err != nil {
		return nil, err
	}
	scope := cache.Scope{AsOf: q.AsOf, Now: q.Now, Past: q.Past}
	docs, err := q.Question.code.ahead(tx, ev.tally().Best())
	if err != nil {
		return nil, err
	}
	matches, err := shortlist(tx, q.within(docs), scope, min(q.Limit, math.MaxInt32-candidates)+candidates)
	if err != nil {
		return nil, err
	}
	if matches, err = ev.near.join(tx, q, scope, matches); err != nil {
		return nil, err
	}
	matches, t, err := follow(tx, matches, scope, ev.near)
	if err != nil {
		return nil, err
	}
	relevance(ev, t, matches)
	matches = slices.DeleteFunc(matches, func(m cache.Match) bool { return m.Score == 0 })
	for i := range matches {
		q.Question.code.weigh(&matches[i])
		weighState(&matches[i], q.Question.Keywords, cmp.Or(q.AsOf, q.Now))
	}
	recency(matches)
	sort(matches)
	lowerRepeats(matches, q.Followed)
	matches = slices.DeleteFunc(matches, func(m cache.Match) bool { return q.only != nil && !q.only[m.Doc] })
	matches = matches[:min(len(matches), q.Limit)]
	lowerArchive(matches)
	for i := range slices.Backward(matches) {
		matches[i].Score = math.Round(1e4*matches[i].Score/matches[0].Score) / 1e4
	}
	return matches, nil
}

// shortlist returns the matches that are worth weighing. The archive gets places
// of its own, so that it crowds out nothing live.
func shortlist(tx *cache.Tx, docs iter.Seq[int32], scope cache.Scope, size int) ([]cache.Match, error) {
	var archived []cache.Match
	live, err := tx.Matches.First(docs, scope, size, func(m cache.Match) bool {
		if !Archived(m) || len(archived) == maxArchived {
			return true
		}
		archived = append(archived, m)
		return false
	})
	return append(live, archived[:min(len(archived), size)]...), err
}

// lowerRepeats keeps one document from filling the list, though every section shares its
// title; or one commit message, though it was picked onto many branches.
func lowerRepeats(matches []cache.Match, followed bool) {
	shown := make(map[string]int)
	for i, m := range matches {
		key := m.Content
		if m.Is(event.ShapeSection) {
			key = m.Page
		} else if !followed {
			continue
		}
		matches[i].Weigh("repeated", math.Pow(repeated, float64(shown[key])))
		shown[key]++
	}
	sort(matches)
}

// recency gives near-ties to the newer. It goes by order and not by age, so that
// the same store always gives the same answer.
func recency(matches []cache.Match) {
	slices.SortStableFunc(matches, newer)
	for i := range matches {
		matches[i].Weigh("recency", math.Pow(oldest, float64(i)/float64(max(len(matches)-1, 1))))
	}
}

// lowerArchive lowers the scores of the archive, which comes last, to those before it.
func lowerArchive(matches []cache.Match) {
	if i := slices.IndexFunc(matches, Archived); i > 0 {
		factor := min(1, matches[i-1].Score/matches[i].Score)
		for ; i < len(matches); i++ {
			matches[i].Weigh("archived", factor)
		}
	}
}

// weighState weighs what m is: its dates, trust, credit and status.
func weighState(m *cache.Match, terms []string, now time.Time) {
	if Expired(*m, now) && m.Status == compiler.Current || Upcoming(*m, now) {
		m.Weigh("untimely", untimely)
	}
	m.Weigh("trust", math.Pow(perTier, float64(max(m.Trust-event.T1, 0))))
	m.Weigh("reliability", creditWeight(m.Credit))
	if Proposed(*m) {
		m.Weigh("draft", proposed)
	}
	if Archived(*m) || m.Authored != nil && m.Authored.Status == okf.Deprecated {
		m.Weigh("shelved", setAside)
	}
	if m.Rejected() {
		m.Weigh("rejected", setAside)
	}
	if m.Section != nil && m.Section.Summary != "" {
		m.Weigh("lead", leading)
	} else if m.Is(event.ShapeSection) && terms != nil && search.Matches(m.Content, terms) == 0 {
		m.Weigh("heading-only", byHeading)
	}
}

func creditWeight(c compiler.Credit) float64 { return 1 + credited*(c.Reliability()-0.5) }

// Recredit gives a match that has been weighed the credit that it has in all the layers.
func Recredit(m *cache.Match, c compiler.Credit) {
	m.Weigh("your-outcomes", creditWeight(c)/creditWeight(m.Credit))
	m.Credit = c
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

// sort puts the archive last, and the newer of two equally good matches first.
func sort(matches []cache.Match) {
	slices.SortStableFunc(matches, func(a, b cache.Match) int {
		switch {
		case Archived(a) == Archived(b):
			return cmp.Or(cmp.Compare(b.Score, a.Score), newer(a, b))
		case Archived(a):
			return 1
		}
		return -1
	})
}

func newer(a, b cache.Match) int {
	return cmp.Or(b.From.Compare(a.From), event.Compare(b.Event, a.Event))
}
