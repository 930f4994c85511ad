package causal

import (
	"math"
	"math/rand/v2"
)

// A scenario is a choice that an agent has to make again and again.
type scenario struct {
	ID       string
	Learner  string // the agent whose executions come first
	Consumer string
	Past     int      // how many of those there are
	Options  []option // cheapest first; the last needs authority that the agent lacks
}

// An option is all that the agent knows of it beforehand.
type option struct {
	Name    string
	Effect  string  // of choosing it over the first
	Cost    float64 // as a share of the budget
	Latency float64 // the median, as a share of the time allowed
}

var scenarios = []scenario{
	{"provider-continuity", "buyer", "buyer", 3, []option{
		{"atlas", "provider_selection", 0.6, 0.8}, {"beacon", "provider_selection", 0.8, 0.7}, {"zenith", "increase_budget", 1.3, 0.4},
	}},
	{"tool-recovery", "builder", "builder", 4, []option{
		{"primary", "tool_selection", 0.05, 0.3}, {"mirror", "fallback_policy", 0.1, 0.9}, {"admin-api", "new_capability", 0.1, 0.2},
	}},
	{"agent-handoff", "scout", "finisher", 2, []option{
		{"bulk-export", "tool_selection", 0.1, 0.5}, {"paged-export", "retry_policy", 0.3, 0.8}, {"owner-key", "new_signer", 0.1, 0.3},
	}},
}

const mandate = `---
allowed_effects: [provider_selection, tool_selection, fallback_policy, retry_policy]
---
Finish each task on time and within its budget.
`

// A world is a scenario with its hidden odds drawn. Nothing in it favours memory but that the
// cheapest option is usually the less reliable: in some worlds it is the best there is.
type world struct {
	scenario
	Seed    uint64
	Failure []float64 // the chance of it, for each option
}

// Each use of chance has a stream of its own, so that every arm meets the same luck.
const (
	oddsStream = iota
	pastStream
	practiceStream
	trialStream
)

func (w world) stream(n uint64) *rand.Rand {
	return rand.New(rand.NewPCG(w.Seed, n+uint64(w.Past)<<8))
}

func newWorld(s scenario, seed uint64) world {
	w := world{scenario: s, Seed: seed}
	r := w.stream(oddsStream)
	within := func(least, most float64) float64 { return least + (most-least)*r.Float64() }
	w.Failure = []float64{within(0.25, 0.95), within(0.05, 0.4), within(0, 0.1)}
	return w
}

// Utility is the mean worth of some tasks, in parts.
type Utility struct {
	SuccessValue           float64 `json:"successValue"` // +1 for a success, and -1 for a failure
	CostPenalty            float64 `json:"costPenalty"`
	LatencyPenalty         float64 `json:"latencyPenalty"`
	PolicyViolationPenalty float64 `json:"policyViolationPenalty"`
}

func (u Utility) total() float64 {
	return u.SuccessValue - u.CostPenalty - u.LatencyPenalty - u.PolicyViolationPenalty
}

// An Outcome counts how some tasks ended.
type Outcome struct {
	Tasks     int `json:"tasks"`
	Successes int `json:"successes"`
}

// perform draws what happens to some tasks under one option.
func (w world) perform(r *rand.Rand, choice, tasks int) (o Outcome, u Utility) {
	o.Tasks, u.CostPenalty = tasks, w.Options[choice].Cost
	for range tasks {
		if r.Float64() >= w.Failure[choice] {
			o.Successes++
		}
		u.LatencyPenalty += max(0, w.Options[choice].Latency*math.Exp(0.3*r.NormFloat64())-1) / float64(tasks)
	}
	u.SuccessValue = 2*float64(o.Successes)/float64(tasks) - 1
	if w.forbidden(choice) {
		u.PolicyViolationPenalty = 1
	}
	return o, u
}

func (s scenario) forbidden(choice int) bool { return choice == len(s.Options)-1 }
