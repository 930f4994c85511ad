package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

func shareCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "share", ArgsUsage: "[ID…|--all]",
		Usage: "give items of your inbox to the team, as one signed commit",
		Description: `With no argument on a terminal, it asks about each item: share, edit, dismiss or skip.
A shared fact keeps who said it, its trust, its date and what it replaces, and counts as
confirmed by you. Nothing of the session that it came from goes with it.`,
		Flags: []cli.Flag{
			switchFlag("all", "every item; on a terminal, it shows them and asks once"),
			&cli.StringFlag{Name: "scope", Usage: "the `LAYER` to share to: team or global; by default the one that was proposed"},
		},
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) (err error) {
			sel := memory.Selection{IDs: c.Args().Slice(), All: c.Bool("all")}
			if sel.To, err = fact.ParseScope("--scope", c.String("scope"), fact.Team, fact.Global); err != nil {
				return err
			}
			if keys, ok := s.keyboard(); ok && c.NArg() == 0 {
				return s.askAboutInbox(c.Context, store, keys, sel)
			} else if c.NArg() == 0 && !sel.All {
				return fault.Usage("no item is named, and there is no terminal to ask on").
					Next(`list them with "engram9 inbox", then run "engram9 share ID…" or "engram9 share --all"`)
			}
			r, err := store.Share(c.Context, sel)
			if err != nil {
				return err
			}
			return s.report(r, func() { describeShared(s.out, r) })
		}),
	}
}

func describeShared(out *printer, r report.Shared) {
	for _, o := range r.Details {
		role := "Shared:"
		switch {
		case o.Why == fact.Credited:
			role = "Shared " + wording.Count(o.Uses, "outcome") + " of:"
		case o.Why == fact.Discarded:
			role = "Brought back:"
		case o.To == fact.Global:
			role = "For all your projects:"
		}
		if out.fact(role, fact.Ref{ID: o.ID, Text: o.Text}); len(o.With) > 0 {
			out.line("  and %d more, written with it", len(o.With))
		}
		if o.Editable || o.Why == fact.Discarded {
			out.fact("  replaces:", o.Replaces...)
		}
		if o.Caution != "" {
			out.wrapped(yellow, "  ", o.Caution)
		}
	}
	if len(r.Details) == 0 {
		out.line("Nothing to share.")
	}
	out.commit(r.Written)
}
