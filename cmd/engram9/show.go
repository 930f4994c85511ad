package main

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func showCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "show", ArgsUsage: "ID|SUBJECT|PAGE",
		Usage:  "print one fact, section, commit or page in full",
		Flags:  []cli.Flag{readScope(fact.All)},
		Before: expect(1, -1),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			b, err := store.Show(c.Context, phrase(c))
			if err != nil {
				return err
			}
			return s.report(b, func() {
				if b.IsPage() {
					s.out.block("", inert.Tags(strings.TrimSpace(strings.ReplaceAll(b.Text, "\r\n", "\n"))))
					if b.From != fact.Team {
						s.out.line("\n%s", s.out.details(string(b.From), b.Page))
					}
					return
				}
				describeItem(s.out, "", b.Item)
				s.out.fact("in conflict with:", b.Conflicts...)
				if b.SupersededBy != "" {
					s.out.line("for what replaced it: %s", wording.Command("show", naming.Brief(b.SupersededBy)))
				}
			})
		}),
	}
}

// describeItem prints an item after a lead, such as its rank, and indents the rest to match.
func describeItem(out *printer, lead string, it fact.Item) {
	indent := strings.Repeat(" ", len(lead))
	first, text := inert.Line(it.Heading), inert.Text(strings.TrimPrefix(it.Text, "# "+it.Heading+"\n"))
	if first == "" {
		first, text, _ = strings.Cut(text, "\n")
	}
	title := out.paint(bold, first)
	if len(it.Flags) > 0 {
		title += " " + out.paint(yellow, "["+strings.Join(it.Flags, ", ")+"]")
	}
	out.line("%s%s", lead, title)
	if text != "" {
		out.block(indent, text)
	}
	details := itemDetails(it)
	for i, detail := range details {
		details[i] = inert.Line(detail)
	}
	out.line("%s%s", indent, out.details(details...))
	out.fact(indent+"for you alone, it replaces:", it.Overrides...)
	for _, old := range it.Was {
		out.dated(indent+"was, possibly outdated:", old, it.From)
	}
	for _, next := range it.Later {
		out.dated(indent+"see the later:", next, it.From)
	}
	if it.Drift != "" {
		out.line("%s%s; if it still holds: %s", indent, it.Drift, wording.Command("review confirm", naming.Brief(it.ID)))
	}
	if it.Flagged("conflict") {
		out.line("%sif wrong: %s", indent, wording.Command("forget", naming.Brief(it.ID)))
	}
}

// itemDetails says where an item is from, who said it and when.
func itemDetails(it fact.Item) []string {
	source := cmp.Or(it.Source, it.Actor)
	if strings.HasPrefix(source, "../") {
		source = path.Base(source)
	}
	held := day(it.ValidFrom)
	if it.ValidTo != nil {
		held += " to " + day(*it.ValidTo)
	}
	where := it.Page
	if it.From != fact.Team {
		where = strings.TrimSuffix(string(it.From)+": "+it.Subject, ": ")
	}
	details := []string{where, source, held, it.Trust.String(), naming.Brief(it.ID)}
	switch {
	case it.IsPage():
		details = details[:1] // an authored page, of which the log knows nothing
	case it.From == fact.Docs:
		details = details[1:]
	case it.From == fact.Commits:
		details[0], details[1] = fmt.Sprintf("commit %.7s", it.Source), it.Actor
	}
	if len(it.AppliesTo) > 0 {
		details = append(details, "only for "+strings.Join(it.AppliesTo, ", "))
	}
	return details
}
