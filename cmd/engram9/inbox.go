package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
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
		for i, offer := range in.Items {
			describeOffer(s.out, fmt.Sprintf("%d. ", i+1), offer)
			s.out.line("")
		}
		if len(in.Items) == 0 {
			s.out.line(emptyInbox)
		} else {
			s.out.line(`"engram9 share" asks about each. Or: "engram9 share ID…", "engram9 inbox dismiss ID…".`)
		}
	})
}

const emptyInbox = "The inbox is empty."

// offerLines is how much of a long item is shown.
const offerLines = 12

func describeOffer(out *printer, number string, o fact.Offer) {
	indent := strings.Repeat(" ", len(number))
	first, rest, _ := strings.Cut(search.Excerpt(o.Text, nil, offerLines), "\n")
	if out.line("%s%s", number, out.paint(bold, first)); rest != "" {
		out.block(indent, rest)
	}
	why := map[fact.Why]string{
		fact.Proposed: "proposed by " + o.Actor, fact.Learned: "learned from " + o.Actor,
		fact.Discarded: "discarded: no branch has this write any more", fact.Credited: "credit for the team's fact",
	}[o.Why]
	var worked string
	if o.Uses > 0 {
		worked = fmt.Sprintf("worked %d of %d", o.Wins, o.Uses)
	}
	out.line("%s%s", indent, out.details(why, worked, o.Subject, day(o.At), naming.Brief(o.ID)))
	if o.To == fact.Global {
		out.line("%s%s", indent, out.paint(yellow, "for your global memory, in every project, and not for the team"))
	}
	if o.Editable {
		out.fact(indent+"would replace:", o.Replaces...)
	}
	out.fact(indent+"also said as:", o.Repeats...)
}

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
