package main

import (
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/serve/hooks"
)

const hookName = "hook"

func hookCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: hookName, ArgsUsage: strings.Join(hooks.Names(), "|"),
		Usage: "answer one of a coding agent's hooks",
		Description: `Reads the hook's JSON on standard input. It gives the agent context, or distils the
conversation, and exits 0 whatever happens. "engram9 connect" sets the hooks up.`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "agent", Usage: "whose input and output these are, by `NAME`: " + strings.Join(hooks.Hosts(), ", ") + "; by default Claude Code's"}},
		Before: expect(1, 1),
		Action: func(c *cli.Context) error {
			debug.SetTraceback("crash") // Go would exit 2, which tells the host to block the agent
			if c.Args().First() == hooks.Worker {
				return hooks.Drain(c.Context, c.String("data"))
			}
			debug.SetGCPercent(800) // it is over in a moment, and the agent is waiting
			return hooks.Run(c.Context, c.Args().First(), c.String("agent"), c.String("data"), s.stdin, s.out)
		},
	}
}
