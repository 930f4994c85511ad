package main

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/textfile"
	"github.com/engram9/engram9/internal/wording"
)

func (s *session) evalCommand() *cli.Command {
	return &cli.Command{
		Name: "eval", ArgsUsage: "locomo FILE",
		Usage:  "measure recall on a benchmark, in temporary stores",
		Flags:  []cli.Flag{&cli.IntFlag{Name: "k", Value: 10, Usage: "count the top `N` hits"}},
		Before: expect(1, -1),
		Action: func(c *cli.Context) error {
			switch suite := c.Args().First(); strings.ToLower(suite) {
			case "locomo":
				return s.evalLoCoMo(c)
			default:
				return fault.Usage("unknown suite %q", suite).Next("usage: %s", c.Command.UsageText)
			}
		},
	}
}

func (s *session) evalLoCoMo(c *cli.Context) error {
	if err := expect(2, 2)(c); err != nil {
		return err
	}
	if c.Int("k") < 1 {
		return fault.Usage("-k is %d", c.Int("k")).Next("count at least one hit")
	}
	name := c.Args().Get(1)
	data, err := os.ReadFile(name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Usage("%w", failure.Err).At(name, 0).Next("name a LoCoMo file, such as locomo10.json")
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return fault.New("%w", err).At(name, 0).Next("name a LoCoMo file, such as locomo10.json")
	}
	r, err := eval.LoCoMo(c.Context, name, []byte(text), c.Int("k"), s.log.progress)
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
