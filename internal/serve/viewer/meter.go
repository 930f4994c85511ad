package viewer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// maxLatest is how many changes the front page shows.
const maxLatest = 6

type overview struct {
	fact.Meter
	Verdict   phrase
	Own       *phrase // the verdict with the user's private outcomes, if they have any
	Inbox     int
	Following *report.Following
	Charts    []chart
	Latest    []change
}

func (s *site) overview(r request) (any, error) {
	o := overview{
		Meter: s.status.Meter, Verdict: verdict(s.status.Meter), Following: s.status.Following,
		Charts: s.charts(), Latest: s.changes[:min(len(s.changes), maxLatest)],
	}
	if r.Private {
		own, err := r.store.Status(r.ctx)
		if err != nil {
			return nil, err
		}
		if o.Inbox = *own.Inbox; own.Meter.Outcomes > o.Outcomes {
			o.Own = new(verdict(own.Meter))
		}
	}
	return o, nil
}

// verdict says whether memory helps, and on what evidence. It takes a side only if the
// share of successes is two standard errors from a half.
func verdict(m fact.Meter) phrase {
	if m.Outcomes == 0 {
		return phrase{"There is no telling yet whether memory helps", "No task has reported how it went with a fact."}
	}
	uses := float64(m.Outcomes)
	evidence := fmt.Sprintf("Of %s in a task, %.0f ended in success (%s).", wording.Count(m.Outcomes, "recorded use"), m.WinRate*uses, percent(m.WinRate))
	if m.Inferred > 0 {
		evidence += fmt.Sprintf(" For %d, the result was inferred from what a session did.", m.Inferred)
	}
	switch errors := (2*m.WinRate - 1) * math.Sqrt(uses); {
	case errors >= 2:
		return phrase{"Memory seems to be helping", evidence}
	case errors <= -2:
		return phrase{"Memory does not seem to be helping", evidence}
	}
	return phrase{"It is not yet clear whether memory helps", evidence + " That could be chance."}
}

// A chart shows how some figures have moved over time.
type chart struct {
	Title string
	Top   string   // the value at the top of its axis
	Ticks []string // its start, middle and end
	Lines []line
}

type line struct{ Name, Last, Path string }

// The size of a chart's plot, as the template draws it.
const plotWidth, plotHeight = 400, 100

// A reading is the meter at one time.
type reading struct {
	at                            time.Time
	facts, reused, outcomes, wins int
}

// readings replays the meter, up to the present.
func (s *site) readings() []reading {
	var steps []reading // each holds what changed
	counted := make(map[string]bool)
	for _, p := range s.pages {
		firstUse := make(map[string]time.Time)
		for _, u := range slices.Backward(p.Uses) {
			if firstUse[u.Fact] = u.At; !counted[u.Outcome] {
				step := reading{at: u.At, outcomes: 1}
				if counted[u.Outcome] = true; u.Success {
					step.wins = 1
				}
				steps = append(steps, step)
			}
		}
		for _, e := range p.Entries {
			if e.ValidFrom.IsZero() {
				continue
			}
			steps = append(steps, reading{at: e.ValidFrom, facts: 1})
			end := reading{at: e.ValidFrom, facts: -1}
			if e.ValidTo != nil && e.ValidTo.After(e.ValidFrom) {
				end.at = *e.ValidTo
			}
			if at, used := firstUse[e.ID]; used {
				if steps, end.reused = append(steps, reading{at: at, reused: 1}), -1; at.After(end.at) {
					end.at = at
				}
			}
			if e.Status != compiler.Current {
				steps = append(steps, end)
			}
		}
	}
	steps = slices.DeleteFunc(steps, func(r reading) bool { return r.at.After(s.Taken) })
	slices.SortStableFunc(steps, func(a, b reading) int { return a.at.Compare(b.at) })
	var all []reading
	var sum reading
	for i, r := range steps {
		sum = reading{r.at, sum.facts + r.facts, sum.reused + r.reused, sum.outcomes + r.outcomes, sum.wins + r.wins}
		if i+1 == len(steps) || steps[i+1].at.After(r.at) { // a replacement is no rise and fall
			all = append(all, sum)
		}
	}
	return all
}

func (s *site) charts() []chart {
	all := s.readings()
	if len(all) == 0 {
		return nil
	}
	last, most := all[len(all)-1], max(1, slices.MaxFunc(all, func(a, b reading) int { return a.facts - b.facts }).facts)
	charts := []chart{{"Facts", strconv.Itoa(most), ticks(all[0].at, s.Taken), []line{
		{"true now", strconv.Itoa(last.facts), plot(all, s.Taken, func(r reading) float64 { return float64(r.facts) / float64(most) })},
		{"used in a task", strconv.Itoa(last.reused), plot(all, s.Taken, func(r reading) float64 { return float64(r.reused) / float64(most) })},
	}}}
	if tried := slices.DeleteFunc(all, func(r reading) bool { return r.outcomes == 0 }); len(tried) > 0 {
		rate := func(r reading) float64 { return float64(r.wins) / float64(r.outcomes) }
		charts = append(charts, chart{"Tasks", "100%", ticks(tried[0].at, s.Taken), []line{{"succeeded so far", percent(rate(last)), plot(tried, s.Taken, rate)}}})
	}
	return charts
}

func ticks(from, to time.Time) []string {
	layout := time.DateOnly
	if to.Sub(from) < 48*time.Hour {
		layout = "Jan 2 15:04"
	}
	middle := time.Unix((from.Unix()+to.Unix())/2, 0)
	return []string{from.Local().Format(layout), middle.Format(layout), to.Local().Format(layout)}
}

// plot draws heights from 0 to 1 as steps, from the first reading until a time.
func plot(readings []reading, until time.Time, height func(reading) float64) string {
	start := readings[0].at.Unix()
	x := func(r reading) int64 { return plotWidth * (r.at.Unix() - start) / max(1, until.Unix()-start) }
	var path strings.Builder
	for i, r := range readings {
		switch y := plotHeight * (1 - height(r)); {
		case i+1 < len(readings) && x(readings[i+1]) == x(r): // the next would hide it
		case path.Len() == 0:
			fmt.Fprintf(&path, "M0 %.1f", y)
		default:
			fmt.Fprintf(&path, "H%dV%.1f", x(r), y)
		}
	}
	return fmt.Sprintf("%sH%d", &path, plotWidth)
}
