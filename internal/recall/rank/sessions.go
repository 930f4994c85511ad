package rank

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Weights on the words of a session. A remark, in which the user says how things should be, has none.
const (
	errand  = 0.6 // any other prompt
	interim = 0.5 // a reply before the last
	closing = 0.9 // the last
	spelled = 0.2 // what a remark gains of its reply's score

	alikeTask  = 0.5 // on the meaning of anything but a rule: to a model, one task is much like another
	mostFavour = 2   // to a rule
)

const (
	weighedSaid = 40 // candidates among the remarks, and as many among the rest
	mostRemarks = 24 // that are returned
	mostOthers  = 10

	followedUp  = 3    // of the best matches, whose matter is looked for in later exchanges
	matterTerms = 60   // that it is looked for by
	sameMatter  = 0.17 // of what a text scores for its own words
	maxLifts    = 3    // for each of them
)

// laterSignal names the signal of a match that was put before an earlier one on the same matter.
const laterSignal = "later"

// Said is [Best] for the index of digests. What was said later on a matter comes first.
func Said(tx *cache.Tx, q Query, keep func(cache.Match) bool) ([]cache.Match, error) {
	ev, err := gather(tx, q)
	if err != nil {
		return nil, err
	}
	scope := cache.Scope{Now: q.Now}
	var matches []cache.Match
	for _, remarks := range []bool{true, false} { // the others are many, and would crowd them out
		var some []cache.Match
		if err == nil {
			some, err = tx.Matches.First(ev.ofKind(remarks), scope, weighedSaid, keep)
		}
		matches = append(matches, some...)
	}
	if err == nil {
		matches, err = ev.near.join(tx, q, scope, matches)
	}
	if err != nil {
		return nil, err
	}
	for i := range matches {
		m, share := &matches[i], alikeTask
		if m.Likeness = ev.near.likeness[m.Doc]; IsRule(*m) {
			share = 1
		}
		add(m, "words", found(ev.words, m.Doc, (*search.List).Score))
		add(m, "meaning", share*meant*ev.rarest*ev.near.lead(m.Doc))
	}
	if matches, err = throughReplies(tx, matches); err != nil {
		return nil, err
	}
	matches = slices.DeleteFunc(matches, func(m cache.Match) bool { return m.Score == 0 || !keep(m) })
	for i := range matches {
		weighPart(&matches[i])
	}
	recency(matches)
	favourRules(matches)
	sort(matches)
	if matches, err = laterFirst(tx, scope, matches, keep); err != nil {
		return nil, err
	}
	shown := make(map[bool]int)
	matches = slices.DeleteFunc(matches, func(m cache.Match) bool {
		remark := cache.IsRemark(m.Event)
		shown[remark]++
		return remark && shown[remark] > mostRemarks || !remark && shown[remark] > mostOthers
	})
	matches = matches[:min(len(matches), q.Limit)]
	for i := range slices.Backward(matches) {
		matches[i].Score = math.Round(1e4*matches[i].Score/matches[0].Score) / 1e4
	}
	return matches, nil
}

// ofKind yields the documents that have the question's words, best first: the remarks, or all the others.
func (ev *evidence) ofKind(remarks bool) iter.Seq[int32] {
	tally := ev.tally()
	for _, l := range ev.words {
		for _, p := range l.Postings {
			if p.InEpisode() == remarks {
				*tally.Of(p.Doc) = 0
			}
		}
	}
	return tally.Best()
}

// throughReplies gives each remark a share of its reply's score, since a reply spells out what was meant.
func throughReplies(tx *cache.Tx, matches []cache.Match) ([]cache.Match, error) {
	for _, reply := range slices.Clone(matches) {
		name, isReply := strings.CutSuffix(reply.Name, "r")
		if !isReply || !search.Directs(reply.Section.Keywords[0]) {
			continue
		}
		at := slices.IndexFunc(matches, func(m cache.Match) bool { return m.Name == name+"p" })
		if at < 0 {
			remark, err := tx.Followed().Named(name + "p")
			if err != nil {
				return nil, err
			}
			at, matches = len(matches), append(matches, remark...)
		}
		if at < len(matches) {
			add(&matches[at], "reply", spelled*reply.Score)
		}
	}
	return matches, nil
}

