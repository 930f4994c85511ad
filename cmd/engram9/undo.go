package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// maxReversals is how many facts an undo names.
const maxReversals = 10

func undoCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "undo",
		Usage: "take back your last write",
		Description: `Takes back the last write that you or your agent made in this clone, in any layer, by new events.
Each further undo goes one write further back. A purge cannot be undone.`,
		Flags:  []cli.Flag{readScope(fact.All)},
		Before: expect(0, 0),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			r, err := store.Undo(c.Context)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				s.out.line("Undid your write of %s.", r.At.Local().Format("2006-01-02 15:04"))
				for _, change := range r.Undone[:min(len(r.Undone), maxReversals)] {
					s.out.fact("  "+string(change.Effect)+":", change.Ref)
				}
				if more := len(r.Undone) - maxReversals; more > 0 {
					s.out.line("  and %d more", more)
				} else if len(r.Undone) == 0 {
					s.out.line("  That changes no fact, as later writes have overtaken it.")
				}
				s.out.fact("  back in your personal memory:", r.Personal...)
				s.out.commit(r.Written)
				if len(r.Personal) > 0 && slices.ContainsFunc(r.Undone, func(c report.Reversal) bool { return c.Effect == report.Withdrawn }) {
					s.log.notice("what was retracted can still be read in the log", `"engram9 forget --purge ID" takes a text out`)
				}
			})
		}),
	}
}
