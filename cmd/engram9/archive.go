package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func archiveCommand(s *session) *cli.Command {
	return pageCommand(s, (*memory.Store).Archive, "Archived", "It is in the archive already.", &cli.Command{
		Name:  "archive",
		Usage: "set a page aside",
		Description: `Moves a compiled page to wiki/archive/. Its facts stay searchable and rank last, links to
it follow it, and a new fact brings it back.`,
	})
}

func restoreCommand(s *session) *cli.Command {
	return pageCommand(s, (*memory.Store).Restore, "Restored", "It is not in the archive.", &cli.Command{
		Name:        "restore",
		Usage:       "bring a page back from the archive",
		Description: `"compile --consolidate" does not archive it again until it has gained a fact.`,
	})
}

type mover func(*memory.Store, context.Context, string, memory.MoveOptions) (report.Moved, error)

func pageCommand(s *session, move mover, verb, already string, cmd *cli.Command) *cli.Command {
	cmd.ArgsUsage, cmd.Before = "PAGE|SUBJECT", expect(1, 1)
	cmd.Flags = []cli.Flag{
		&cli.StringFlag{Name: "reason", Usage: "`WHY`, for the log"},
		actorFlag("`WHO` says so"),
	}
	cmd.Action = s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
		r, err := move(store, c.Context, c.Args().First(), memory.MoveOptions{Reason: c.String("reason"), Actor: c.String("actor")})
		if err != nil {
			return err
		}
		return s.report(r, func() {
			for _, m := range r.Pages {
				s.out.line("%s %s to %s.", verb, m.From, m.To)
			}
			if len(r.Pages) == 0 {
				s.out.line("%s", already)
			}
			s.out.commit(r.Written)
		})
	})
	return cmd
}
