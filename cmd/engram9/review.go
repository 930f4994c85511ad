package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
)

func (s *session) reviewCommand() *cli.Command {
	return &cli.Command{
		Name:   "review",
		Usage:  "list the facts that need a person's judgement",
		Before: expect(0, 0),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			r, err := store.Review(c.Context)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				for i, item := range r.Items {
					if i > 0 {
						s.out.line("")
					}
					s.describeReview(item)
				}
				if len(r.Items) == 0 {
					s.out.line("Nothing needs review.")
				}
			})
		}),
	}
}

func (s *session) describeReview(item memory.ReviewItem) {
	s.out.line("%s %s", s.out.paint(yellow, item.Reason), s.out.details(item.Details[0].Page, item.Details[0].Key))
	for _, d := range item.Details {
		s.out.fact(" ", d.Fact)
		s.out.line("    if wrong: %s", d.Forget)
	}
}
