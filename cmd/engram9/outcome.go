package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func outcomeCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "outcome", ArgsUsage: "ID… --success|--failure",
		Usage: "credit the facts that a task used with how it went",
		Description: `A fact's reliability is (wins+1)/(uses+2). Reliable facts rank a little higher, and one
that keeps failing comes up in "engram9 review".`,
		Flags: []cli.Flag{
			switchFlag("success", "the task succeeded"),
			switchFlag("failure", "the task failed"),
			&cli.StringFlag{Name: "note", Usage: "`WHAT` the task was, or what went wrong"},
			actorFlag("`WHO` says so"),
			writeScope("the fact's own"),
		},
		Before: func(c *cli.Context) error {
			if c.Bool("success") == c.Bool("failure") {
				return fault.Usage("give one of --success and --failure").Next("usage: %s", c.Command.UsageText)
			}
			return expect(1, -1)(c)
		},
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			r, err := store.Outcome(c.Context, memory.Outcome{
				Facts: c.Args().Slice(), Success: c.Bool("success"), Note: c.String("note"), Actor: c.String("actor"),
			})
			if err != nil {
				return err
			}
			return s.report(r, func() {
				for _, f := range r.Facts {
					s.out.fact("Used:", f.Ref)
					s.out.line("  %s", reliability(f.Credit))
				}
				s.out.commit(r.Written)
			})
		}),
	}
}

func reliability(f fact.Credit) string {
	return fmt.Sprintf("reliability %.2f: worked %d of %d", f.Reliability, f.Wins, f.Uses)
}
