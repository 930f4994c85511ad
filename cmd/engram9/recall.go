package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/search"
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
	h.Text = search.Excerpt(h.Text, keywords, excerptLines)
	describeItem(out, number, h.Item)
	if len(h.Signals) > 0 {
		factors := make([]string, len(h.Signals))
		for i, signal := range h.Signals {
			factors[i] = fmt.Sprint(signal.Name, " ", signal.Factor)
		}
		out.line("%sscore %.2f from %s", indent, h.Score, strings.Join(factors, " × "))
	}
}
