package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func ingestCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "ingest", ArgsUsage: "PATH…|-",
		Usage: "record documents, notes, transcripts, event records or commit messages, as one commit",
		Description: `Reads Markdown, plain text, JSON event records and Helix exports from files, folders or
standard input. Run it again after editing: only what changed is recorded.

In a folder it leaves out what git ignores, licences, build files, templates, fixtures and
data files. A file that you name is always read.

From a transcript of Claude Code, Codex, Gemini CLI, ChatGPT or Claude.ai, or a list of
{"role", "content"}, it keeps only the durable things, as "engram9 distill" does.

With --format git-log it reads the commit messages of a repository, by default this one,
or the text that "git log" prints.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Usage: "`FORMAT`: markdown, rst, asciidoc, text, jsonl, json, helix, git-log or transcript; by default detected"},
			&cli.StringFlag{Name: "since", Usage: "with git-log, only the commits after `START`: a date or a revision"},
			&cli.StringFlag{Name: "name", Usage: "the `NAME` of what is on standard input, which replaces an earlier input of that name"},
			encodingFlag(),
			writeScope("team, but personal for what is distilled from a transcript"),
			switchFlag("raw", "keep what was said in a transcript, turn by turn, rather than distil it"),
			switchFlag("skip-bad", "report bad records and ingest the rest"),
			&cli.StringFlag{Name: "trust", Usage: "the `TIER` of whatever states none: T1, T2 or T3"},
			actorFlag("`WHO` is behind whatever names nobody"),
		},
		Before: func(c *cli.Context) error {
			if format, err := ingest.ParseFormat(c.String("format")); err != nil || format == ingest.GitLog {
				return err
			}
			return expect(1, -1)(c)
		},
		Action: s.withStore(writing, func(c *cli.Context, store *memory.Store) (err error) {
			in := memory.Intake{
				Format: c.String("format"), Name: strings.TrimSpace(c.String("name")), Encoding: c.String("encoding"), Since: c.String("since"),
				Raw: c.Bool("raw"), SkipBad: c.Bool("skip-bad"), Actor: c.String("actor"),
			}
			if in.Trust, err = trustFlag(c); err != nil {
				return err
			}
			for _, path := range c.Args().Slice() {
				if path == "-" {
					in.Reader = s.stdin
				} else {
					in.Paths = append(in.Paths, path)
				}
			}
			r, err := store.Ingest(c.Context, in)
			if err != nil {
				return err
			}
			s.embed(c.Context, store, ingestEmbedding)
			return s.report(r, func() {
				s.out.line("%s.", ingestSummary(r))
				s.out.commit(r.Written)
			})
		}),
	}
}

func ingestSummary(r report.Ingested) string {
	added := "Added nothing"
	if r.Added > 0 {
		added = "Added " + wording.Count(r.Added, "fact")
	}
	if r.Messages > 0 {
		added = "Read " + wording.Count(r.Messages, "message") + "; " + strings.ToLower(added)
	}
	rest := counted([]int{r.Duplicates, r.Superseded, r.Ended, r.Conflicts, r.Skipped}, "already known", "superseded", "ended", "in conflict", "skipped")
	if r.Digests > 0 {
		rest = append(rest, "kept a private digest of "+wording.Count(r.Digests, "session"))
	}
	return strings.Join(append([]string{added}, rest...), "; ")
}
