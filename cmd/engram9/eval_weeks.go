package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval"
	"github.com/engram9/engram9/internal/fault"
)

func weeksCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "weeks", ArgsUsage: "DIR",
		Usage: "measure corrections, look-alikes, questions and pages on facts that have no keys",
		Description: `DIR/weeks.json has "projects", each with a name, facts and questions. A fact has a text, a topic,
and perhaps the index of one that it replaces or is like. A question has an answer, which
lists indexes of facts, and overlap, if it shares a word with one.`,
		Flags: []cli.Flag{&cli.StringFlag{
			Name: "instructions", TakesFile: true,
			Usage: "the Markdown files in `FOLDER` have bullets that must all stay; by default DIR/../agent-instructions/files",
		}},
		Before: expect(1, 1),
		Action: s.evalWeeks,
	}
}

func (s *session) evalWeeks(c *cli.Context) error {
	name := c.Args().First()
	if filepath.Ext(name) != ".json" {
		name = filepath.Join(name, "weeks.json")
	}
	data, err := readBenchmark(name, "name the folder that has weeks.json")
	if err != nil {
		return err
	}
	projects, err := eval.ParseProjects(data)
	if err != nil {
		return fault.New("%w", err).At(name, 0).Next("give projects that each have a name, facts and questions")
	}
	folder := filepath.Join(filepath.Dir(name), "..", "agent-instructions", "files")
	if c.IsSet("instructions") {
		folder = c.String("instructions")
	}
	files, err := os.ReadDir(folder)
	if err != nil && c.IsSet("instructions") {
		return fault.Usage("%w", fault.Pathless(err)).At(folder, 0).Next("name a folder of Markdown files")
	}
	var rules [][]string
	for _, f := range files {
		if filepath.Ext(f.Name()) != ".md" {
			continue
		}
		text, err := readBenchmark(filepath.Join(folder, f.Name()), "give Markdown in UTF-8")
		if err != nil {
			return err
		}
		rules = append(rules, eval.Bullets(string(text)))
	}
	r, err := eval.Weeks(c.Context, projects, rules, s.log.progress)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		row := func(name, result string) { s.out.line("%-44s %10s", name, result) }
		count := func(name string, c eval.Count) { row(name, fmt.Sprintf("%d of %d", c.N, c.Of)) }
		compared := func(name string, ours, bm25, grep eval.Count) {
			s.out.line("%-44s %10s %5d %5d", name, fmt.Sprintf("%d of %d", ours.N, ours.Of), bm25.N, grep.N)
		}
		s.out.line("%-44s %10s %5s %5s", "", "engram9", "BM25", "grep")
		compared("the correction comes first", r.CorrectionFirst, r.BM25.CorrectionFirst, r.Grep.CorrectionFirst)
		compared("questions that share a word, answered", r.Overlap, r.BM25.Overlap, r.Grep.Overlap)
		compared("questions in other words, answered", r.Paraphrase, r.BM25.Paraphrase, r.Grep.Paraphrase)
		count("corrected facts that are out", r.CorrectedOut)
		count("look-alike pairs with either out", r.LookAlikesOut)
		count("other facts that are out", r.OthersOut)
		count("bullets of instructions that are out", r.BulletsOut)
		row("pages, worst project", fmt.Sprint(r.Pages))
		row("pages with at most one fact, worst project", fmt.Sprintf("%.0f%%", 100*r.ThinPages))
		row("F1 of same page against same topic", fmt.Sprintf("%.2f", r.PageF1))
	})
}
