package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/recall/timeline"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/memory/fact"
)

// A Query is memory.Query, which documents its fields.
type Query struct {
	Question, Path  string
	Limit           int
	AsOf, KnownAt   time.Time
	Explain, Answer bool
}

const defaultLimit = 8

// Recalled holds the answers to a query.
type Recalled struct {
	Hits   []fact.Hit
	Time   *fact.Reading
	Answer *fact.Answer
}

// A request is a query that has been read.
type request struct {
	Query
	question *rank.Question
	ends     []*rank.Question // its first and last lines, if it is long
	now      time.Time
	meaning  *meaning // of the question; nil to go by words alone
	session  string   // that asks, if it is known
	unasked  bool     // it is made for a context
}

func parse(q Query) request {
	q.Limit = cmp.Or(q.Limit, defaultLimit)
	now := time.Now()
	r := request{Query: q, question: rank.Parse(q.Question, now), now: now}
	for _, end := range search.Ends(q.Question) {
		r.ends = append(r.ends, rank.Parse(end, now))
	}
	return r
}

// day returns the time that the request is about.
func (q request) day() time.Time { return cmp.Or(q.AsOf, q.KnownAt, q.now) }

func (q request) inThePast() bool { return !q.AsOf.IsZero() || !q.KnownAt.IsZero() }

// A ranking is what a search served, best first.
type ranking struct {
	items []served
	time  *fact.Reading // set if the timeline answered
}

// Recall returns the facts that best answer a question.
func (r Reader) Recall(ctx context.Context, query Query) (Recalled, error) {
	q := parse(query)
	found, err := r.rank(ctx, q)
	for _, it := range found.items {
		r.noteServed(ctx, "", it.ID)
	}
	switch {
	case err != nil || !q.Answer:
		return found.result(q), err
	case r.Model != nil && strings.TrimSpace(q.Question) != "":
		return r.askModel(ctx, q, found)
	}
	return found.quoted(q), nil
}

// rank is search, by meaning too if there is an embedder.
func (r Reader) rank(ctx context.Context, q request) (ranking, error) {
	return readFor(ctx, r, q, func(sources []snapshot, q request) (ranking, error) { return q.search(ctx, sources) })
}

// search ranks what all the sources have and checks it. It looks further to make up
// for what the check withholds.
func (q request) search(ctx context.Context, sources []snapshot) (found ranking, err error) {
	for limit := q.Limit; ; limit *= 2 {
		lists, weights := make([][]candidate, len(sources)), make([]float64, len(sources))
		found.time = nil
		fromTimeline := -1
		for i := range sources {
			a, err := q.searchOne(ctx, sources, i, limit)
			if err != nil {
				return ranking{}, err
			}
			lists[i], weights[i] = sources[i].matched(a.Matches...), bestScore(a.Matches)
			if sources[i].followed() {
				weights[i] *= followedWeight
			} else if sources[i].digests() {
				weights[i] *= sessionWeight
			}
			if reading := readingOf(a); reading != nil && found.time == nil {
				found.time, fromTimeline = reading, i
			}
		}
		if fromTimeline >= 0 { // its answer was chosen by date, whatever its words are worth
			weights[fromTimeline] = slices.Max(weights) / outranked
		}
		all := merge(lists, weights)
		exhausted := !slices.ContainsFunc(lists, func(l []candidate) bool { return len(l) >= limit })
		found.items, err = check(all, purpose{
			now: q.day(), knownAt: q.KnownAt, past: q.inThePast(), ranked: found.time == nil, timeline: found.time != nil, advice: true, unasked: q.unasked, limit: q.Limit, keywords: q.question.Keywords,
		})
		if found.items = amendmentsFirst(withoutRepeats(found.items)); err != nil {
			return found, err
		} else if len(found.items) == q.Limit || exhausted || limit >= maxContenders {
			break
		}
	}
	if q.unasked && q.Path == "" {
		found.items, err = q.withEnds(ctx, sources, found.items)
	}
	return found, err
}

// outranked is the most that a plain match scores, beside the answer of another source's timeline.
const outranked = 0.5

// searchOne returns the best matches of the i'th source.
func (q request) searchOne(ctx context.Context, sources []snapshot, i, limit int) (a timeline.Answer, err error) {
	s, ask := sources[i], rank.Query{Question: q.question, AsOf: q.AsOf, Now: q.now, Limit: limit}
	for j, other := range sources {
		if j != i {
			ask.Others = append(ask.Others, other.tx.Index)
		}
	}
	if ask.Near, err = q.meaning.nearIn(sources, i); err != nil {
		return a, err
	}
	if s.digests() {
		a.Matches, err = q.searchSessions(s, ask)
		return a, err
	}
	if s.followed() {
		ask.Followed = true
		a.Matches, err = q.searchFollowed(ctx, s, ask)
		return a, err
	}
	if q.Path == "" {
		return timeline.Ask(s.tx, ask, q.KnownAt)
	}
	docs, err := s.about(ctx, q.Path)
	if err == nil {
		a.Matches, err = rank.Among(s.tx, ask, docs)
	}
	return a, err
}

// bestScore returns the score that the first of matches had before it was made 1.
func bestScore(matches []cache.Match) float64 {
	if len(matches) == 0 {
		return 0
	}
	score := 1.0
	for _, s := range matches[0].Signals {
		score *= s.Factor
	}
	return score
}

// merge ranks lists together, and keeps the order within each. A list's scores count
// in proportion to its weight. Of equals, the earlier list's comes first.
func merge(lists [][]candidate, weights []float64) (all []candidate) {
	if len(lists) == 1 {
		return lists[0]
	}
	lists, heaviest := slices.Clone(lists), slices.Max(weights)
	score := func(i int) float64 { return rounded(lists[i][0].match.Score * weights[i] / heaviest) }
	for {
		best := -1
		for i, l := range lists {
			if len(l) > 0 && (best < 0 || score(i) > score(best)) {
				best = i
			}
		}
		if best < 0 {
			return all
		}
		next := lists[best][0]
		next.match.Score = score(best)
		all, lists[best] = append(all, next), lists[best][1:]
	}
}

func (r ranking) result(q request) Recalled {
	return Recalled{Hits: hits(r.items, q.Explain), Time: r.time}
}

func hits(items []served, explain bool) []fact.Hit {
	all := make([]fact.Hit, len(items))
	for i, it := range items {
		if it.Was == nil {
			it.Was = []fact.Dated{}
		}
		if all[i] = (fact.Hit{Item: it.Item, SourceEvents: it.match.Sources, Score: it.match.Score}); explain {
			all[i].Signals = signalsOf(it.match)
		}
	}
	return all
}

func signalsOf(m cache.Match) []fact.Signal {
	signals := []fact.Signal{}
	for _, s := range m.Signals {
		if factor := math.Round(1e3*s.Factor) / 1e3; factor != 1 || len(signals) == 0 {
			signals = append(signals, fact.Signal{Name: s.Name, Factor: factor})
		}
	}
	return signals
}
