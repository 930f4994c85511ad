package compiler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// Credit counts the tasks that a belief was used in, and those that succeeded.
type Credit struct{ Uses, Wins int }

// After returns c with one more use, which had a result.
func (c Credit) After(result event.Result) Credit {
	if c.Uses++; result == event.Success {
		c.Wins++
	}
	return c
}

// Reliability is the chance that the next use succeeds: 0.5 before any.
func (c Credit) Reliability() float64 { return float64(c.Wins+1) / float64(c.Uses+2) }

// A belief is up for review once it has had this many uses, if it is less reliable than this.
const (
	minUses        = 3
	minReliability = 0.34
	// inferredPerUse is how many inferred outcomes weigh as one use against a person's word.
	inferredPerUse = 4
)

// Unreliable reports whether b keeps failing, and nobody has confirmed it since.
func (b *Belief) Unreliable() bool {
	uses := b.Credit.Uses
	if b.Best == event.T1 || b.Confirmed != nil {
		uses += b.Inferred()/inferredPerUse - b.Inferred()
	}
	if uses < minUses || b.Credit.Reliability() >= minReliability {
		return false
	}
	return slices.ContainsFunc(b.Outcomes, func(e *event.Event) bool {
		return e.Result != event.Success && (b.Confirmed == nil || event.Compare(e, b.Confirmed) > 0)
	})
}

// Inferred counts those of b's outcomes that nobody stated.
func (b *Belief) Inferred() (n int) {
	for _, e := range b.Outcomes {
		if e.Inferred() {
			n++
		}
	}
	return n
}

// CreditOf returns what some outcomes add up to.
func CreditOf(outcomes []*event.Event) (c Credit) {
	for _, e := range outcomes {
		c = c.After(e.Result)
	}
	return c
}

// credit applies an outcome or a confirmation. They come in the order recorded, and
// one that names b twice, or is in the log twice, counts once. Of those inferred from one
// session, the last counts.
func (b *Belief) credit(e *event.Event) {
	switch n := len(b.Outcomes); {
	case e.Kind == event.Confirm:
		b.Confirmed = e
	case e.Inferred() && e.SessionID != "":
		others := slices.DeleteFunc(slices.Clone(b.Outcomes), func(o *event.Event) bool { return o.Inferred() && o.SessionID == e.SessionID })
		b.Outcomes = append(others, e)
		b.Credit = CreditOf(b.Outcomes)
	case n == 0 || b.Outcomes[n-1].ID != e.ID:
		b.Outcomes, b.Credit = append(b.Outcomes, e), b.Credit.After(e.Result)
	}
}

// takeCredit adds another belief's outcomes and confirmation to b's own.
func (b *Belief) takeCredit(other *Belief) {
	marks := slices.Concat(b.Outcomes, other.Outcomes, []*event.Event{b.Confirmed, other.Confirmed})
	marks = slices.DeleteFunc(marks, func(e *event.Event) bool { return e == nil })
	slices.SortStableFunc(marks, event.Compare)
	b.Credit, b.Outcomes = Credit{}, nil
	for _, e := range marks {
		b.credit(e)
	}
}

// inheritCredit gives each rewording the credit of what it rewords. In the order of
// [rings], credit passes down a whole chain of them.
func (g *graph) inheritCredit(rings [][]*Belief) {
	for _, b := range slices.Concat(rings...) {
		for _, s := range b.Statements {
			for _, name := range s.Rewords {
				if slices.Contains(s.Supersedes, name) {
					for _, old := range g.resolve([]string{name}) {
						b.takeCredit(old.belief)
					}
				}
			}
		}
	}
}

// poolCredit gives each version of an execution memory the credit of them all. They
// share a key, and each evaluation makes another, which would otherwise start afresh.
// A confirmation passes to the versions after it, since they teach the same lesson.
func poolCredit(beliefs []*Belief) {
	versions := make(map[[2]string][]*Belief)
	for _, b := range beliefs {
		if b.ACM != nil {
			lineage := [2]string{b.Slug, b.Key}
			versions[lineage] = append(versions[lineage], b)
		}
	}
	for _, all := range versions {
		var marks []*event.Event
		for _, b := range all {
			if marks = append(marks, b.Outcomes...); b.Confirmed != nil {
				marks = append(marks, b.Confirmed)
			}
		}
		slices.SortFunc(marks, event.Compare)
		for _, b := range all {
			own := b.Confirmed
			b.Outcomes, b.Credit = nil, Credit{}
			for _, e := range marks {
				if e.Kind != event.Confirm || e == own || event.Compare(e, b.Event) < 0 {
					b.credit(e)
				}
			}
		}
	}
}

// trackRecord returns what use and review have shown of b.
func trackRecord(b *Belief) []string {
	var notes []string
	if c := b.Credit; c.Uses > 0 {
		notes = append(notes, fmt.Sprintf("reliability %.2f: worked %d of %d", c.Reliability(), c.Wins, c.Uses))
	}
	if b.Confirmed != nil {
		notes = append(notes, "confirmed "+day(b.Confirmed.Timestamp))
	}
	return notes
}

// recordNote ends the footnote of a text that has no room for its track record.
func recordNote(b *Belief) string {
	if notes := trackRecord(b); len(notes) > 0 && (b.Is(event.ShapeSection) || b.Is(event.ShapeProse)) {
		return " _(" + strings.Join(notes, "; ") + ")_"
	}
	return ""
}

// verifications returns each person's latest confirmation of what is current.
func verifications(beliefs []*Belief) []okf.Verification {
	latest := make(map[string]okf.Verification)
	for _, b := range beliefs {
		if e := b.Confirmed; e != nil && b.Status == Current {
			if by := "human:" + naming.Slug(cmp.Or(e.Actor, "unknown")); !e.Timestamp.Before(latest[by].At) {
				latest[by] = okf.Verification{By: by, At: e.Timestamp}
			}
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b okf.Verification) int { return cmp.Compare(a.By, b.By) })
}
