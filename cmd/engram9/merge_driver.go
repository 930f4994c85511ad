package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/store/pages"
)

func mergeDriverCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "merge-driver", ArgsUsage: "BASE OURS THEIRS",
		Usage: "tell git which side of a compiled page to keep",
		Description: `Git runs this during a merge. It prints "ours" or "theirs" if the compiler alone wrote both
files, and otherwise nothing. Any write sets it up in the clone's git config.`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "path", Usage: "the `FILE` being merged, from the top of the repository"}},
		Before: expect(3, 3),
		Action: func(c *cli.Context) (err error) {
			var versions [3][]byte
			for i := range versions {
				if versions[i], err = os.ReadFile(c.Args().Get(i)); err != nil {
					return err
				}
			}
			side := pages.Choose(c.String("path"), versions[0], versions[1], versions[2])
			return s.report(struct {
				Keep pages.Side `json:"keep"`
			}{side}, func() { s.out.line("%s", side) })
		},
	}
}
