package main

import (
	"cmp"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
)

func (s *session) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", ArgsUsage: "[DIR]",
		Usage: "set up a store",
		Description: `DIR is "knowledge" at the top of the repository unless given. Outside a repository it
becomes one. In a clone that has a store already, init lets git verify its commits.`,
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			r, err := memory.Init(c.Context, cmp.Or(c.Args().First(), c.String("data")), s.options())
			if err != nil {
				return err
			}
			return s.report(r, func() {
				if !r.Created {
					s.out.line("%s is a store already, and git can verify its commits.", r.Store)
					return
				}
				s.out.line("Set up a store in %s. Writes on %s update its pages.", r.Store, r.Publish)
				s.out.line("")
				s.out.line(`  engram9 remember "The API listens on port 8080"`)
				s.out.line(`  engram9 ingest docs/ AGENTS.md`)
				s.out.line(`  engram9 recall "Which port does the API use?"`)
				if found, _ := memory.Find(c.Context, "."); filepath.ToSlash(found) != r.Store {
					s.out.line("")
					s.out.line("From this folder, name it with --data or ENGRAM9_DATA.")
				}
			})
		},
	}
}
