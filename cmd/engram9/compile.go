package main

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/hooks"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func compileCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "compile",
		Usage: "bring the pages up to date with the log",
		Description: `Turns hand edits and pending notes into facts, writes the pages on whatever branch this is,
and commits. If a merge or rebase has stopped on generated files, it regenerates and stages them.

--consolidate also promotes what recurs across episodes to a fact that cites them, merges
near-duplicates, flags contradictions, and archives finished intentions and old, distilled
episodes. With --check it says what it would do.`,
		Flags: []cli.Flag{
			switchFlag("check", "write nothing, and exit 1 if any page is out of date"),
			switchFlag("full", "rebuild the cache and render every page"),
			switchFlag("retry", "try again the notes that a model failed on or gave no verdict"),
			&cli.StringFlag{Name: "encoding", Usage: "first save as UTF-8 the pages, and the lines of raw/events.jsonl, that are in the encoding `NAME`"},
			switchFlag("consolidate", "promote, merge, flag and archive"),
			&cli.IntFlag{Name: "archive-after", Value: int(memory.DefaultArchiveAfter / oneDay), Usage: "how many `DAYS` old a distilled episode must be"},
		},
		Before: expect(0, 0),
		Action: func(c *cli.Context) error {
			opts, err := compileOptions(c)
			if err != nil {
				return err
			}
			access, run := writing, s.compile
			if c.Bool("check") {
				access, run = reading, s.check
			}
			return s.withStore(access, func(c *cli.Context, store *memory.Store) error { return run(c, store.With(memory.Scopes{}), opts) })(c)
		},
	}
}

const (
	oneDay  = 24 * time.Hour
	maxDays = 36500
)

func compileOptions(c *cli.Context) (opts memory.CompileOptions, err error) {
	days := c.Int("archive-after")
	opts = memory.CompileOptions{
		Full: c.Bool("full"), Retry: c.Bool("retry"), Encoding: c.String("encoding"),
		Consolidate: c.Bool("consolidate"), ArchiveAfter: time.Duration(days) * oneDay,
	}
	switch {
	case c.IsSet("archive-after") && !opts.Consolidate:
		err = fault.Usage("--archive-after needs --consolidate")
	case days < 1 || days > maxDays:
		err = fault.Usage("--archive-after is %d, and must be from 1 to %d days", days, maxDays)
	case opts.Retry && c.Bool("check"):
		err = fault.Usage("--retry writes, and --check does not").Next(`"engram9 status" lists the notes that would be retried`)
	case opts.Encoding != "" && c.Bool("check"):
		err = fault.Usage("--encoding writes, and --check does not").Next("leave one out")
	}
	return opts, err
}

func (s *session) compile(c *cli.Context, store *memory.Store, opts memory.CompileOptions) error {
	if err := hooks.Finish(c.Context, store.Dir()); err != nil {
		s.log.notify(memory.Notice{Message: "not every session that hooks had queued was read: " + err.Error(), Hint: memory.Hint(err)})
	}
	r, err := store.Compile(c.Context, opts)
	if err != nil {
		return err
	}
	s.embed(c.Context, store, 0)
	return s.report(r, func() {
		describeEdits(s.out, r.Edits)
		asked := r.Queue != nil && *r.Queue != report.Drained{}
		if asked {
			describeDrained(s.out, *r.Queue)
		} else if r.Notes > 0 {
			s.out.line("Made facts of %s.", wording.Count(r.Notes, "note"))
		}
		describeConsolidation(s.out, r.Consolidated, r.Restored, false)
		switch {
		case r.PagesWritten > 0:
			s.out.line("Updated %s.", wording.Count(r.PagesWritten, "page"))
		case len(r.Files) > 0:
			s.out.line("Updated %s.", wording.List(r.Files, 3))
		case r.Commit == "" && !r.Deferred && r.Consolidated == nil && !asked:
			s.out.line("Nothing to write.")
		}
		s.out.committed(r.Commit)
		if len(r.Settled) > 0 {
			s.out.line("Regenerated and staged %s. Go on with git once any other conflicts are settled.", wording.List(r.Settled, 3))
		}
	})
}

func describeEdits(out *printer, edits []report.Edit) {
	for _, e := range edits {
		changes := counted([]int{e.Changed, e.Added, e.Removed}, "changed", "added", "removed")
		out.line("Adopted the edit to %s: %s.", e.Page, cmp.Or(strings.Join(changes, ", "), "nothing new"))
	}
}

