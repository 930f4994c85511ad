// Package evolution plays a project whose code changes from one episode to the next, with
// three agents that differ only in their memory. It is a seeded simulation on a real store.
package evolution

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/memory"
)

// The shape of a run.
const (
	Episodes    = 40
	MinEpisodes = 20

	changesPerEpisode = 2
	tasksPerEpisode   = 5
	announced         = 0.5 // the chance that someone mentions a change
	bytesPerToken     = 4
)

// A Report is the result of a run.
type Report struct {
	Simulation bool     `json:"simulation"` // always true
	Episodes   int      `json:"episodes"`
	Seed       uint64   `json:"seed"`
	Tasks      int      `json:"tasks"`
	Engram9    Scores   `json:"engram9"`
	Notes      Scores   `json:"notes_file"`
	NoMemory   Scores   `json:"no_memory"`
	BelowFloor []string `json:"below_floor"`
}

// Scores are one agent's.
type Scores struct {
	Reuse         Mean `json:"reuse_rate"`           // of tasks, those done from memory
	StaleCatch    Mean `json:"stale_catch_rate"`     // of tasks for which it had been told an outdated value, those in which it did not use one
	Temporal      Mean `json:"temporal_accuracy"`    // of questions about an earlier day, those answered rightly
	Success       Mean `json:"success_after_recall"` // of tasks done from memory, those right first time
	SecondAttempt Mean `json:"second_attempt_cost"`  // tokens read for a task that it has met before
}

// A Mean has no value if it is of nothing.
type Mean struct {
	Value *float64 `json:"value"`
	Of    int      `json:"of"`
	sum   float64
}

func (m *Mean) add(x float64) {
	m.sum, m.Of = m.sum+x, m.Of+1
	m.Value = new(m.sum / float64(m.Of))
}

func (m *Mean) count(happened bool) {
	if happened {
		m.add(1)
	} else {
		m.add(0)
	}
}

// An agent asks its memory, and reads the code if that has no answer or a wrong one.
type agent struct {
	recollection
	*Scores
	*project
	told map[setting][]int
	met  map[setting]bool
}

func (a *agent) hear(ctx context.Context, wording string, s setting, value int, code string) error {
	if _, forgets := a.recollection.(nothing); !forgets {
		a.told[s] = append(a.told[s], value)
	}
	return a.tell(ctx, fmt.Sprintf(wording, s.service, s.attribute, value), day(a.today()), code)
}

func (a *agent) work(ctx context.Context, s setting) error {
	got, err := a.ask(ctx, s, time.Time{})
	truth, read := a.values[a.today()][s], got.read
	if a.Reuse.count(got.value != 0); got.value != 0 {
		a.Success.count(got.value == truth)
		err = errors.Join(err, a.credit(ctx, got, got.value == truth))
	}
	if slices.ContainsFunc(a.told[s], func(value int) bool { return value != truth }) {
		a.StaleCatch.count(got.value == 0 || got.value == truth)
	}
	if got.value != truth {
		value, more, failure := a.investigate(s)
		read, err = read+more, errors.Join(err, failure, a.hear(ctx, wordings[0], s, value, filepath.Join(a.top, s.file())+"#"+s.symbol()))
	}
	if a.met[s] {
		a.SecondAttempt.add(float64(read) / bytesPerToken)
	}
	a.met[s] = true
	return err
}

// askAboutPast answers for an earlier day. With nothing to go on, it guesses that nothing has changed.
func (a *agent) askAboutPast(ctx context.Context, s setting, episode int) error {
	got, err := a.ask(ctx, s, day(episode).Add(12*time.Hour))
	if got.value == 0 && err == nil {
		got.value, _, err = a.investigate(s)
	}
	a.Temporal.count(got.value == a.values[episode][s])
	return err
}

// Run plays some episodes.
func Run(ctx context.Context, episodes int, seed uint64, progress func(task string, done, total int)) (Report, error) {
	r := Report{Simulation: true, Episodes: episodes, Seed: seed, Tasks: episodes * tasksPerEpisode}
	err := scratch.With(ctx, nil, func(s *memory.Store, top string) error {
		p := &project{top: top, random: rand.New(rand.NewPCG(seed, 0))}
		with := func(memory recollection, scores *Scores) *agent {
			return &agent{memory, scores, p, make(map[setting][]int), make(map[setting]bool)}
		}
		agents := []*agent{with(store{s}, &r.Engram9), with(&notes{}, &r.Notes), with(nothing{}, &r.NoMemory)}
		for i := range episodes {
			progress("Playing episodes", i, episodes)
			if err := p.episode(ctx, agents); err != nil {
				return err
			}
		}
		return nil
	})
	r.BelowFloor = r.belowFloor()
	return r, err
}

func (p *project) episode(ctx context.Context, agents []*agent) error {
	var changed []setting
	for range changesPerEpisode {
		changed = append(changed, p.draw())
	}
	err := p.advance(changed...)
	all := func(do func(*agent) error) {
		for _, a := range agents {
			if err == nil {
				err = do(a)
			}
		}
	}
	for _, s := range changed {
		if wording := wordings[p.random.IntN(len(wordings))]; p.random.Float64() < announced {
			all(func(a *agent) error { return a.hear(ctx, wording, s, p.values[p.today()][s], "") })
		}
	}
	for range tasksPerEpisode {
		s := p.draw()
		all(func(a *agent) error { return a.work(ctx, s) })
	}
	for i := 0; i < changesPerEpisode && p.today() > 0; i++ {
		s, then := p.draw(), p.random.IntN(p.today())
		all(func(a *agent) error { return a.askAboutPast(ctx, s, then) })
	}
	return err
}

// belowFloor holds engram9 to the notes file in the same run, so the floors mean the same for any seed.
func (r Report) belowFloor() []string {
	below := []string{}
	ours, notes := r.Engram9, r.Notes
	for _, floor := range []struct {
		name  string
		got   Mean
		least float64
		of    Mean
	}{
		{"reuse rate", ours.Reuse, 0.75, notes.Reuse},
		{"stale-catch rate", ours.StaleCatch, 0.95, notes.StaleCatch},
		{"temporal accuracy", ours.Temporal, 0.95, notes.Temporal},
		{"success after recall", ours.Success, 0.95, notes.Success},
	} {
		if floor.got.mean() < floor.least*floor.of.mean() {
			below = append(below, fmt.Sprintf("the %s is under %v times the notes file's", floor.name, floor.least))
		}
	}
	if ours.SecondAttempt.mean() > r.NoMemory.SecondAttempt.mean()/2 {
		below = append(below, "a second attempt costs over half of what it does with no memory")
	}
	return below
}

func (m Mean) mean() float64 { return m.sum / float64(max(m.Of, 1)) }
