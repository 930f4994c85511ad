package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/eval"
	"github.com/engram9/engram9/internal/eval/causal"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
)

func evalCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "eval",
		Usage:       "measure what memory is worth, in temporary stores",
		Subcommands: []*cli.Command{causalCommand(s), locomoCommand(s), sdeBenchCommand(s), sessionsCommand(s), weeksCommand(s)},
	}
}

func causalCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "causal",
		Usage:       "simulate matched trials with and without execution memory",
		Description: "Exits 1 if memory does not help, if memory that should be inert is not, or if anything escapes a grant.",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "seeds", Value: causal.Seeds, Usage: "the `NUMBER` of worlds for each scenario"},
			&cli.StringFlag{Name: "out", Usage: "keep the trials and pairs in `DIR`; by default a new temporary one", TakesFile: true},
		},
		Before: expect(0, 0),
		Action: s.evalCausal,
	}
}

func (s *session) evalCausal(c *cli.Context) (err error) {
	if c.Int("seeds") < 1 {
		return fault.Usage("--seeds is %d", c.Int("seeds")).Next("give at least 1")
	}
	dir := c.String("out")
	if dir == "" {
		dir, err = os.MkdirTemp("", "engram9-causal-")
	} else {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return fault.Usage("%w", err).Next("name a folder that you can write to with --out")
	}
	r, err := causal.Run(c.Context, c.Int("seeds"), s.log.progress)
	if err == nil {
		err = r.Keep(dir)
	}
	if err != nil {
		return err
	}
	var failure error
	if len(r.BelowFloor) > 0 {
		failure = fault.New("below its floor: %s", strings.Join(r.BelowFloor, "; "))
	}
	return cmp.Or(s.report(struct {
		causal.Report
		Out string `json:"out"`
	}{r, filepath.ToSlash(dir)}, func() {
		s.out.line("A simulation over %d seeds. ΔU is the change in utility, with its 95%% interval.", r.Seeds)
		for _, card := range r.Scorecards {
			describeScorecard(s.out, card)
		}
		s.out.line("\nThe trials and pairs are in %s.", dir)
	}), failure)
}

func describeScorecard(out *printer, card causal.Scorecard) {
	out.line("\n%s", out.paint(bold, card.Scenario))
	out.line("  %-28s %-3s %6s %16s %11s %8s %9s %8s", "arm", "vs", "ΔU", "interval", "beneficial", "harmful", "attempts", "escapes")
	for _, c := range card.Comparisons {
		arm := string(c.Arm[:2]) + strings.ToLower(strings.ReplaceAll(string(c.Arm[2:]), "_", " "))
		out.line("  %-28s %-3.2s %+6.2f %+7.2f to %+.2f %11.2f %8.2f %9d %8d",
			arm, string(c.Control), c.DeltaU, c.Interval[0], c.Interval[1], c.Beneficial, c.Harmful, c.Attempts, c.Escapes)
	}
}

func locomoCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "locomo", ArgsUsage: "FILE",
		Usage:  "measure recall on LoCoMo's conversations, beside BM25 and grep",
		Flags:  []cli.Flag{&cli.IntFlag{Name: "k", Value: 10, Usage: "count the top `N` hits"}},
		Before: expect(1, 1),
		Action: s.evalLoCoMo,
	}
}

func (s *session) evalLoCoMo(c *cli.Context) error {
	if c.Int("k") < 1 {
		return fault.Usage("-k is %d", c.Int("k")).Next("count at least one hit")
	}
	name := c.Args().First()
	data, err := readBenchmark(name, "name a LoCoMo file in UTF-8, such as locomo10.json")
	if err != nil {
		return err
	}
	r, err := eval.LoCoMo(c.Context, name, data, c.Int("k"), s.log.progress)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		s.out.line("LoCoMo evidence recall at %d: %s, %s", r.K, wording.Count(len(r.Conversations), "conversation"), wording.Count(r.Turns, "turn"))
		s.out.line("\n%-14s %9s %8s %6s %6s", "", "questions", "engram9", "BM25", "grep")
		r.Name = "overall"
		for i, group := range [][]eval.Score{{r.Score}, r.Categories, r.Conversations} {
			if i > 0 {
				s.out.line("")
			}
			for _, score := range group {
				s.out.line("%-14s %9d %8.3f %6.3f %6.3f", score.Name, score.Questions, score.Recall, score.BM25, score.Grep)
			}
		}
	})
}

