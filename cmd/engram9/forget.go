package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
)

func (s *session) forgetCommand() *cli.Command {
	return &cli.Command{
		Name: "forget", ArgsUsage: "ID",
		Usage: "retract a wrong fact, or end one that no longer holds",
		Description: `ID may be any unique end of an id. The fact's text stays in its history. Retracting a
fact brings back whatever it had replaced; ending it does not.

--purge is for a leak. It takes the text, and what was made from it, out of the log, the pages
and the cache, leaves a sealed tombstone, and says how to take it out of git's history.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "reason", Usage: "`WHY`, for its history"},
			switchFlag("ended", "it was true, and no longer is"),
			switchFlag("purge", "take its text out of the store"),
			&cli.StringFlag{Name: "actor", Usage: "`WHO` says so; by default git's user name"},
		},
		Before: expect(1, 1),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			opts := memory.ForgetOptions{Reason: c.String("reason"), Ended: c.Bool("ended"), Actor: c.String("actor")}
			if c.Bool("purge") {
				return s.purge(c, store, opts)
			}
			r, err := store.Forget(c.Context, c.Args().First(), opts)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				verb := "Retracted"
				if opts.Ended {
					verb = "Ended"
				}
				if r.Already {
					verb += " already"
				}
				for _, f := range r.Forgotten {
					s.out.fact(verb+":", f)
				}
				for _, f := range r.Revived {
					s.out.fact("Current again:", f)
				}
				s.out.commit(r.Written)
			})
		}),
	}
}
