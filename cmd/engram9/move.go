package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
)

func moveCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "move", ArgsUsage: "ID... SUBJECT",
		Usage: "file facts under another subject",
		Description: `A fact keeps its earlier values, credit, pin, ties, speaker, trust and dates, and stays in its
layer. Its old id still names it. SUBJECT may also be a page's path.`,
		Before: expect(2, -1),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			args := c.Args().Slice()
			r, err := store.With(memory.Scopes{}).Move(c.Context, args[:len(args)-1], args[len(args)-1])
			if err != nil {
				return err
			}
			return s.report(r, func() {
				for _, m := range r.Moved {
					s.out.fact("Moved to "+m.Page+":", m.Ref)
				}
				if len(r.Moved) == 0 {
					s.out.line("Nothing to move: it is there already.")
				}
				s.out.commit(r.Written)
			})
		}),
	}
}
