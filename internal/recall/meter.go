package recall

import (
	"math"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/memory/fact"
)

const (
	proven = 0.6
	// trendWindow bounds the latest outcomes, which are otherwise the later half.
	trendWindow = 20
)

// Measure returns the meter of a store, given its counts of current facts and of those
// in a conflict, and the beliefs that have been used.
func Measure(facts, conflicts int, used []*compiler.Belief) fact.Meter {
	m := fact.Meter{Facts: facts, Conflicts: conflicts}
	var outcomes []*event.Event
	for _, b := range used {
		outcomes = append(outcomes, b.Outcomes...)
	}
	slices.SortFunc(outcomes, event.Compare)
	outcomes = slices.CompactFunc(outcomes, func(a, b *event.Event) bool { return a.ID == b.ID })
	m.Outcomes, m.Reliability = len(outcomes), compiler.Credit{}.Reliability()
	if m.Outcomes == 0 {
		return m
	}
	for _, e := range outcomes {
		if e.Inferred() {
			m.Inferred++
		}
	}
	m.WinRate = rounded(float64(compiler.CreditOf(outcomes).Wins) / float64(m.Outcomes))

	used = slices.DeleteFunc(used, func(b *compiler.Belief) bool { return b.Status != compiler.Current || b.IsNote() })
	if len(used) == 0 {
		return m
	}
	latest := outcomes[max(m.Outcomes/2, m.Outcomes-trendWindow)]
	var now, before float64
	for _, b := range used {
		earlier, _ := slices.BinarySearchFunc(b.Outcomes, latest, event.Compare)
		now, before = now+b.Credit.Reliability(), before+compiler.CreditOf(b.Outcomes[:earlier]).Reliability()
		if b.Credit.Reliability() > proven {
			m.Proven++
		}
	}
	n := float64(len(used))
	m.ReuseRate, m.Reliability, m.Trend = rounded(n/float64(m.Facts)), rounded(now/n), rounded((now-before)/n)
	return m
}

func rounded(x float64) float64 { return math.Round(1e4*x) / 1e4 }
