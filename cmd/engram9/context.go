package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func contextCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "context", ArgsUsage: "[QUESTION]",
		Usage: "pack what an agent should know into a budget",
		Description: `Any mandate comes first, then the pinned facts, the intentions that are due, and the best answers to
the question or, without one, stated facts and rule files. Each has its id, for "engram9 show" and "engram9 outcome".`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "budget", Value: 1500, Usage: "at most `TOKENS`, of four bytes each"},
			&cli.StringFlag{Name: "path", Usage: "the `FILE` that is being worked on", TakesFile: true},
			readScope(fact.All),
		},
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			if c.Int("budget") < 1 {
				return fault.Usage("--budget is %d", c.Int("budget")).Next("allow at least one token")
			}
			r, err := store.Context(c.Context, memory.Task{Question: phrase(c), Path: c.String("path"), Budget: c.Int("budget")})
			if err != nil {
				return err
			}
			return s.report(r, func() {
				if r.Context != "" {
					s.out.block("", strings.TrimSuffix(r.Context, "\n"))
				}
			})
		}),
	}
}
