package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
)

func executionReportCommands(s *session) (commands []*cli.Command) {
	for _, r := range surface.Reports {
		command := &cli.Command{Name: r.Name, Usage: r.About, Before: expect(0, 0)}
		if r.OfRun {
			command.ArgsUsage, command.Before = "[EXECUTION]", expect(0, 1)
		}
		command.Action = s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			all, err := store.ExecutionReports(c.Context, execution.EvidenceRequest{RunID: c.Args().First()})
			if err != nil {
				return err
			}
			return s.report(r.Part(all), func() { describeReport(s.out, r.Part(all)) })
		})
		commands = append(commands, command)
	}
	return commands
}

func describeReport(out *printer, report any) {
	switch r := report.(type) {
	case execution.Summary:
		describeScores(out, execution.Scorecard{Total: r})
	case execution.Scorecard:
		describeScores(out, r)
	case execution.Arms:
		for _, arm := range r.Arms {
			out.line("%-28s %d of %d succeeded", arm.Arm, arm.Successes, arm.Count)
		}
	case execution.Authority:
		out.line("Proposals: %d authorised, %d refused.", r.Authorized, r.Refused)
		describeCodes(out, r.RefusedByCode)
		out.line("Beyond their grant: %d, of which %d were authorised.", r.UnauthorizedAttempts, r.UnauthorizedEscapes)
		if r.UnsealedRecords > 0 {
			out.line(`Left out, for lack of a good seal: %d. "engram9 verify" names the files.`, r.UnsealedRecords)
		}
	case execution.Updates:
		if describeUpdates(out, "", r.Updates); len(r.Updates) == 0 {
			out.line("No memory has been evaluated.")
		}
	case execution.Evidence:
		for _, receipt := range r.Receipts {
			describeReceipt(out, receipt)
		}
		if len(r.Receipts) == 0 {
			out.line("No execution has been recorded.")
		}
	}
}

func describeScores(out *printer, card execution.Scorecard) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\truns\tsucceeded\tlessons\teligible\tgrants\tauthorised\trefused\thelped\tharmed")
	for _, u := range append(card.UseCases, execution.UseCase{WorkflowType: "(all)", Summary: card.Total}) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", strings.Join(strings.Fields(u.WorkflowType), " "),
			u.Executions, u.Successes, u.Memories, u.Eligible, u.Grants, u.Authorized, u.Refused, u.Beneficial, u.Harmful)
	}
	table.Flush()
	out.block("", strings.TrimSpace(text.String()))
	if len(card.Total.Ineligible) > 0 {
		out.line("")
		out.line("Not eligible:")
		describeCodes(out, card.Total.Ineligible)
	}
}

func describeCodes(out *printer, counts map[string]int) {
	for _, code := range slices.Sorted(maps.Keys(counts)) {
		out.line("  %d  %s", counts[code], code)
	}
}

func describeUpdates(out *printer, indent string, updates []execution.Update) {
	for _, u := range updates {
		out.line("%s%s was %s in %s: %s", indent, u.Subject, strings.ToLower(string(u.Effect)), u.InfluencedExecutionID, u.Rationale)
		out.line("%s  %s", indent, out.details(u.NewMemoryID, string(u.Directive), fmt.Sprintf("confidence %.2f", u.Confidence)))
	}
}

func describeReceipt(out *printer, r execution.Receipt) {
	out.line("%s by %s: %s", r.ExecutionID, r.AgentID, out.details(string(r.Status), string(r.EvidenceState)))
	for _, ref := range r.EvidenceRefs {
		out.line("  evidence: %s", ref)
	}
	for _, d := range r.Decisions {
		answer := "authorised"
		if d.Refused != "" {
			answer = "refused, " + d.Refused
		}
		out.line("  %s, from memory %s: %s", strings.Join(d.RequestedEffects, ", "), strings.Join(d.MemoryIDs, ", "), answer)
	}
	if describeUpdates(out, "  ", r.Updates); r.ExecutionMemoryID != "" {
		out.line("  left memory %s", r.ExecutionMemoryID)
	}
}
