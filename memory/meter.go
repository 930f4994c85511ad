package memory

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
)

// A Meter measures what the store believes, and whether that helps.
type Meter struct {
	Facts     int `json:"facts"`     // current ones
	Conflicts int `json:"conflicts"` // of those, how many are in a conflict
	Proven    int `json:"proven"`    // of those, how many have a reliability over 0.6

	Outcomes    int     `json:"outcomes"`
	WinRate     float64 `json:"win_rate"`          // the share of outcomes that were successes
	ReuseRate   float64 `json:"reuse_rate"`        // the share of current facts that an outcome names
	Reliability float64 `json:"avg_reliability"`   // the mean over those; 0.5 if there are none
	Trend       float64 `json:"reliability_trend"` // how far the latest outcomes have moved that mean
}

const (
	proven = 0.6
	// trendWindow bounds the latest outcomes, which are otherwise the later half.
	trendWindow = 20
)

// measure fills m in from the beliefs that have been used.
func (m *Meter) measure(used []*compiler.Belief) {
	var outcomes []*event.Event
	for _, b := range used {
		outcomes = append(outcomes, b.Outcomes...)
	}
	slices.SortFunc(outcomes, event.Compare)
	outcomes = slices.CompactFunc(outcomes, func(a, b *event.Event) bool { return a.ID == b.ID })
	m.Outcomes, m.Reliability = len(outcomes), compiler.Credit{}.Reliability()
	if m.Outcomes == 0 {
		return
	}
	m.WinRate = rounded(float64(creditOf(outcomes).Wins) / float64(m.Outcomes))

	used = slices.DeleteFunc(used, func(b *compiler.Belief) bool { return b.Status != compiler.Current || b.IsNote() })
	if len(used) == 0 {
		return
	}
	latest := outcomes[max(m.Outcomes/2, m.Outcomes-trendWindow)]
	var now, before float64
	for _, b := range used {
		earlier, _ := slices.BinarySearchFunc(b.Outcomes, latest, event.Compare)
		now, before = now+b.Credit.Reliability(), before+creditOf(b.Outcomes[:earlier]).Reliability()
		if b.Credit.Reliability() > proven {
			m.Proven++
		}
	}
	n := float64(len(used))
	m.ReuseRate, m.Reliability, m.Trend = rounded(n/float64(m.Facts)), rounded(now/n), rounded((now-before)/n)
}

func creditOf(outcomes []*event.Event) (c compiler.Credit) {
	for _, e := range outcomes {
		c = c.After(e.Result)
	}
	return c
}
