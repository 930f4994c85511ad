package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func forgetCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "forget", ArgsUsage: "ID",
		Usage: "retract a wrong fact, or end one that no longer holds",
		Description: `ID may be any unique end of an id. The fact's text stays in its history. Retracting a
fact brings back whatever it had replaced; ending it does not.

--purge is for a leak. It takes the text, and what was made from it, out of the log, the pages
and the cache, and out of your personal and global memory with their history. It leaves a sealed
tombstone, and says how to take the text out of the project's history if that has it.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "reason", Usage: "`WHY`, for its history"},
			switchFlag("ended", "it was true, and no longer is"),
			switchFlag("purge", "take its text out of the store"),
			actorFlag("`WHO` says so"),
			writeScope("the fact's own"),
		},
		Before: expect(1, 1),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			opts := memory.ForgetOptions{Reason: c.String("reason"), Ended: c.Bool("ended"), Actor: c.String("actor")}
			if c.Bool("purge") {
				return s.purge(c, store, opts)
			}
			r, err := store.Forget(c.Context, c.Args().First(), opts)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				verb := "Retracted"
				if opts.Ended {
					verb = "Ended"
				}
				if r.Already {
					verb += " already"
				}
				s.out.fact(verb+":", r.Forgotten...)
				s.out.fact("Current again:", r.Revived...)
				s.out.commit(r.Written)
			})
		}),
	}
}

func (s *session) purge(c *cli.Context, store *memory.Store, opts memory.ForgetOptions) error {
	r, err := store.Purge(c.Context, c.Args().First(), opts)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		describePurge(s.out, r)
		describeRemaining(s.out, r.Remaining)
		adviseOnHistory(s.out, r)
	})
}

func adviseOnHistory(out *printer, r report.Purged) {
	switch {
	case r.Rewrite != "":
		out.block("", `
If it was a secret, rotate it now: git's history, other branches and other clones still hold it.
To take it out of history, list the leaked words in ~/leak.txt, one a line. Then, at the top
of the repository, with nothing uncommitted or stashed:
  `+r.Rewrite+`
  git push --force REMOTE_URL 'refs/heads/*' 'refs/tags/*'
That needs git-filter-repo, and everyone must clone afresh.`)
	case r.Discarded && r.Lines > 0:
		out.block("", `
If it was a secret, rotate it now: the commit that wrote it still holds it. If a branch has that
commit, purge it there too. If none does, this drops it, with all else that git has discarded:
  git reflog expire --expire-unreachable=now --all && git gc --prune=now`)
	case r.Lines > 0:
		out.line("Nothing was written to the team's store. If it was a secret, rotate it all the same.")
	}
}

func describePurge(out *printer, r report.Purged) {
	switch id := naming.Brief(r.EventID); {
	case r.Deferred:
		out.line("Hid %s. Its text leaves the log and the pages with the next commit.", id)
	case r.Lines == 0 && r.Commit == "":
		out.line("Purged already: %s", id)
	case r.Discarded:
		out.line("Purged %s from this clone's copy of a write that the checkout lacks.", id)
	case r.Private != "":
		out.line("Purged %s from your %s memory and its history.", id, r.Private)
	default:
		out.line("Purged %s: %s of the log, %s of the wiki.", id, wording.Count(r.Lines, "line"), wording.Count(len(r.Pages), "file"))
	}
	if len(r.Purged) > 1 {
		out.line("  the text was in: %s", briefList(r.Purged))
	}
	for _, scope := range r.Copies {
		out.line("  a copy went from your %s memory and its history", scope)
	}
	if len(r.Trimmed) > 0 {
		out.line("  lost a reason, a link or a summary: %s", briefList(r.Trimmed))
	}
	out.fact("Current again:", r.Revived...)
	if len(r.Revived) == 0 && len(r.Purged) > 0 {
		out.line("No earlier fact is current again.")
	}
	out.committed(r.Commit)
}

func describeRemaining(out *printer, r report.Remaining) {
	if len(r.Events) > 0 {
		out.line("Still in other events, whole or reworded, which may need a purge of their own: %s", briefList(r.Events))
	}
	for _, id := range r.Team {
		out.line("The team's store has the same words. To purge them there, in a commit: %s", wording.Command("forget --purge", naming.Brief(id)))
	}
	if len(r.Folders) > 0 {
		out.line("Could not be purged, so a copy may remain in: %s", wording.List(r.Folders, 10))
	}
	if len(r.Files) > 0 {
		out.line("Still in files that a purge does not edit: %s", wording.List(r.Files, 10))
	}
	if len(r.Subjects) > 0 {
		out.line("Subjects that occur in the text, and stay because other facts have them: %s", wording.List(r.Subjects, 10))
	}
}

func briefList(ids []string) string {
	short := make([]string, len(ids))
	for i, id := range ids {
		short[i] = naming.Brief(id)
	}
	return wording.List(short, 10)
}
