package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func reviewCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "review", ArgsUsage: "[confirm ID… | keep ID…]",
		Usage: "list the facts that need a person's judgement",
		Description: `Lists conflicts, agents' objections, possible conflicts, unreliable, expired or drifted facts, broken
seals and outdated copies of files, each with the commands that settle it. "review confirm" records
that you have checked a fact, and that it holds. "review keep" records that both facts of a
possible conflict are true.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "note", Usage: "with confirm or keep, `HOW` it was checked"},
			actorFlag("with confirm or keep, `WHO` checked"),
			readScope(fact.All),
		},
		Action: func(c *cli.Context) error {
			switch {
			case c.NArg() == 0:
				return s.withStore(reading, s.review)(c)
			case c.Args().First() == "confirm", c.Args().First() == "keep":
				return s.withStore(reading, s.confirm)(c)
			}
			return fault.Usage("unexpected argument %q", c.Args().First()).Next("usage: %s", c.Command.UsageText)
		},
	}
}

func (s *session) review(c *cli.Context, store *memory.Store) error {
	r, err := store.Review(c.Context)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		for i, item := range r.Items {
			if i > 0 {
				s.out.line("")
			}
			describeReview(s.out, item)
		}
		if len(r.Items) == 0 {
			s.out.line("Nothing needs review.")
		}
	})
}

func describeReview(out *printer, item fact.ReviewItem) {
	if item.File != "" {
		describeWithheld(out, item)
		return
	}
	first, why := item.Details[0], item.Drift
	switch item.Reason {
	case fact.Unreliable:
		why = reliability(first.Credit)
	case fact.Stale:
		why = "due to end on " + day(*first.ValidTo)
	case fact.Objected:
		why = "by " + item.Objection.Byline
	}
	out.line("%s %s", out.paint(yellow, string(item.Reason)), out.details(first.Page, first.Key, why))
	remedies := make(map[string][]fact.Remedy)
	for _, remedy := range item.Commands {
		remedies[remedy.Fact] = append(remedies[remedy.Fact], remedy)
	}
	for i, d := range item.Details {
		switch o := item.Objection; {
		case o != nil && i > 0:
			out.fact("  instead:", d.Ref)
		case o != nil && o.Reason != "":
			out.fact(" ", d.Ref)
			out.line("    the agent says: %s", o.Reason)
		default:
			out.fact(" ", d.Ref)
		}
		if d.From != fact.Team {
			out.line("    from your %s memory", string(d.From))
		}
		for _, remedy := range remedies[d.ID] {
			out.line("    if %s: %s", remedy.If, remedy.Command)
			out.fact("      which brings back:", remedy.Revives...)
		}
	}
}

// shownOfAFile is the most outdated copies that are quoted, unless each needs a command of its own.
const shownOfAFile = 5

// describeWithheld prints a broken log file, or a file's outdated copies.
func describeWithheld(out *printer, item fact.ReviewItem) {
	if item.Reason == fact.BrokenSeal {
		out.line("%s %s", out.paint(yellow, string(item.Reason)), out.details(item.File, item.Why))
	} else {
		out.line("%s %s", out.paint(yellow, string(item.Reason)), out.details(item.Why, wording.Count(len(item.Facts), "fact")+" withheld"))
	}
	for i, d := range item.Details {
		if len(item.Commands) == len(item.Details) && item.Commands[i].Fact == d.ID {
			out.fact(" ", d.Ref)
			out.line("    if %s: %s", item.Commands[i].If, item.Commands[i].Command)
		} else if i < shownOfAFile {
			out.fact(" ", d.Ref)
		}
	}
	if remedy := item.Commands[0]; remedy.Fact == "" {
		out.line("    if %s: %s", remedy.If, remedy.Command)
	}
}

func (s *session) confirm(c *cli.Context, store *memory.Store) error {
	record, done := store.Confirm, "Confirmed:"
	if c.Args().First() == "keep" {
		record, done = store.Keep, "Kept:"
	}
	r, err := record(c.Context, c.Args().Tail(), memory.ConfirmOptions{Note: c.String("note"), Actor: c.String("actor")})
	if err != nil {
		return err
	}
	return s.report(r, func() {
		s.out.fact(done, r.Facts...)
		s.out.commit(r.Written)
	})
}
