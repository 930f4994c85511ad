package recall

import (
	"errors"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/acmlog"
	"github.com/engram9/engram9/internal/judge/experience"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/fact"
)

// This file has the check's rules: what is known against an item, and whom that keeps it from.

// onlyIfAsked are the flags of what may answer a question, but is never offered.
var onlyIfAsked = []string{fact.SecondHand, fact.Ineligible, string(fact.Unreliable), fact.Upcoming}

// withheld reports whether s is kept from a reader.
func (s served) withheld(p purpose) bool {
	return p.advice && (s.altered || s.withdrawn || s.outdated != nil && !p.past) || p.unasked && slices.ContainsFunc(onlyIfAsked, s.Flagged)
}

// examine flags s with all that takes more than its own row to know.
func (s *served) examine(p purpose) error {
	s.flag(fact.SecondHand, s.Trust == event.T3)
	if s.source.digests() {
		return s.describeSaid()
	}
	if s.AppliesTo, s.Rule = s.rule(); s.source.followed() { // it was read from its file or commit, and has no record
		return s.describeFollowed()
	}
	if s.match.Authored != nil && s.belief == nil { // the log may know nothing of it
		return nil
	}
	err := s.checkSeal(p)
	if s.Status != compiler.Current {
		return err
	}
	return errors.Join(err, s.flagOutdated(), s.flagUnreliable(), s.flagIneligible(p.now), s.flagDrift())
}

func (s *served) flag(name string, set bool) {
	if set {
		s.Flags = append(s.Flags, name)
	}
}

// folded returns c's belief, as all the layers together have it.
func (c candidate) folded() (*compiler.Belief, error) {
	if c.belief != nil {
		return c.belief, nil
	}
	return c.source.together.Beliefs.Resolve(c.match.Name)
}

// flagOutdated marks a copy of what its file no longer says, unless another file or a person says it too.
func (s *served) flagOutdated() error {
	if s.source.copies().Outdated(s.match.Event) == nil {
		return nil
	}
	b, err := s.folded()
	if err == nil {
		s.outdated = s.source.copies().OutdatedAll(b)
		s.flag(string(fact.Outdated), s.outdated != nil)
	}
	return err
}

func (s *served) flagUnreliable() error {
	if s.match.Credit.Reliability() >= (compiler.Credit{}).Reliability() {
		return nil
	}
	b, err := s.folded()
	s.flag(string(fact.Unreliable), err == nil && b.Unreliable())
	return err
}

// flagIneligible marks a lesson that execution memory would let nobody act on.
func (s *served) flagIneligible(now time.Time) error {
	if s.match.ACM == nil {
		return nil
	}
	from := s.source
	if from.lessons == nil {
		from.planner = plan.New(from.tx, from.store.Redactor(), now)
		from.lessons = experience.Rules{Log: acmlog.Read(from.planner, from.sealed), Now: now}.Ineligible()
	}
	s.flag(fact.Ineligible, from.lessons(s.match.ID))
	return from.planner.Err()
}

// flagDrift marks s if its code has changed or gone.
func (s *served) flagDrift() (err error) {
	var ties []event.Code
	if s.belief != nil {
		ties = slices.DeleteFunc(slices.Clone(s.belief.Ties()), func(c event.Code) bool { return c.Digest == "" })
	} else if ties, err = s.source.tx.Code.Ties(s.match.Doc); err != nil {
		return err
	}
	if s.tied = len(ties) > 0; s.tied && s.source.workTree() != nil {
		s.Drift = s.source.workTree().Why(ties)
		s.flag(string(fact.Drifted), s.Drift != "")
	}
	return nil
}

// instead returns what holds in the place of a withheld item: the facts that it will
// replace one day, or that it would replace if its seal held.
func (s served) instead() (earlier []candidate, err error) {
	if !s.altered && !s.Flagged(fact.Upcoming) || len(s.match.Supersedes) == 0 || s.Status != compiler.Current {
		return nil, nil
	}
	cluster, err := s.source.together.Beliefs.Around(s.match.Name)
	for _, old := range cluster {
		if old.Status != compiler.Superseded || old.Successor == nil || old.Successor.Name != s.match.Name {
			continue
		}
		held := *old
		if held.Status, held.Successor = compiler.Current, nil; s.altered {
			held.To = old.ValidTo
		}
		home, failure := s.source.home(old)
		earlier, err = append(earlier, s.standIn(home, &held)), errors.Join(err, failure)
	}
	return earlier, err
}

// outdatedCopies returns the current copies that their files no longer bear out, by file.
func (s *snapshot) outdatedCopies() (map[input.Outdated][]*compiler.Belief, error) {
	files, err := s.tx.Log.Origins("")
	found, seen := make(map[input.Outdated][]*compiler.Belief), make(map[string]bool)
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		var matches []cache.Match
		if err == nil && s.copies().Compares(file) {
			matches, err = s.tx.Beliefs.CurrentFrom(file + "#")
		}
		for _, c := range s.matched(matches...) {
			it := served{candidate: c}
			if err = errors.Join(err, it.flagOutdated()); it.outdated == nil || seen[c.match.Name] {
				continue
			}
			if b, _ := c.folded(); b.IsCurrent() { // flagOutdated has folded it
				seen[c.match.Name], found[*it.outdated] = true, append(found[*it.outdated], b)
			}
		}
	}
	return found, err
}
