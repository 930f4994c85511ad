package main

import (
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func distillCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "distill", ArgsUsage: "FILE|-",
		Usage: "keep what is durable in a conversation, and nothing else of it",
		Description: `Keeps decisions, preferences, corrections, constraints, commands that were seen to work
and up to three lessons. Reads an agent's transcript, a JSON list of {"role", "content"},
or plain text with lines such as "User: …". Run it again later: only what is new is added.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "session", Usage: "the conversation's `ID`, if the file gives none"},
			switchFlag("ongoing", "the conversation is not over, so draw no lessons yet"),
			&cli.StringFlag{Name: "trust", Usage: "the highest `TIER` that anything gets: T1, T2 or T3"},
			actorFlag("`WHO` the user is"),
			encodingFlag(),
			writeScope("personal"),
		},
		Before: expect(1, 1),
		Action: s.withStore(writing, func(c *cli.Context, store *memory.Store) (err error) {
			talk := memory.Conversation{ID: c.String("session"), Reader: s.stdin, Name: "stdin", Ended: !c.Bool("ongoing"), Actor: c.String("actor"), Encoding: c.String("encoding")}
			if talk.Trust, err = trustFlag(c); err != nil {
				return err
			}
			if file := c.Args().First(); file != "-" {
				f, err := openConversation(file)
				if err != nil {
					return err
				}
				defer f.Close()
				talk.Reader, talk.Name = f, file
			}
			r, err := store.Distill(c.Context, talk)
			if err != nil {
				return err
			}
			return s.report(r, func() { describeDistilled(s.out, r) })
		}),
	}
}

func openConversation(file string) (*os.File, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return nil, fault.Usage("this is a folder").At(file, 0).Next(`give one file; "engram9 ingest" reads a folder of transcripts`)
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, fault.Usage("%w", fault.Pathless(err)).At(file, 0).Next(`check the path, or give "-" to read standard input`)
	}
	return f, nil
}

func describeDistilled(out *printer, r report.Distilled) {
	for _, k := range r.Details {
		text, steps, _ := strings.Cut(k.Text, "\n")
		out.line("%s: %s %s", k.Kind, text, out.id(k.ID))
		if steps != "" {
			out.block("  ", steps)
		}
		out.fact("  replaces:", k.Supersedes...)
		out.fact("  conflicts with:", k.Conflicts...)
	}
	kept, known := "nothing", ""
	if len(r.Facts) > 0 {
		kept = wording.Count(len(r.Facts), "fact")
	}
	if r.Duplicates > 0 {
		known = "; " + wording.Count(r.Duplicates, "fact") + " already known"
	}
	out.line("Kept %s from %s%s.", kept, wording.Count(r.Messages, "message"), known)
	out.commit(r.Written)
}
