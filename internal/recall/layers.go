package recall

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/fact"
)

// Each layer is searched by itself, and knows only what its own log makes of a fact. This
// file brings in what the others say.

// acrossLayers returns candidates as all the layers together have them: each once, from the
// widest layer that has it, with all its credit, and beside whatever it disagrees with.
func acrossLayers(candidates []candidate, p purpose) ([]candidate, error) {
	groups, reweighed := make([][]candidate, 0, len(candidates)), false
	for _, c := range candidates {
		group, err := c.inLayers(p)
		if err != nil {
			return nil, err
		} else if len(group) > 0 {
			groups, reweighed = append(groups, group), reweighed || group[0].match.Score != c.match.Score
		}
	}
	if reweighed && p.ranked {
		slices.SortStableFunc(groups, func(a, b []candidate) int { return cmp.Compare(b[0].match.Score, a[0].match.Score) })
	}
	var all []candidate
	seen := make(map[string]bool)
	for _, c := range slices.Concat(groups...) {
		if !seen[c.match.Name] {
			if seen[c.match.Name] = true; p.ranked && len(c.source.layers) > 1 {
				c.match.Score = rounded(c.match.Score / groups[0][0].match.Score)
			}
			all = append(all, c)
		}
	}
	return all, nil
}

// inLayers returns what is served for c, which may be nothing.
func (c candidate) inLayers(p purpose) (group []candidate, err error) {
	s := c.source
	switch {
	case len(s.layers) < 2 || s.indexed() || c.match.Authored != nil && c.belief == nil:
		return []candidate{c}, nil
	case c.belief != nil:
		c, err = c.atHome()
		return []candidate{c}, err
	}
	if meets, err := s.meetsOthers(c.match); !meets || err != nil {
		return []candidate{c}, err
	}
	b, err := s.together.KnownAt(p.knownAt).Beliefs.Resolve(c.match.Name)
	if err != nil {
		return nil, err
	}
	if home, err := s.home(b); home.name != s.name || err != nil {
		return nil, err // the wider layer speaks for it, even to say that it is over
	}
	head := b
	for seen := map[*compiler.Belief]bool{}; head.Successor != nil && !head.To.After(p.now) && !seen[head]; head = head.Successor {
		seen[head] = true
	}
	holds := head.IsCurrent() || head.Status != compiler.Retracted && head.Status != compiler.Purged && head.To.After(p.now)
	switch {
	case c.match.Status != compiler.Current && b.Status != compiler.Retracted: // it was asked for as part of the past
		return []candidate{c}, nil
	case !holds:
		s.forgotten[b.Name] = true
		return nil, nil
	case head == b:
		rank.Recredit(&c.match, b.Credit)
		c.match.Conflict = b.Conflict != nil
		return c.withOpponents(b)
	}
	home, err := s.home(head)
	if err != nil {
		return nil, err
	}
	return c.standIn(home, head).withOpponents(head)
}

// atHome returns c, which was looked up in all the layers together, as from the widest that has it.
func (c candidate) atHome() (_ candidate, err error) {
	if c.source, err = c.source.home(c.belief); err != nil || c.belief.IsCurrent() {
		return c, err
	}
	if meets, err := c.source.meetsOthers(c.match); !meets || err != nil {
		return c, err
	}
	own, err := c.source.layer().Own(c.belief)
	c.overridden = own != nil && own.IsCurrent()
	return c, err
}

// meetsOthers reports whether another layer may have a say in m, which saves folding most facts.
func (s *snapshot) meetsOthers(m cache.Match) (bool, error) {
	for _, other := range s.layers {
		if other.Scope == s.name {
			continue
		}
		if bears, err := other.Tx.Log.BearsOn(m.Event); bears || err != nil {
			return true, err
		}
	}
	return s.name == fact.Personal && len(m.Supersedes) > 0, nil
}

// standIn returns a candidate for b that comes on the strength of c.
func (c candidate) standIn(home *snapshot, b *compiler.Belief) candidate {
	return candidate{source: home, match: cache.Match{Score: c.match.Score, Signals: c.match.Signals, Likeness: c.match.Likeness}.Restate(b), belief: b}
}

// withOpponents returns c, whose belief is b, among the facts of other layers that it replaces or
// is in conflict with. So a private fact is never silently served in place of the team's.
func (c candidate) withOpponents(b *compiler.Belief) (group []candidate, err error) {
	homeOf := func(b *compiler.Belief) *snapshot {
		home, failure := c.source.home(b)
		err = cmp.Or(err, failure)
		return home
	}
	var after []candidate
	for _, old := range b.ReplacedBeyond(func(old *compiler.Belief) bool { return homeOf(old).name == c.source.name }) {
		home := homeOf(old)
		own, failure := home.layer().Own(old)
		if err = cmp.Or(err, failure); own != nil && own.IsCurrent() {
			theirs := c.standIn(home, own)
			theirs.overridden, c.overrides = true, append(c.overrides, fact.RefOf(own))
			after = append(after, theirs)
		}
	}
	for _, rival := range b.Conflict {
		switch home := homeOf(rival); {
		case home.name == c.source.name:
		case rival.Best < b.Best:
			group = append(group, c.standIn(home, rival))
		default:
			after = append(after, c.standIn(home, rival))
		}
	}
	return slices.Concat(group, []candidate{c}, after), err
}
