package main

import (
	"fmt"

	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

func statusCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:   "status",
		Usage:  "sum up the store, and say what needs attention",
		Flags:  []cli.Flag{readScope(fact.Team)},
		Before: expect(0, 0),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			st, err := store.Status(c.Context)
			if err != nil {
				return err
			}
			return s.report(st, func() { describeStatus(s.out, st) })
		}),
	}
}

func describeStatus(out *printer, st memory.Status) {
	out.heading(st.Store)
	out.line("%s on %s, from %s.", wording.Count(st.Meter.Facts, "current fact"), wording.Count(st.WikiPageCount, "page"), wording.Count(st.EventCount, "event"))
	if m := st.Meter; m.Outcomes > 0 {
		outcomes := wording.Count(m.Outcomes, "outcome")
		if m.Inferred > 0 {
			outcomes += fmt.Sprintf(" (%d inferred)", m.Inferred)
		}
		out.line("%s, %.0f%% of them successes. %.0f%% of facts have been used; their mean reliability is %.2f (%+.2f lately).",
			outcomes, 100*m.WinRate, 100*m.ReuseRate, m.Reliability, m.Trend)
	}
	if n := st.Inferred - st.Meter.Inferred; n > 0 {
		out.line(`%s inferred from your sessions: see "engram9 status --scope all".`, wording.Count(n, "outcome"))
	}
	if st.Following != nil {
		printFollowing(out, st.Following)
	}
	if !st.Woven && !st.UpgradeDue {
		out.line("Writes here commit the log only. %s", whoWritesPages(st.Publish))
	}
	if remark := st.Distance.Remark(); remark != "" {
		out.line("%s", remark)
	}
	if st.UpgradeDue {
		out.line(`%s: run "engram9 upgrade"`, out.paint(yellow, "An upgrade is due"))
	}
	for _, todo := range []struct {
		n          int
		noun, what string
	}{
		{st.Meter.Conflicts, "fact", "in conflict, about " + wording.List(st.InConflict, 5) + `: run "engram9 review"`},
		{*st.Inbox, "item", `in your inbox: run "engram9 share"`},
		{st.Objections, "objection", `by agents to people's facts: run "engram9 review"`},
		{st.UncompiledCount, "note", `to turn into facts: run "engram9 compile"`},
		{len(st.Stale), "file", `of the wiki out of date: run "engram9 compile"`},
		{st.UncommittedCount, "event", `not committed: run "engram9 compile"`},
		{len(st.Unsettled), "note", `that the model made nothing of: run "engram9 compile --retry"`},
	} {
		if todo.n > 0 {
			out.line("%s %s", out.paint(yellow, wording.Count(todo.n, todo.noun)), todo.what)
		}
	}
	for _, n := range st.Unsettled[:min(len(st.Unsettled), 10)] {
		out.line("  %s %s: %s", naming.Brief(n.EventID), n.Status, n.Reason)
	}
}

func printFollowing(out *printer, f *report.Following) {
	out.line("Following %s and %s, of at most %d documents up to %d MiB each and the newest %d commits.",
		wording.Count(f.Docs, "document"), wording.Count(f.Commits, "commit"), f.MaxDocs, f.MaxFileBytes>>20, f.MaxCommits)
	if f.Cut {
		out.line("  the repository has more than that")
	}
	for _, file := range slices.Sorted(maps.Keys(f.Skipped))[:min(len(f.Skipped), 5)] {
		out.line("  not %s: %s", file, f.Skipped[file])
	}
	switch {
	case f.LacksPublish:
		out.line("  agents are offered nothing that others committed, since this clone lacks the publish branch: fetch it from origin")
	case f.Unreviewed > 0:
		out.line("  agents are offered nothing from %s by others beyond the publish branch", wording.Count(f.Unreviewed, "commit"))
	}
}
