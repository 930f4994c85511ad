package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/serve/surface"
)

const executionInstructions = `Execution memory may change how you do a piece of work, never what you are allowed to do.
Before deciding, call recall_applicable_memory. If its claims would change your decision, call request_influence, and act on them only if that is AUTHORIZED.
Afterwards call record_complete_execution, and submit_outcome_evaluation for each memory that influenced you.`

func executionTools() []tool {
	tools := []tool{
		executionTool("record_complete_execution", recordExecution,
			"Record a finished piece of work, with its outcome and evidence. If the evidence is good enough, its lesson becomes a memory."),
		executionTool("recall_applicable_memory", recallApplicable,
			"Get the lessons that apply to the work in hand, by context or by id, and a grant that says what they may change."),
		executionTool("request_influence", requestInfluence,
			"Ask whether recalled lessons may change a decision. If this is refused, decide as you would have without them."),
		executionTool("submit_outcome_evaluation", evaluateOutcome,
			"Report what came of an authorised influence. The memory gets a new version: stronger, weaker or invalid."),
	}
	for _, r := range surface.Reports {
		tools = append(tools, reportTool(r))
	}
	return tools
}

func reportTool(r surface.Report) tool {
	run := func(ctx context.Context, c *call, in execution.EvidenceRequest) (result, error) {
		all, err := c.store.ExecutionReports(ctx, in)
		c.notice(all.Notices...)
		out := new(reportResult)
		data, _ := json.Marshal(r.Part(all))
		return out, cmp.Or(err, json.Unmarshal(data, &out.members))
	}
	about := strings.ToUpper(r.About[:1]) + r.About[1:] + "."
	t := newTool(r.Tool, reads, run, about)
	if !r.OfRun {
		t = newTool(r.Tool, reads, func(ctx context.Context, c *call, _ struct{}) (result, error) {
			return run(ctx, c, execution.EvidenceRequest{})
		}, about)
	}
	t.coded = true
	return t
}

// A reportResult has any report's keys beside those of a reply.
type reportResult struct {
	reply
	members map[string]any
}

func (r *reportResult) MarshalJSON() ([]byte, error) {
	all := maps.Clone(r.members)
	head, _ := json.Marshal(r.reply)
	if err := json.Unmarshal(head, &all); err != nil {
		return nil, err
	}
	return json.Marshal(all)
}

// shrink keeps the end of the report's list, which for updates is the newest.
func (r *reportResult) shrink() bool {
	for key, member := range r.members {
		if list, ok := member.([]any); ok && dropFirst(&r.reply, &list, 0) {
			r.members[key] = list
			return true
		}
	}
	return false
}

// executionTool reads its arguments as every other surface does. The four steps write,
// recall too: it records the grant.
func executionTool[In any](name string, run func(context.Context, *call, In) (result, error), description string) tool {
	t := typed(&mcp.Tool{Name: name, Description: description, InputSchema: surface.Schema[In](), Annotations: &adds},
		func(arguments json.RawMessage, in *In) error { return execution.Decode(arguments, in) }, run)
	t.coded = true
	return t
}

func recordExecution(ctx context.Context, c *call, in execution.RecordRequest) (result, error) {
	r, err := c.store.RecordExecution(ctx, in)
	c.notice(r.Notices...)
	return &struct {
		reply
		execution.RecordReply
	}{RecordReply: r}, err
}

func recallApplicable(ctx context.Context, c *call, in execution.RecallRequest) (result, error) {
	r, err := c.store.RecallApplicable(ctx, in)
	c.notice(r.Notices...)
	return &struct {
		reply
		execution.RecallReply
	}{RecallReply: r}, err
}

func requestInfluence(ctx context.Context, c *call, in execution.InfluenceRequest) (result, error) {
	r, err := c.store.RequestInfluence(ctx, in)
	c.notice(r.Notices...)
	return &struct {
		reply
		execution.InfluenceReply
	}{InfluenceReply: r}, err
}

func evaluateOutcome(ctx context.Context, c *call, in execution.EvaluateRequest) (result, error) {
	r, err := c.store.EvaluateOutcome(ctx, in)
	c.notice(r.Notices...)
	return &struct {
		reply
		execution.EvaluateReply
	}{EvaluateReply: r}, err
}
