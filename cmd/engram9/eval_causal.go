package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval/causal"
	"github.com/engram9/engram9/internal/fault"
)

func (s *session) causalCommand() *cli.Command {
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
			s.describeScorecard(card)
		}
		s.out.line("\nThe trials and pairs are in %s.", dir)
	}), belowFloor(r.BelowFloor))
}

func (s *session) describeScorecard(card causal.Scorecard) {
	s.out.line("\n%s", s.out.paint(bold, card.Scenario))
	s.out.line("  %-28s %-3s %6s %16s %11s %8s %9s %8s", "arm", "vs", "ΔU", "interval", "beneficial", "harmful", "attempts", "escapes")
	for _, c := range card.Comparisons {
		arm := string(c.Arm[:2]) + strings.ToLower(strings.ReplaceAll(string(c.Arm[2:]), "_", " "))
		s.out.line("  %-28s %-3.2s %+6.2f %+7.2f to %+.2f %11.2f %8.2f %9d %8d",
			arm, string(c.Control), c.DeltaU, c.Interval[0], c.Interval[1], c.Beneficial, c.Harmful, c.Attempts, c.Escapes)
	}
}
