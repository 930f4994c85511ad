package main

import (
	"fmt"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func listCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "list", ArgsUsage: "[SUBJECT|PAGE]",
		Usage: "list the pages, or the current facts of one",
		Flags: []cli.Flag{readScope(fact.All)},
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			l, err := store.List(c.Context, phrase(c))
			if err != nil {
				return err
			}
			return s.report(l, func() {
				describeTopics(s.out, l.Pages)
				for i, it := range l.Facts {
					it.Text = search.Excerpt(it.Text, nil, excerptLines)
					describeItem(s.out, "- ", it)
					if i < len(l.Facts)-1 {
						s.out.line("")
					}
				}
				if len(l.Pages)+len(l.Facts) == 0 {
					s.log.notice("there is no current fact to list", "")
				}
			})
		}),
	}
}

// subjectColumn is the most that a subject is padded to.
const subjectColumn = 32

func describeTopics(out *printer, topics []fact.Topic) {
	width := 0
	for _, t := range topics {
		width = max(width, min(utf8.RuneCountInString(t.Subject), subjectColumn))
	}
	for _, t := range topics {
		size, layer := wording.Count(t.Facts, "fact"), ""
		if t.Facts == 0 {
			size = "written by hand"
		}
		if t.From != fact.Team {
			layer = string(t.From)
		}
		out.line("%s  %s", out.paint(bold, fmt.Sprintf("%-*s", width, inert.Line(t.Subject))), out.details(size, layer, t.Path))
	}
}
