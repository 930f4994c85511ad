package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval/demo"
)

func demoCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "demo", ArgsUsage: "[DIR]",
		Usage: "show a correction in one session that the next one knows",
		Description: `DIR is a new temporary folder unless given. The sessions are scripted; the hooks and the
store are real. The demo has a key and settings of its own, and writes nothing outside DIR.`,
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			tour, err := demo.Build(c.Context, program, c.Args().First())
			if err != nil {
				return err
			}
			return s.report(tour, func() { describeTour(s.out, tour) })
		},
	}
}

func describeTour(out *printer, t demo.Tour) {
	for i, scene := range t.Scenes {
		out.line("%d. %s", i+1, out.paint(bold, scene.Title))
		for _, step := range scene.Steps {
			out.line("   %s", out.paint(green, step.Input))
			if step.Output != "" {
				out.block("     ", step.Output)
			}
		}
		out.line("")
	}
	out.line("The sessions were scripted; the hooks and the store are real. Look around in %s.", t.Dir)
	out.line(`In your own repository, run "engram9 init" and "engram9 connect".`)
}
