package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A choice picks the items of a context, and their order.
type choice struct {
	Task
	loaded func(served) bool // the agent's host has given it already
	quotes int               // the most sections and commits to give under one heading
}

const (
	leastQuotes    = 4
	tokensPerQuote = 200 // of the budget
	fileCommits    = 3   // the most that are given for a path
	strongMatch    = 0.5 // of the best hit's score; a stated fact this good gets room before that hit
)

func (c candidate) directness() cache.Directness {
	if c.match.Authored != nil {
		return cache.Quoted
	}
	d := cache.DirectnessOf(c.match.Event)
	if d < cache.Stated && len(c.match.Sources) > 1 { // someone may have said it too
		if b, err := c.folded(); err == nil {
			for _, s := range b.Statements {
				d = max(d, cache.DirectnessOf(s.Event))
			}
		}
	}
	return d
}

// standing returns what holds whatever the task: stated facts, the rule files that are for
// the whole repository, and imported facts. It also counts the facts that it did not get to.
func (c choice) standing(sources []snapshot, q request) (groups []briefing.Group, more int, err error) {
	var items []served
	for limit := q.Limit; ; limit *= 4 { // to make up for what the check withholds
		var all []candidate
		if all, more, err = foremost(sources, q, limit); err == nil {
			items, err = check(all, purpose{now: q.now, advice: true, unasked: true})
		}
		items = slices.DeleteFunc(items, c.loaded)
		if err != nil || more == 0 || 2*len(items) >= q.Limit || limit >= maxContenders {
			break
		}
	}
	var known, rules, imported []briefing.Line
	for _, it := range items {
		switch line, d := it.line(), it.directness(); {
		case d == cache.Stated:
			known = append(known, line)
		case len(it.AppliesTo) > 0: // it comes with its files
		case it.Rule || d == cache.Ruled:
			line.Best = len(rules) == 0
			rules = append(rules, line)
		default:
			imported = append(imported, line)
		}
	}
	return []briefing.Group{
		{Heading: briefing.Known, Lines: known}, {Heading: briefing.RuleFiles, Lines: rules}, {Heading: briefing.Imported, Lines: imported},
	}, more, err
}

// foremost returns the repository's rules for all files, then each layer's first lasting
// facts, the most reliable and newest first. It counts the layers' other ones.
func foremost(sources []snapshot, q request, limit int) (all []candidate, more int, err error) {
	var rules []candidate
	for i := range sources {
		s := &sources[i]
		var matches []cache.Match
		if s.followed() {
			matches, err = s.generalRules(q, limit)
			rules = s.matched(matches...)
		} else {
			var total int
			matches, total, err = s.tx.Beliefs.Foremost(q.now, limit)
			all, more = append(all, s.matched(matches...)...), more+total-len(matches)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.match.Credit.Reliability(), a.match.Credit.Reliability()), b.match.From.Compare(a.match.From))
	})
	return append(rules, all...), more, nil
}

func (s *snapshot) generalRules(q request, limit int) (all []cache.Match, err error) {
	for _, file := range slices.Sorted(maps.Keys(s.repo.rules())) {
		if len(s.repo.rules()[file]) > 0 {
			continue
		}
		docs, err := s.tx.Followed().Sections(file)
		if err != nil {
			return nil, err
		}
		sections, err := s.tx.Matches.First(slices.Values(docs), cache.Scope{Now: q.now}, limit, func(cache.Match) bool { return true })
		if all = append(all, sections...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// answers searches, and words the hits that are worth their room. Stated facts come first.
func (c choice) answers(ctx context.Context, sources []snapshot, q request) ([]briefing.Line, error) {
	found, err := q.search(ctx, sources)
	if err == nil && q.Path == "" && found.time == nil {
		found.items, err = q.withStated(sources, found.items)
	}
	weighed := 0
	items := slices.DeleteFunc(c.worthOfSessions(found.items, q), func(it served) bool {
		if it.source.digests() {
			return false
		} else if c.loaded(it) {
			return true
		} else if q.Path == "" && it.directness() == cache.Quoted {
			weighed++
			return weighed > 2*c.quotes || !c.worthServing(it, q)
		}
		return !c.worthServing(it, q)
	})
	if q.Path != "" {
		items = forCode(items)
	}
	var stated, others []briefing.Line
	quotes := c.quotes
	for i, it := range items {
		line, d := it.line(), it.directness()
		line.Keywords, line.Best, line.Early = q.question.Keywords, i == 0, i == 0
		switch {
		case it.amended:
			others = append(others, line)
		case d == cache.Stated:
			line.Early = len(stated) == 0 || it.match.Score >= strongMatch
			stated = append(stated, line)
		case d == cache.Imported || it.source.digests() || q.Path != "" && it.Rule:
			others = append(others, line)
		case quotes > 0:
			others, quotes = append(others, line), quotes-1
		}
	}
	return append(stated, others...), err
}

// withStated adds to a search's items the stated facts that documents have crowded out of them.
func (q request) withStated(sources []snapshot, items []served) ([]served, error) {
	i := slices.IndexFunc(items, func(it served) bool { return it.directness() != cache.Stated })
	if i < 0 || len(items) < q.Limit || items[len(items)-1].match.Score < relevant {
		return items, nil
	}
	raw := func(m cache.Match) float64 { return bestScore([]cache.Match{m}) }
	scale := items[i].match.Score / raw(items[i].match)
	if items[i].inRepo {
		scale /= followedWeight
	} else if items[i].source.digests() {
		scale /= sessionWeight
	}
	var more []candidate
	for n := range sources[0].peers {
		s, ask := &sources[n], rank.Query{Question: q.question, Now: q.now, Limit: defaultLimit}
		for _, other := range slices.Delete(slices.Clone(sources), n, n+1) {
			ask.Others = append(ask.Others, other.tx.Index)
		}
		docs, err := s.tx.Beliefs.Stated(q.now)
		var matches []cache.Match
		if len(docs) > 0 {
			matches, err = rank.Among(s.tx, ask, docs)
		}
		if err != nil {
			return nil, err
		}
		for _, m := range matches {
			matched := len(m.Signals) > 0 && m.Signals[0].Name != "path" // Among adds those that are not
			if m.Score = min(1, raw(m)*scale); matched && !slices.ContainsFunc(items, func(it served) bool { return it.ID == m.Name }) {
				more = append(more, s.matched(m)...)
			}
		}
	}
	stated, err := check(more, purpose{now: q.now, advice: true, unasked: true})
	return append(items, stated...), err
}

// forCode orders what is about a path: facts, rules, a few commits that say something, and the code map.
func forCode(items []served) []served {
	var facts, rules, commits, symbols []served
	for _, it := range items {
		switch {
		case it.Rule:
			rules = append(rules, it)
		case it.match.SourceType == naming.Scanned:
			symbols = append(symbols, it)
		case it.match.SourceType != naming.Commit:
			facts = append(facts, it)
		case len(commits) < fileCommits && explains(it.Text) && !strings.HasSuffix(it.Actor, "[bot]"):
			commits = append(commits, it)
		}
	}
	return slices.Concat(facts, rules, commits, symbols)
}

// explains reports whether a commit's message says more than what changed: it has a
// body of some words, beside any list of the commits that were squashed into it.
func explains(message string) bool {
	const leastWords = 6
	words := 0
	for _, line := range strings.Split(message, "\n")[1:] {
		if !strings.HasPrefix(line, "* ") {
			words += max(len(strings.Fields(line)), (len(line)-len([]rune(line)))/4) // some scripts have no spaces
		}
	}
	return words >= leastWords
}
