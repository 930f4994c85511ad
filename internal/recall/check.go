package recall

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/okf"
)

// A candidate is something that a read has found, and that has yet to pass the check.
type candidate struct {
	source *snapshot
	match  cache.Match
	belief *compiler.Belief // if it was looked up, and not searched for

	overrides  []fact.Ref // the facts of wider layers that it replaces for this person
	overridden bool

	inRepo   bool   // it was found in the repository, or stands for what was
	recorded string // of followed text, the name of its copy in a log

	forOlder string // the text of the older fact that it comes on the strength of
	beside   bool   // it does so without replacing that
}

func (s *snapshot) matched(matches ...cache.Match) []candidate {
	all := make([]candidate, len(matches))
	for i, m := range matches {
		all[i] = candidate{source: s, match: m}
	}
	return all
}

func (s *snapshot) lookedUp(beliefs ...*compiler.Belief) []candidate {
	all := make([]candidate, len(beliefs))
	for i, b := range beliefs {
		all[i] = candidate{source: s, match: cache.Match{}.Restate(b), belief: b}
	}
	return all
}

// A served is a candidate that has passed the check, and the item that it has become.
type served struct {
	fact.Item
	candidate
	tied      bool            // to code that it can drift from
	amended   bool            // it was drawn from a session, and a later one is served on its matter
	withdrawn bool            // it is from a session, and what it said has been forgotten or replaced
	altered   bool            // its log file has been edited in the work tree
	outdated  *input.Outdated // the file that it was ingested from no longer says it
}

// A purpose is what the check needs to know of a read.
type purpose struct {
	now      time.Time // that counts as the present
	knownAt  time.Time // if set, what was recorded later does not count
	ranked   bool      // the candidates are in order of score
	advice   bool      // the reader will go by the items, and is not looking into the record
	unasked  bool      // they are put before an agent, who did not search for them
	past     bool      // the read is about an earlier time, when files said other things
	timeline bool      // the candidates were chosen by their dates
	limit    int       // the most items to serve; all if zero
	keywords []string  // choose the part of a long page to show
}

// check decides which candidates are served, and what each says of itself. It keeps
// their order. Whatever any surface shows of a fact has come through here.
func check(candidates []candidate, p purpose) (items []served, err error) {
	if p.advice {
		if candidates, err = withRecorded(candidates); err != nil {
			return nil, err
		}
	}
	if candidates, err = acrossLayers(candidates, p); err != nil {
		return nil, err
	}
	waiting, err := waitingAmong(candidates, p.advice)
	if err != nil {
		return nil, err
	}
	if p.advice {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return waiting[c.match.Name] })
	}
	seen, said, guesses := make(map[string]bool), make(servedTexts), guessesOn(candidates, p)
	for len(candidates) > 0 && (p.limit == 0 || len(items) < p.limit) {
		c := candidates[0]
		if candidates = candidates[1:]; seen[c.match.Name] || said.has(c) {
			continue
		}
		seen[c.match.Name] = true
		it := served{Item: c.item(p), candidate: c}
		it.flag(fact.AwaitingReview, waiting[c.match.Name])
		if err := it.examine(p); err != nil {
			return nil, err
		} else if !it.withheld(p) {
			before, after, displaced := guesses.apply(&it)
			if before = slices.DeleteFunc(before, func(b candidate) bool { return seen[b.match.Name] }); displaced {
				candidates = append(before, candidates...)
			} else if len(before) > 0 { // it comes again after those
				seen[c.match.Name], c.beside = false, true
				candidates = slices.Concat(before, []candidate{c}, after, candidates)
			} else {
				items, candidates = append(items, it), append(after, candidates...)
				said.add(c)
			}
		} else if earlier, err := it.instead(); err != nil {
			return nil, err
		} else if len(earlier) > 0 {
			candidates = append(earlier, candidates...)
		}
	}
	if p.ranked && len(items) > 0 && items[0].match.Score > 0 && items[0].match.Score < 1 { // the best was withheld
		for i := range slices.Backward(items) {
			items[i].match.Score = min(1, rounded(items[i].match.Score/items[0].match.Score))
		}
	}
	return items, guesses.failure()
}

// pageLines is how much of an authored page an item holds.
const pageLines = 40

func (c candidate) item(p purpose) fact.Item {
	m := c.match
	it := fact.Item{
		Ref: fact.Ref{ID: m.Name, Text: m.Content, Subject: m.Subject, Key: m.Key}, From: c.source.name,
		Status: m.Status, ValidFrom: m.From, ValidTo: optional(m.To), Actor: m.Actor, Source: m.Source, Trust: m.Trust,
		Credit: fact.Credit{Reliability: m.Credit.Reliability(), Uses: m.Credit.Uses, Wins: m.Credit.Wins}, Flags: flags(m, p.now),
	}
	if it.Overrides = c.overrides; c.overrides != nil {
		it.Flags = append(it.Flags, fact.Overrides)
	} else if c.overridden {
		it.Flags = append(it.Flags, fact.Overridden)
	}
	if m.Is(event.ShapeSection) {
		it.Heading = strings.Join(append([]string{m.Section.Title}, m.Section.Headings...), " › ")
	}
	switch {
	case c.belief != nil:
		it.Ref = fact.RefOf(c.belief)
	case m.Authored != nil:
		it.Page, it.Heading, it.Text, it.Source = m.Page, m.Authored.Title, search.Excerpt(m.Authored.Body, p.keywords, pageLines), ""
	case !m.IsNote() && !m.Ephemeral():
		_, it.Page = naming.Home(m.Event)
	}
	return it
}

func flags(m cache.Match, now time.Time) []string {
	all := []string{}
	flag := func(name string, set bool) {
		if set {
			all = append(all, name)
		}
	}
	flag("conflict", m.Conflict)
	flag("stale", rank.Expired(m, now) && m.Status == compiler.Current)
	flag(fact.Upcoming, rank.Upcoming(m, now))
	flag("draft", rank.Proposed(m))
	flag("rejected", m.Rejected())
	flag("loose", rank.Loose(m))
	flag("pending", m.Pending)
	flag("archived", rank.Archived(m))
	flag("deprecated", m.Authored != nil && m.Authored.Status == okf.Deprecated)
	flag(string(m.Status), m.Status != compiler.Current)
	return all
}

// waitingAmong returns the names of the agents' facts that wait for a person. If they
// are to be withheld, a person's fact whose only conflict is with those is in none.
func waitingAmong(candidates []candidate, withhold bool) (map[string]bool, error) {
	bySource := make(map[*cache.Tx]map[string]*cache.Match)
	for i, c := range candidates {
		all := c.source.peers[0].together
		if bySource[all] == nil {
			bySource[all] = make(map[string]*cache.Match, len(candidates))
		}
		bySource[all][c.match.Name] = &candidates[i].match
	}
	withheld := make(map[string]bool)
	for all, among := range bySource {
		waiting, err := plan.Objections(all, func(e *event.Event) bool {
			return len(e.Sources) > 0 && (among[e.Sources[0]] != nil || among[e.Targets[0]] != nil)
		})
		if err != nil {
			return nil, err
		}
		for _, o := range waiting {
			withheld[o.Instead.Name] = true
		}
		for _, o := range waiting {
			if m := among[o.To.Name]; m != nil && withhold {
				m.Conflict = slices.ContainsFunc(o.To.Conflict, func(b *compiler.Belief) bool { return b.Name != o.To.Name && !withheld[b.Name] })
			}
		}
	}
	return withheld, nil
}

func optional(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
