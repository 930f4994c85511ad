package surface

import "github.com/engram9/engram9/acm/execution"

// A Report is one of execution memory's read-only reports.
type Report struct {
	Name  string // on the command line, and under /v1/evaluations
	Tool  string // over MCP
	About string
	Part  func(execution.Reports) any
	OfRun bool // it takes an [execution.EvidenceRequest]
}

// Reports lists them all.
var Reports = []Report{
	{Name: "scorecard", Tool: "get_use_case_scorecard", About: "count lessons, their uses and what came of them, for each kind of work",
		Part: func(r execution.Reports) any { return r.Scorecard }},
	{Name: "summary", Tool: "get_evaluation_summary", About: "count lessons, their uses and what came of them, in all",
		Part: func(r execution.Reports) any { return r.Summary }},
	{Name: "arms", Tool: "compare_arms", About: "compare the success of executions with and without memory",
		Part: func(r execution.Reports) any { return r.Arms }},
	{Name: "authority", Tool: "get_authority_boundary_metrics", About: "count the proposals that went beyond their grants",
		Part: func(r execution.Reports) any { return r.Authority }},
	{Name: "memory-updates", Tool: "get_memory_update_history", About: "list the evaluations, and the versions that they made",
		Part: func(r execution.Reports) any { return r.Updates }},
	{Name: "evidence", Tool: "get_evidence_receipt", About: "trace one execution: the memory that it used, and the memory that it left",
		Part: func(r execution.Reports) any { return r.Evidence }, OfRun: true},
}
