package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

// NearTop is how many of the best matches are checked for updates.
const NearTop = 3

const (
	compared   = 60    // how many of the best may be one
	topicWords = 4     // of the best match, to search for its updates by
	fetched    = 20    // how many that search may find
	maxLifts   = 8     // bounds a chain of updates
	justAbove  = 1.001 // an update passes what it updates, and nothing else
)

// Update names the signal of a match that was lifted above one that it seems to update.
const Update = "update"

// updatesFirst puts a statement ahead of an older one that it seems to update,
// however few of the question's words it has. Matches come and go sorted.
func updatesFirst(tx *cache.Tx, q Query, matches []cache.Match) ([]cache.Match, error) {
	if q.Past || len(matches) == 0 || matches[0].Score < q.Bar {
		return matches, nil
	}
	u := updater{Query: q, read: make(map[string]alike.Statement)}
	others, err := u.onTopic(tx, matches[0])
	for i, lifts := 0, 0; i < min(NearTop, len(matches)) && lifts < maxLifts; i++ {
		older := matches[i]
		update, ok := u.updateOf(older, slices.Concat(matches[:min(len(matches), compared)], others))
		at := slices.IndexFunc(matches, func(m cache.Match) bool { return m.Name == update.Name })
		switch {
		case !ok || at >= 0 && at < i:
			continue
		case at >= 0:
			update = matches[at]
			matches = slices.Delete(matches, at, at+1)
		default:
			// It is here on the strength of what it updates.
			update.Score, update.Signals = older.Score, slices.Clone(older.Signals)
		}
		score := older.Score * justAbove
		if i > 0 {
			score = min(score, matches[i-1].Score)
		}
		update.Weigh(Update, score/update.Score)
		matches = slices.Insert(matches, i, update)
		lifts++
		i-- // it may have an update of its own
	}
	if len(matches) >= NearTop {
		q.Question.nearTop[tx.Index] = matches[NearTop-1].Score
	}
	return matches, err
}

type updater struct {
	Query
	read map[string]alike.Statement // by name
}

func (u updater) statement(m cache.Match) alike.Statement {
	s, ok := u.read[m.Name]
	if !ok {
		s = alike.Of(m.Event)
		u.read[m.Name] = s
	}
	return s
}

// onTopic searches by the words of the best match, which an update is likelier
// to repeat than those of the question.
func (u updater) onTopic(tx *cache.Tx, best cache.Match) ([]cache.Match, error) {
	if !stated(best) || best.Is(event.ShapeTurn) {
		return nil, nil
	}
	topic := search.Terms(strings.Join(u.statement(best).Topic(topicWords), " "))
	return tx.Matches.Search(topic, cache.Scope{AsOf: u.AsOf, Now: u.Now}, fetched)
}

// updateOf returns the candidate that is nearest in topic among those that seem to update older.
func (u updater) updateOf(older cache.Match, candidates []cache.Match) (update cache.Match, ok bool) {
	if !stated(older) {
		return update, false
	}
	now, old, best := cmp.Or(u.AsOf, u.Now), u.statement(older), 0.0
	for _, m := range candidates {
		inForce := (m.Status == compiler.Current || !u.AsOf.IsZero()) && !Upcoming(m, now) && !Expired(m, now) && !Archived(m)
		if !stated(m) || !inForce || m.Trust > older.Trust || alike.Order(m.Event, older.Event) <= 0 {
			continue
		}
		s := u.statement(m)
		verdict := s.Answers(u.Question.Claim(), old)
		if verdict == alike.Unrelated {
			continue
		}
		near := s.Affinity(old)
		if fit := near + float64(verdict); fit > best && !u.updatesAnother(m, near, candidates) {
			update, best = m, fit
		}
	}
	return update, best > 0
}

// updatesAnother reports whether m seems to update a candidate that is nearer to it in topic than near.
func (u updater) updatesAnother(m cache.Match, near float64, candidates []cache.Match) bool {
	s := u.statement(m)
	return slices.ContainsFunc(candidates, func(c cache.Match) bool {
		return stated(c) && alike.Order(c.Event, m.Event) < 0 && s.Affinity(u.statement(c)) > near+0.5 && s.Updates(u.statement(c)) > alike.Unrelated
	})
}

func stated(m cache.Match) bool { return m.Authored == nil && alike.Comparable(m.Event) }
