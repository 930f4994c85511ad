package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
)

func upgradeCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "upgrade",
		Usage: "bring a store up to this release",
		Description: `Updates the store's git rules, workflow and pages, in one commit. Your own lines stay, and
hand edits to pages are adopted. Teammates on the release before can still read and write.`,
		Before: expect(0, 0),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			r, err := store.Upgrade(c.Context)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				describeEdits(s.out, r.Edits)
				switch {
				case r.Deferred:
					s.out.line(`The upgrade is not committed yet: run "engram9 upgrade" again.`)
				case r.Commit == "":
					s.out.line("Nothing to upgrade.")
				default:
					s.out.line("Updated %s.", wording.List(r.Changed, 5))
					s.out.committed(r.Commit)
				}
			})
		}),
	}
}
