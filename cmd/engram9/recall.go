package main

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// excerptLines is how much of a long fact a hit shows.
const excerptLines = 4

func recallCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "recall", ArgsUsage: "QUESTION",
		Usage: "find the current facts that answer a question",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "k", Value: 8, Usage: "show at most `N` facts"},
			&cli.StringFlag{Name: "path", Usage: "only what is about this `FILE` or the folders above it; the question is then optional", TakesFile: true},
			&cli.StringFlag{Name: "as-of", Usage: "ask what was true at `TIME`"},
			&cli.StringFlag{Name: "known-at", Usage: "go by what had been recorded by `TIME`"},
			switchFlag("answer", "begin with a cited answer: a model's if one is chosen, else quotations"),
			switchFlag("explain", "show the signals behind each rank"),
			readScope(fact.All),
		},
		Before: func(c *cli.Context) error {
			if c.String("path") != "" {
				return nil
			}
			return expect(1, -1)(c)
		},
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) (err error) {
			q := memory.Query{Question: phrase(c), Path: c.String("path"), Limit: c.Int("k"), Explain: c.Bool("explain"), Answer: c.Bool("answer")}
			if q.Limit < 1 {
				return fault.Usage("-k is %d", q.Limit).Next("ask for at least one fact")
			}
			if q.AsOf, err = timeFlag(c, "as-of"); err != nil {
				return err
			}
			if q.KnownAt, err = timeFlag(c, "known-at"); err != nil {
				return err
			}
			r, err := store.Recall(c.Context, q)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				if r.Answer != nil {
					s.out.block("", inert.Text(r.Answer.Text))
					if r.Model != "" {
						s.out.line("%s", s.out.details("written by "+r.Model, fmt.Sprintf("%d tokens in, %d out", r.Tokens.Input, r.Tokens.Output)))
					}
					if len(r.Hits) > 0 {
						s.out.line("")
					}
				}
				if r.Time != nil {
					s.out.line("%s\n", s.out.paint(faint, r.Time.Text))
				}
				keywords := search.Terms(q.Question)
				for i, h := range r.Hits {
					describeHit(s.out, i+1, h, keywords)
				}
				if len(r.Hits) == 0 && r.Answer == nil {
					s.log.notice("nothing in memory matches that", "")
				}
			})
		}),
	}
}

func describeHit(out *printer, rank int, h memory.Hit, keywords []string) {
	if rank > 1 {
		out.line("")
	}
	number := strconv.Itoa(rank) + ". "
	indent := strings.Repeat(" ", len(number))
	text := inert.Text(search.Excerpt(h.Text, keywords, excerptLines))
	title := out.paint(bold, inert.Line(h.Heading))
	if h.Heading == "" {
		first, rest, _ := strings.Cut(text, "\n")
		title, text = out.paint(bold, first), rest
	}
	if len(h.Flags) > 0 {
		title += " " + out.paint(yellow, "["+strings.Join(h.Flags, ", ")+"]")
	}
	out.line("%s%s", number, title)
	if text != "" {
		out.block(indent, text)
	}
	source := cmp.Or(h.Source, h.Actor)
	if strings.HasPrefix(source, "../") {
		source = path.Base(source)
	}
	held := day(h.ValidFrom)
	if h.ValidTo != nil {
		held += " to " + day(*h.ValidTo)
	}
	where := h.Page
	if h.From != fact.Team {
		where = strings.TrimSuffix(string(h.From)+": "+h.Subject, ": ")
	}
	details := []string{where, source, held, h.Trust.String(), naming.Brief(h.ID)}
	switch {
	case h.IsPage():
		details = details[:1] // an authored page, of which the log knows nothing
	case h.From == fact.Docs:
		details = details[1:]
	case h.From == fact.Commits:
		details[0], details[1] = fmt.Sprintf("commit %.7s", h.Source), h.Actor
	}
	if len(h.AppliesTo) > 0 {
		details = append(details, "only for "+strings.Join(h.AppliesTo, ", "))
	}
	out.line("%s%s", indent, out.details(details...))
	if len(h.Signals) > 0 {
		factors := make([]string, len(h.Signals))
		for i, signal := range h.Signals {
			factors[i] = fmt.Sprint(signal.Name, " ", signal.Factor)
		}
		out.line("%sscore %.2f from %s", indent, h.Score, strings.Join(factors, " × "))
	}
	out.fact(indent+"for you alone, it replaces:", h.Overrides...)
	if h.Drift != "" {
		out.line("%s%s; if it still holds: %s", indent, h.Drift, wording.Command("review confirm", naming.Brief(h.ID)))
	}
	if h.Flagged("conflict") {
		out.line("%sif wrong: %s", indent, wording.Command("forget", naming.Brief(h.ID)))
	}
}
