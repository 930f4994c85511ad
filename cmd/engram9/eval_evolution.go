package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval/evolution"
	"github.com/engram9/engram9/internal/fault"
)

func (s *session) evolutionCommand() *cli.Command {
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
			return cmp.Or(s.report(r, func() { s.describeEvolution(r) }), belowFloor(r.BelowFloor))
		},
	}
}

func (s *session) describeEvolution(r evolution.Report) {
	s.out.line("A simulation of %d episodes and %d tasks. In brackets is how many cases a figure is of.", r.Episodes, r.Tasks)
	s.out.line("\n%-24s %12s %12s %12s", "", "engram9", "notes file", "no memory")
	row := func(name, format string, means ...evolution.Mean) {
		cells := []any{name}
		for _, m := range means {
			cell := "-"
			if m.Value != nil {
				cell = fmt.Sprintf(format+" (%d)", *m.Value, m.Of)
			}
			cells = append(cells, cell)
		}
		s.out.line("%-24s %12s %12s %12s", cells...)
	}
	e, n, none := r.Engram9, r.Notes, r.NoMemory
	row("reuse rate", "%.2f", e.Reuse, n.Reuse, none.Reuse)
	row("stale-catch rate", "%.2f", e.StaleCatch, n.StaleCatch, none.StaleCatch)
	row("temporal accuracy", "%.2f", e.Temporal, n.Temporal, none.Temporal)
	row("success after recall", "%.2f", e.Success, n.Success, none.Success)
	row("second attempt, tokens", "%.0f", e.SecondAttempt, n.SecondAttempt, none.SecondAttempt)
}
