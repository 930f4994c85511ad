package timeline

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/when"
)

const (
	spare   = 50   // matches beyond the limit to look through
	leaders = 6    // the most matches that count as the best
	enough  = 0.3  // the share of a question's words that a chain must have to be what it is about
	nearly  = 0.75 // the share of the best score that makes a match one of them
)

// The cache knows no zones, so it is asked for a wider period, and for more.
const (
	widestZone = 14 * time.Hour
	beyond     = 1000
)

// An Answer is the matches for a question, best first.
type Answer struct {
	Matches []cache.Match
	Reading tense.Reading // of Kind Plain unless the timeline answered
	At      time.Time     // of the change that the question names, if it names one
}

// Ask answers a question from the timeline, if it is about time and its best
// matches have a history, and otherwise by rank alone. Unless knownAt is zero,
// it goes by what had been recorded then.
func Ask(tx *cache.Tx, q rank.Query, knownAt time.Time) (Answer, error) {
	var r tense.Reading
	if q.AsOf.IsZero() {
		r = q.Question.Time()
	}
	a := &asker{tx: tx, query: q, zone: q.Now.Location(), Reading: r, knownAt: knownAt, chains: make(map[string]chain), found: make(map[string]cache.Match)}
	a.query.Limit = min(q.Limit, math.MaxInt32)
	if a.refold = !knownAt.IsZero(); a.refold {
		a.tx, a.query.Now = tx.KnownAt(knownAt), knownAt
	}
	if r.Kind != tense.Plain {
		if answer, ok := a.route(); ok || a.err != nil {
			return answer, a.err
		}
	}
	if !a.refold {
		matches, err := rank.Best(tx, q)
		return Answer{Matches: matches}, err
	}
	held := slices.DeleteFunc(a.search(a.parse(q.Question.Text)), func(m cache.Match) bool { return !a.holds(m) })
	return Answer{Matches: a.scored(nil, held)}, a.err
}

// An asker answers one question. It keeps the first error, and finds nothing after it.
type asker struct {
	tense.Reading
	tx     *cache.Tx
	query  rank.Query
	topic  *rank.Question // the Reading's Topic, parsed once by route
	zone   *time.Location
	refold bool // the cache's verdicts are from later than the question allows

	chains map[string]chain       // by the name of each belief in them
	found  map[string]cache.Match // by name
	err    error

	knownAt time.Time
	pairs   *plan.Pairs // nil until needed
}

// wall makes a time comparable with the question's period, which is by the user's calendar.
func (a *asker) wall(t time.Time) time.Time { return when.Wall(t, a.zone) }

// parse reads words as a question, asked no earlier than the end of the period.
func (a *asker) parse(words string) *rank.Question { return rank.Parse(words, a.horizon()) }

func (a *asker) horizon() time.Time {
	return slices.MaxFunc([]time.Time{a.query.Now, a.To}, time.Time.Compare)
}

// onTopic returns the share of the topic's words that e has.
func (a *asker) onTopic(e *event.Event) float64 { return termsIn(about(e), a.topic.Keywords) }

// search returns the matches for a question, past ones too.
func (a *asker) search(question *rank.Question) []cache.Match {
	if question.Text == "" || a.err != nil {
		return nil
	}
	q := a.query
	q.Question, q.Now, q.Past, q.Limit = question, a.horizon(), true, q.Limit+spare
	var matches []cache.Match
	all, err := rank.Best(a.tx, q)
	a.err = err
	for _, m := range all {
		if a.refold {
			b := a.belief(m.Name)
			if b == nil {
				continue
			}
			m.Pending = m.Pending || m.Status == compiler.Extracted
			m = m.Restate(b)
		}
		if _, seen := a.found[m.Name]; !seen {
			a.found[m.Name] = m
		}
		matches = append(matches, m)
	}
	return matches
}

// chainOf returns the chain that holds a belief, without the retracted and the purged.
func (a *asker) chainOf(name string) chain {
	if _, seen := a.chains[name]; !seen && a.err == nil {
		var cluster []*compiler.Belief
		cluster, a.err = a.tx.Beliefs.Around(name)
		a.chains[name] = nil
		for _, c := range chains(cluster) {
			c = c.where(answerable)
			for _, b := range c {
				a.chains[b.Name] = c
			}
		}
	}
	return a.chains[name]
}

// story is chainOf, with only the most pertinent section of each replaced document.
func (a *asker) story(name string) chain {
	return a.chainOf(name).oneEach(func(b *compiler.Belief) float64 { return a.found[b.Name].Score })
}

func (a *asker) belief(name string) *compiler.Belief {
	for _, b := range a.chainOf(name) {
		if b.Name == name {
			return b
		}
	}
	return nil
}

// holds reports whether a plain question could be answered with m.
func (a *asker) holds(m cache.Match) bool {
	at := cmp.Or(a.query.AsOf, a.query.Now.Add(cache.ClockSkew))
	if m.Status == compiler.Current && a.query.AsOf.IsZero() {
		return true
	}
	return overlaps(m.From, m.To, at, at.Add(time.Second))
}

// best returns the matches that are about as good as the first.
func best(matches []cache.Match) []cache.Match {
	n := 0
	for n < min(len(matches), leaders) && matches[n].Score >= nearly*matches[0].Score {
		n++
	}
	return matches[:n]
}

// scored puts the timeline's beliefs before the rest, with scores that fall from 1.
func (a *asker) scored(first chain, rest []cache.Match) []cache.Match {
	var all []cache.Match
	listed := make(map[string]bool)
	add := func(m cache.Match) {
		if !listed[m.Name] && len(all) < a.query.Limit {
			all, listed[m.Name] = append(all, m), true
		}
	}
	ceiling := 1.0
	for _, b := range first {
		m := a.found[b.Name].Restate(b)
		m.Score = cmp.Or(m.Score, 1)
		m.Weigh("timeline", ceiling/m.Score)
		add(m)
		ceiling *= 0.9
	}
	rest = slices.DeleteFunc(slices.Clone(rest), func(m cache.Match) bool { return listed[m.Name] })
	for _, m := range rest {
		m.Score *= ceiling / cmp.Or(rest[0].Score, 1)
		add(m)
	}
	for i := range all {
		all[i].Score = math.Round(1e4*all[i].Score) / 1e4
	}
	return all
}
