package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func inboxCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "inbox", ArgsUsage: "[dismiss ID…|--all]",
		Usage: "list what you have and your team lacks",
		Description: `Lists what your agents proposed and learned, the credit that they gave the team's facts, and your
own writes that git has since discarded. "engram9 share" gives them to the team. "inbox dismiss"
keeps an item private and stops offering it.`,
		Flags: []cli.Flag{switchFlag("all", "with dismiss, every item")},
		Action: func(c *cli.Context) error {
			switch {
			case c.Args().First() == "dismiss":
				return s.withStore(reading, s.dismiss)(c)
			case c.NArg() == 0 && !c.Bool("all"):
				return s.withStore(reading, s.inbox)(c)
			}
			return fault.Usage("unexpected argument %q", cmp.Or(c.Args().First(), "--all")).Next("usage: %s", c.Command.UsageText)
		},
	}
}

func (s *session) inbox(c *cli.Context, store *memory.Store) error {
	in, err := store.Inbox(c.Context)
	if err != nil {
		return err
	}
	return s.report(in, func() {
		for _, group := range groupOffers(in.Items) {
			describeOffers(s.out, group, listedLines)
			s.out.line("")
		}
		if len(in.Items) == 0 {
			s.out.line(emptyInbox)
		} else {
			s.out.wrapped(plain, "", wording.Count(len(in.Items), "item")+`. "engram9 share" asks about each, or give ids to "share" or "inbox dismiss".`)
		}
	})
}

const (
	emptyInbox  = "The inbox is empty."
	listedLines = 12 // of a long item, in the list
)

func (s *session) dismiss(c *cli.Context, store *memory.Store) error {
	r, err := store.Dismiss(c.Context, memory.Selection{IDs: c.Args().Tail(), All: c.Bool("all")})
	if err != nil {
		return err
	}
	return s.report(r, func() { describeDismissed(s.out, r) })
}

func describeDismissed(out *printer, r report.Dismissed) {
	if len(r.Dismissed) > 0 {
		out.line("Dismissed %s. Nothing is forgotten, and nothing is shared.", wording.Count(len(r.Dismissed), "item"))
	} else {
		out.line("Dismissed nothing.")
	}
}
