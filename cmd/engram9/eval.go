package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval"
	"github.com/engram9/engram9/internal/eval/causal"
	"github.com/engram9/engram9/internal/eval/evolution"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
)

func evalCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "eval",
		Usage:       "measure what memory is worth, in temporary stores",
		Subcommands: []*cli.Command{causalCommand(s), evolutionCommand(s), locomoCommand(s), sdeBenchCommand(s), sessionsCommand(s), weeksCommand(s)},
	}
}

// belowFloor returns the failure of a suite, if it has one.
func belowFloor(reasons []string) error {
	if len(reasons) == 0 {
		return nil
	}
	return fault.New("below its floor: %s", strings.Join(reasons, "; "))
}

func causalCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "causal",
		Usage:       "simulate matched trials with and without execution memory",
		Description: "Exits 1 if memory does not help, if memory that should be inert is not, or if anything escapes a grant.",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "seeds", Value: causal.Seeds, Usage: "the `NUMBER` of worlds for each scenario"},
			&cli.StringFlag{Name: "out", Usage: "keep the trials and pairs in `DIR`; by default a new temporary one", TakesFile: true},
		},
		Before: expect(0, 0),
		Action: s.evalCausal,
	}
}

func (s *session) evalCausal(c *cli.Context) (err error) {
	if c.Int("seeds") < 1 {
		return fault.Usage("--seeds is %d", c.Int("seeds")).Next("give at least 1")
	}
	dir := c.String("out")
	if dir == "" {
		dir, err = os.MkdirTemp("", "engram9-causal-")
	} else {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return fault.Usage("%w", err).Next("name a folder that you can write to with --out")
	}
	r, err := causal.Run(c.Context, c.Int("seeds"), s.log.progress)
	if err == nil {
		err = r.Keep(dir)
	}
	if err != nil {
		return err
	}
	return cmp.Or(s.report(struct {
		causal.Report
		Out string `json:"out"`
	}{r, filepath.ToSlash(dir)}, func() {
		s.out.line("A simulation over %d seeds. ΔU is the change in utility, with its 95%% interval.", r.Seeds)
		for _, card := range r.Scorecards {
			describeScorecard(s.out, card)
		}
		s.out.line("\nThe trials and pairs are in %s.", dir)
	}), belowFloor(r.BelowFloor))
}

func describeScorecard(out *printer, card causal.Scorecard) {
	out.line("\n%s", out.paint(bold, card.Scenario))
	out.line("  %-28s %-3s %6s %16s %11s %8s %9s %8s", "arm", "vs", "ΔU", "interval", "beneficial", "harmful", "attempts", "escapes")
	for _, c := range card.Comparisons {
		arm := string(c.Arm[:2]) + strings.ToLower(strings.ReplaceAll(string(c.Arm[2:]), "_", " "))
		out.line("  %-28s %-3.2s %+6.2f %+7.2f to %+.2f %11.2f %8.2f %9d %8d",
			arm, string(c.Control), c.DeltaU, c.Interval[0], c.Interval[1], c.Beneficial, c.Harmful, c.Attempts, c.Escapes)
	}
}

func evolutionCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "evolution",
		Usage:       "simulate a changing project, beside a notes file and no memory",
		Description: "Exits 1 if engram9 falls below a floor. The floors are set by the other two in the same run.",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "episodes", Value: evolution.Episodes, Usage: "the `NUMBER` of days to play"},
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "the `NUMBER` that the project is drawn from"},
		},
		Before: expect(0, 0),
		Action: func(c *cli.Context) error {
			if c.Int("episodes") < evolution.MinEpisodes {
				return fault.Usage("--episodes is %d", c.Int("episodes")).Next("play at least %d", evolution.MinEpisodes)
			}
			r, err := evolution.Run(c.Context, c.Int("episodes"), c.Uint64("seed"), s.log.progress)
			if err != nil {
				return err
			}
			return cmp.Or(s.report(r, func() { describeEvolution(s.out, r) }), belowFloor(r.BelowFloor))
		},
	}
}

func describeEvolution(out *printer, r evolution.Report) {
	out.line("A simulation of %d episodes and %d tasks. In brackets is how many cases a figure is of.", r.Episodes, r.Tasks)
	out.line("\n%-24s %12s %12s %12s", "", "engram9", "notes file", "no memory")
	row := func(name, format string, means ...evolution.Mean) {
		cells := []any{name}
		for _, m := range means {
			cell := "-"
			if m.Value != nil {
				cell = fmt.Sprintf(format+" (%d)", *m.Value, m.Of)
			}
			cells = append(cells, cell)
		}
		out.line("%-24s %12s %12s %12s", cells...)
	}
	e, n, none := r.Engram9, r.Notes, r.NoMemory
	row("reuse rate", "%.2f", e.Reuse, n.Reuse, none.Reuse)
	row("stale-catch rate", "%.2f", e.StaleCatch, n.StaleCatch, none.StaleCatch)
	row("temporal accuracy", "%.2f", e.Temporal, n.Temporal, none.Temporal)
	row("success after recall", "%.2f", e.Success, n.Success, none.Success)
	row("second attempt, tokens", "%.0f", e.SecondAttempt, n.SecondAttempt, none.SecondAttempt)
}

func locomoCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "locomo", ArgsUsage: "FILE",
		Usage:  "measure recall on LoCoMo's conversations, beside plain BM25",
		Flags:  []cli.Flag{&cli.IntFlag{Name: "k", Value: 10, Usage: "count the top `N` hits"}},
		Before: expect(1, 1),
		Action: s.evalLoCoMo,
	}
}

func (s *session) evalLoCoMo(c *cli.Context) error {
	if c.Int("k") < 1 {
		return fault.Usage("-k is %d", c.Int("k")).Next("count at least one hit")
	}
	name := c.Args().First()
	data, err := readBenchmark(name, "name a LoCoMo file in UTF-8, such as locomo10.json")
	if err != nil {
		return err
	}
	r, err := eval.LoCoMo(c.Context, name, data, c.Int("k"), s.log.progress)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		s.out.line("LoCoMo evidence recall at %d: %s, %s", r.K, wording.Count(len(r.Conversations), "conversation"), wording.Count(r.Turns, "turn"))
		s.out.line("\n%-14s %9s %8s %6s", "", "questions", "engram9", "BM25")
		r.Name = "overall"
		for i, group := range [][]eval.Score{{r.Score}, r.Categories, r.Conversations} {
			if i > 0 {
				s.out.line("")
			}
			for _, score := range group {
				s.out.line("%-14s %9d %8.3f %6.3f", score.Name, score.Questions, score.Recall, score.BM25)
			}
		}
	})
}

// readBenchmark returns the text of a benchmark's file. The hint says which to name.
func readBenchmark(name, hint string) ([]byte, error) {
	data, err := textfile.Limit{MiB: 64, Of: "a benchmark's file", Hint: "split it"}.ReadFile(name)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, fault.Usage("%w", fault.Pathless(err)).At(name, 0).Next("%s", hint)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fault.New("%w", err).At(name, 0).Next("%s", hint)
	}
	return []byte(text), nil
}

func sdeBenchCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "sde-bench", ArgsUsage: "DIR",
		Usage:  "measure whether a task's rule reaches the agent whole, beside plain BM25",
		Flags:  []cli.Flag{&cli.StringFlag{Name: "repo", Value: ".", Usage: "put the tasks' commits among the 400 newest of the repository in `DIR`", TakesFile: true}},
		Before: expect(1, 1),
		Action: s.evalSDEBench,
	}
}

func (s *session) evalSDEBench(c *cli.Context) error {
	name := filepath.Join(c.Args().First(), "tasks.json")
	data, err := readBenchmark(name, "name the folder that has tasks.json")
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	r, err := eval.SDEBench(c.Context, name, data, c.String("repo"), program, s.log.progress)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		s.out.line("Tasks whose whole rule was served, among %s", wording.Count(r.Background, "other commit"))
		s.out.line("\n%-8s %6s %8s %5s %13s %10s", "", "tasks", "context", "hook", "BM25 context", "BM25 hook")
		for _, k := range r.Kinds {
			s.out.line("%-8s %6d %8d %5d %13d %10d", k.Kind, k.Tasks, k.Engram9.Context, k.Engram9.Hook, k.BM25.Context, k.BM25.Hook)
		}
		for _, k := range r.Kinds {
			if len(k.Missed) > 0 {
				s.out.line("\nMissed: %s", strings.Join(k.Missed, ", "))
			}
		}
	})
}

func sessionsCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "sessions", ArgsUsage: "DIR",
		Usage:  "measure whether what a user said in real sessions comes back, beside plain BM25",
		Before: expect(1, 1),
		Action: func(c *cli.Context) error {
			name := filepath.Join(c.Args().First(), "sessions.json")
			data, err := readBenchmark(name, "name the folder that has sessions.json")
			program, programErr := os.Executable()
			if err = cmp.Or(err, programErr); err != nil {
				return err
			}
			r, err := eval.Sessions(c.Context, name, data, program, s.log.progress)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				s.out.line("After %s, of %s:", wording.Count(r.Sessions, "session"), wording.Count(r.Items.Tasks, "item"))
				s.out.line("  a context had %d, and the prompt hook gave %d. BM25 over the user's turns had %d.", r.Items.Engram9.Context, r.Items.Engram9.Hook, r.Items.BM25.Context)
				s.out.line("The hook was silent for %d of %s.", r.Silent, wording.Count(r.Quiet, "quiet prompt"))
			})
		},
	}
}
