package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func historyCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "history", ArgsUsage: "SUBJECT|ID",
		Usage: "show how a belief changed, and who signed each change",
		Flags: []cli.Flag{switchFlag("summary", "tell only the values in turn, with each change's date and reason"), readScope(fact.All)},
		Description: `The subject may be loose, as in "the api's port".

Each entry names the commit that added it. Its seal is the signature inside the log
file, which survives a squash or a rebase where a commit's signature does not.`,
		Before: expect(1, -1),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			h, err := store.History(c.Context, phrase(c))
			if err != nil {
				return err
			}
			if c.Bool("summary") {
				return s.report(h, func() { describeChanges(s.out, h) })
			}
			return s.report(h, func() { describeHistory(s.out, h) })
		}),
	}
}

func describeSubject(out *printer, h memory.History) {
	untitled := "A note that is yet to be compiled"
	if len(h.Entries) > 0 && h.Entries[0].Status == compiler.Purged {
		untitled = "A purged text"
	}
	out.heading(cmp.Or(h.Subject, untitled))
	switch {
	case h.Chosen == nil:
	case h.Chosen.Fact == nil:
		out.line("Taken to mean this subject.")
	case h.Chosen.Fact.Key != "":
		out.line("Taken to mean its %s.", h.Chosen.Fact.Key)
	default:
		out.fact("Taken to mean the fact:", *h.Chosen.Fact)
	}
}

func describeHistory(out *printer, h memory.History) {
	describeSubject(out, h)
	for _, e := range h.Entries {
		describeEntry(out, e)
	}
	if len(h.Lineage) > 0 {
		out.line("")
		out.heading("Lineage")
	}
	for _, stage := range h.Lineage {
		out.line("%s %s", string(stage.Kind), stage.Text)
		describeProof(out, stage.ID, stage.Byline, stage.Proof)
	}
}

func describeChanges(out *printer, h memory.History) {
	describeSubject(out, h)
	if len(h.Arcs) == 0 {
		out.line("Nothing has changed.")
	}
	for _, a := range h.Arcs {
		out.line("")
		out.line("%s", a.Summary)
		for _, step := range a.Steps {
			out.line("  %s  %s", out.paint(faint, day(step.At)), strings.TrimSuffix(step.Value+" · "+step.Reason, " · "))
		}
	}
}

var statusStyles = map[compiler.Status]style{compiler.Current: green, compiler.Retracted: red, compiler.Purged: red}

func describeEntry(out *printer, e memory.Entry) {
	if e.Status == compiler.Purged {
		out.line("")
		out.line("%s (on %s; held from %s)", out.paint(statusStyles[e.Status], string(e.Status)), day(e.Closed.At), day(e.ValidFrom))
		out.line("  %s", strings.TrimSuffix("Its text was removed: "+e.Closed.Reason, ": "))
		describeProof(out, e.ID, e.Byline, e.Proof)
		return
	}
	span := "(since " + day(e.ValidFrom) + ")"
	if e.Status == compiler.Retracted {
		span = "(as wrong, on " + day(*e.ValidTo) + ")"
	} else if e.ValidTo != nil {
		span = "(held " + day(e.ValidFrom) + " to " + day(*e.ValidTo) + ")"
	}
	if e.Flagged(fact.AwaitingReview) {
		span += " · not served until reviewed"
	} else if e.Conflict {
		span += " · in conflict"
	}
	if e.Flagged(fact.PossiblyOutdated) {
		span += " · possibly outdated"
	}
	if e.From != fact.Team {
		span += " · " + string(e.From)
	}
	if e.Flagged(fact.Overridden) {
		span += " · for you alone"
	}
	_, section, _ := strings.Cut(e.Heading, " › ")
	if label := cmp.Or(e.Key, section); label != "" {
		span += " · " + label
	}
	out.line("")
	out.line("%s %s", out.paint(statusStyles[e.Status], string(e.Status)), span)
	out.block("  ", search.Excerpt(e.Text, nil, excerptLines))
	for _, next := range e.Later {
		if e.Flagged(fact.PossiblyOutdated) {
			out.dated("  a guess, that this gave way to:", next, e.From)
		} else {
			out.dated("  a guess, that this is about the same as:", next, e.From)
		}
	}
	describeProof(out, e.ID, strings.TrimPrefix(e.Byline+", "+e.Trust.String(), ", "), e.Proof)
	if n := len(e.Inferred); n > 0 {
		last := e.Inferred[n-1]
		out.line("  worked %d of %d times, %d inferred; the latest, on %s: %s", e.Wins, e.Uses, n, day(last.At), cmp.Or(last.Why, string(last.Result)))
	}
	if c := e.Closed; c != nil {
		out.line("  %s", strings.TrimSuffix(string(e.Status)+": "+c.Reason, ": "))
		describeProof(out, c.ID, c.Byline, c.Proof)
	}
}

func describeProof(out *printer, id, who string, p fact.Proof) {
	commit, seal := "not committed", "not sealed"
	if p.Commit != "" {
		commit = "commit " + briefCommit(p.Commit)
		if p.Shallow {
			commit += " or before (shallow clone)"
		}
		commit += map[fact.Verdict]string{
			fact.Good: ", signed", fact.Unchecked: ", signed (not checked)", fact.Unsigned: ", unsigned", fact.Bad: ", BAD SIGNATURE",
		}[p.CommitSignature]
	}
	switch {
	case p.Seal == fact.Bad:
		seal = "BAD SEAL: its log file was changed"
	case p.Seal == fact.Good:
		if seal = "good seal by " + wording.Fingerprint(p.Signer); !p.SignerListed {
			seal += ", a key that the store does not list"
		}
	}
	out.line("  %s", out.details(naming.Brief(id), who, commit, seal))
}