// IsRule reports whether m is a remark that goes beyond the task of its session.
func IsRule(m cache.Match) bool { return m.Actor == naming.User && search.Generalises(m.Content) }

// favourRules moves each rule towards the best match, since a task has less in common with a rule
// for it than with an earlier task. None goes beyond the best, which would make the rest seem worse.
func favourRules(matches []cache.Match) {
	best := 0.0
	for _, m := range matches {
		best = max(best, m.Score)
	}
	for i, m := range matches {
		if IsRule(m) {
			matches[i].Weigh("rule", min(mostFavour, math.Sqrt(best/m.Score)))
		}
	}
}

func closes(m cache.Match) bool { return m.Section.Status == naming.Closing }

// weighPart weighs the part that m had in its session.
func weighPart(m *cache.Match) {
	m.Trust = m.Event.Trust // the index has one for all
	m.Weigh("trust", math.Pow(perTier, float64(max(m.Trust-event.T2, 0))))
	switch {
	case cache.IsRemark(m.Event):
	case m.Actor == naming.User:
		m.Weigh("errand", errand)
	case closes(*m):
		m.Weigh("reply", closing)
	default:
		m.Weigh("reply", interim)
	}
}

// laterFirst puts before each of the best matches the end of its session and of later ones, where
// those are on the same matter. An amendment has the words of what it amends more than the question's.
func laterFirst(tx *cache.Tx, scope cache.Scope, matches []cache.Match, keep func(cache.Match) bool) ([]cache.Match, error) {
	queue := slices.Clone(matches[:min(len(matches), followedUp)])
	for i := 0; i < len(queue); i++ {
		earlier := queue[i]
		terms := search.Terms(earlier.Content + "\n" + strings.Join(earlier.Section.Keywords, "\n"))
		near, err := tx.Matches.Search(terms[:min(len(terms), matterTerms)], scope, mostRemarks)
		if err != nil {
			return nil, err
		}
		if len(near) == 0 {
			continue
		}
		least := sameMatter * near[0].Score
		near = slices.DeleteFunc(near, func(m cache.Match) bool {
			return m.Score < least || !amends(m, earlier) || !keep(m)
		})
		near = near[:min(len(near), maxLifts)]
		slices.SortFunc(near, newer)
		for _, later := range near {
			named := func(name string) int {
				return slices.IndexFunc(matches, func(m cache.Match) bool { return m.Name == name })
			}
			at, to := named(later.Name), named(earlier.Name)
			if at >= 0 && at < to {
				continue
			} else if at >= 0 {
				matches = slices.Delete(matches, at, at+1)
			}
			later.Score, later.Trust = matches[to].Score, later.Event.Trust
			later.Signals = append(slices.Clone(matches[to].Signals), cache.Signal{Name: laterSignal, Factor: 1})
			matches = slices.Insert(matches, to, later)
			if later.SessionID == earlier.SessionID && !slices.ContainsFunc(queue, func(m cache.Match) bool { return m.Name == later.Name }) {
				queue = append(queue, later) // it has the rule that a later session would amend
			}
		}
	}
	return matches, nil
}

// amends reports whether m, which is on the matter of earlier, could have settled it otherwise.
func amends(m, earlier cache.Match) bool {
	switch {
	case m.Event.Trust == event.T3:
		return false
	case m.SessionID == earlier.SessionID:
		return closes(m) && m.Seq > earlier.Seq
	}
	return m.From.After(earlier.From) && (closes(m) || cache.IsRemark(m.Event))
}

// Lifted reports whether m is there on the strength of the match after it.
func Lifted(m cache.Match) bool {
	return len(m.Signals) > 0 && m.Signals[len(m.Signals)-1].Name == laterSignal
}