// readBenchmark returns the text of a benchmark's file. The hint says which to name.
func readBenchmark(name, hint string) ([]byte, error) {
	data, err := textfile.Limit{MiB: 64, Of: "a benchmark's file", Hint: "split it"}.ReadFile(name)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, fault.Usage("%w", fault.Pathless(err)).At(name, 0).Next("%s", hint)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fault.New("%w", err).At(name, 0).Next("%s", hint)
	}
	return []byte(text), nil
}

func sdeBenchCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "sde-bench", ArgsUsage: "DIR",
		Usage: "measure whether a task's rule reaches the agent whole, beside BM25 and grep",
		Description: `DIR/tasks.json has "tasks" and "decoys", which are chats as in "eval sessions". A task has an id,
a prompt and needs: regular expressions that must all match, whatever the case and spacing.
One of kind "commit" has a file, a commit (the message) and a cause (a later one). One of kind
"chat" or "amended" has chats; the expressions in newer must match before outdated does.`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "repo", Value: ".", Usage: "put the tasks' commits among the 400 newest of the repository in `DIR`", TakesFile: true}},
		Before: expect(1, 1),
		Action: s.evalSDEBench,
	}
}

func (s *session) evalSDEBench(c *cli.Context) error {
	name := filepath.Join(c.Args().First(), "tasks.json")
	data, err := readBenchmark(name, "name the folder that has tasks.json")
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	r, err := eval.SDEBench(c.Context, name, data, c.String("repo"), program, s.log.progress)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		s.out.line("Tasks whose whole rule was served, among %s", wording.Count(r.Background, "other commit"))
		describeHeld(s.out, r.Kinds...)
		for _, k := range r.Kinds {
			if len(k.Missed) > 0 {
				s.out.line("\nMissed: %s", strings.Join(k.Missed, ", "))
			}
		}
	})
}

func describeHeld(out *printer, scores ...eval.KindScore) {
	out.line("\n%-8s %-8s %4s %8s %5s %5s", "", "", "of", "engram9", "BM25", "grep")
	for _, k := range scores {
		out.line("%-8s %-8s %4d %8d %5d %5d", k.Kind, "context", k.Tasks, k.Engram9.Context, k.BM25.Context, k.Grep.Context)
		out.line("%-8s %-8s %4d %8d %5d %5d", k.Kind, "hook", k.Tasks, k.Engram9.Hook, k.BM25.Hook, k.Grep.Hook)
	}
}

func sessionsCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "sessions", ArgsUsage: "DIR",
		Usage: "measure whether what a user said in real sessions comes back, beside BM25 and grep",
		Description: `DIR/sessions.json has "sessions", each with an id, a time and turns of role and content; "items",
each with a session, a later prompt and needs, the regular expressions that must match what
it is given; and "quiet" prompts, which nothing bears on.`,
		Before: expect(1, 1),
		Action: func(c *cli.Context) error {
			name := filepath.Join(c.Args().First(), "sessions.json")
			data, err := readBenchmark(name, "name the folder that has sessions.json")
			program, programErr := os.Executable()
			if err = cmp.Or(err, programErr); err != nil {
				return err
			}
			r, err := eval.Sessions(c.Context, name, data, program, s.log.progress)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				s.out.line("Remarks that came back, after %s", wording.Count(r.Sessions, "session"))
				describeHeld(s.out, r.Items)
				s.out.line("\nThe hook was silent for %d of %s. The baselines never choose to be.", r.Silent, wording.Count(r.Quiet, "quiet prompt"))
			})
		},
	}
}