func describeDrained(out *printer, d report.Drained) {
	notes := counted([]int{d.Integrated, d.Skipped, d.Failed, d.Unknown, d.Pending}, "integrated", "skipped", "failed", "with no verdict", "still pending")
	out.line("Notes for the model: %s. Tokens used: %d in, %d out.", cmp.Or(strings.Join(notes, ", "), "none"), d.Tokens.Input, d.Tokens.Output)
	if d.Failed+d.Unknown > 0 {
		out.line(`"engram9 status" says why, and "engram9 compile --retry" tries again.`)
	}
}

// counted returns each count that is not zero, with its label.
func counted(counts []int, labels ...string) (parts []string) {
	for i, n := range counts {
		if n > 0 {
			parts = append(parts, strconv.Itoa(n)+" "+labels[i])
		}
	}
	return parts
}

func (s *session) check(c *cli.Context, store *memory.Store, opts memory.CompileOptions) error {
	r, err := store.Check(c.Context, opts)
	if err != nil {
		return err
	}
	err = s.report(r, func() {
		describeConsolidation(s.out, r.Consolidated, r.Restored, true)
		for _, page := range r.Stale {
			s.out.line("%s", page)
		}
		if len(r.Stale) == 0 {
			s.out.line("Every page is up to date.")
		}
	})
	command := "compile"
	if r.Consolidated.Decisions() > 0 {
		command += " --consolidate"
	}
	if err == nil && len(r.Stale) > 0 {
		err = fault.New("%s out of date", wording.Count(len(r.Stale), "file")).Next(`run "engram9 %s"`, command)
	}
	return err
}

// describeConsolidation says what was decided or, for a check, what would be.
func describeConsolidation(out *printer, c *report.Consolidated, restored []report.Move, check bool) {
	verb := func(did, would string) string {
		if check {
			return "Would " + would
		}
		return did
	}
	for _, m := range restored {
		out.line("%s %s: %s", verb("Restored", "restore"), m.To, m.Reason)
	}
	if c == nil {
		return
	}
	describeAdvice(out, c.Advised)
	for _, p := range c.Promoted {
		role, cites := verb("Promoted:", "promote:"), wording.Count(len(p.Sources), "episode")
		if p.Known {
			role, cites = verb("Reinforced:", "reinforce:"), wording.Count(len(p.Sources), "more episode")
		}
		out.fact(role, p.Ref)
		out.line("  %s", out.details(p.Page, "came up on "+wording.Count(p.Occasions, "occasion"), "cites "+cites))
	}
	for _, g := range c.Gathered {
		out.fact(verb("Gathered:", "gather:"), g.Ref)
		out.line("  %s", out.details(g.Page, "from "+g.From))
	}
	for _, m := range c.Merged {
		out.fact(verb("Merged:", "merge:"), m.Ref)
		out.fact("  says the same:", m.Duplicates...)
	}
	for _, d := range c.Disputed {
		out.fact(verb("Flagged:", "flag:"), d.Older)
		out.fact("  may be replaced by:", d.Newer)
	}
	for _, m := range c.Archived {
		out.line("%s %s: %s", verb("Archived", "archive"), m.From, m.Reason)
	}
	for _, m := range c.Kept {
		out.line("%s %s out of the archive: %s", verb("Kept", "keep"), m.From, m.Reason)
	}
	if len(c.Disputed) > 0 && !check {
		out.line(`Flagged facts stay current. "engram9 review" shows how to settle them.`)
	}
	if c.Decisions() == 0 {
		out.line("Nothing to consolidate.")
	}
}

// describeAdvice says what a model proposed, and what became of it.
func describeAdvice(out *printer, a *report.Advised) {
	if a == nil {
		return
	}
	roles := map[string]string{"fact": "Distilled:", "link": "Linked:", "summary": "Summarised:"}
	for _, p := range a.Accepted {
		if p.Kind == "dispute" {
			out.fact("Flagged:", p.Evidence[0])
			out.fact("  may be contradicted by:", p.Evidence[1])
			continue
		}
		out.fact(roles[p.Kind], p.Fact)
		out.line("  %s", out.details(p.Fact.Page, "cites "+wording.Count(len(p.Evidence), "source")))
	}
	for _, p := range a.Dropped {
		if out.line("Dropped a %s: %s.", p.Kind, p.Reason); p.Fact.Text != "" {
			out.line("  %s", out.paint(faint, p.Fact.Text))
		}
	}
	out.line("%s made %s, for %d tokens in and %d out.", a.Model, wording.Count(len(a.Accepted)+len(a.Dropped), "proposal"), a.Tokens.Input, a.Tokens.Output)
	if a.Waiting > 0 {
		out.line("Left %s for later runs.", wording.Count(a.Waiting, "request"))
	}
}
