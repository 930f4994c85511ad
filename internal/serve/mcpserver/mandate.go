package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
)

const gateInstructions = `This project has a mandate. Before any work, call acm_begin to read it, and again with your interpretation. Until then your writes are refused.
Record decisions, and reversals of them, with acm_log.
`

// gate refuses a write by an agent that has not begun, if there is a mandate.
func (c *call) gate(ctx context.Context, in any) error {
	agent, err := surface.Agent(ctx, c.store, in, c.actor)
	if err != nil {
		return err
	}
	if entry, ok := in.(logArgs); ok {
		agent = cmp.Or(entry.Agent, agent)
	}
	return surface.Advise(c.store.Gate(ctx, agent),
		"call acm_begin to read the mandate, then again with agent %q, the digest and your interpretation, and repeat this call", agent)
}

// showMandate tells of the trail's tools only where they are of use. They can always be
// called, since a mandate may come after a client has listed its tools.
func (open Opener) showMandate(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if err != nil {
			return result, err
		}
		switch r := result.(type) {
		case *mcp.InitializeResult:
			r.Instructions = open.preamble(ctx) + r.Instructions
		case *mcp.DiscoverResult:
			r.Instructions = open.preamble(ctx) + r.Instructions
		case *mcp.ListToolsResult:
			if !open.governed(ctx) {
				r.Tools = slices.DeleteFunc(r.Tools, func(t *mcp.Tool) bool { return strings.HasPrefix(t.Name, "acm_") })
			}
		}
		return result, nil
	}
}

func (open Opener) preamble(ctx context.Context) string {
	if open.governed(ctx) {
		return gateInstructions
	}
	return ""
}

// governed leaves it to the tools to say what is wrong with a store.
func (open Opener) governed(ctx context.Context) (governed bool) {
	if store, err := open(ctx); err == nil {
		governed, _ = surface.Governed(ctx, store)
	}
	return governed
}

func trailTools() []tool {
	first := newTool("acm_begin", adds, begin,
		"Call this first, with no arguments, to read the project's mandate. Then call it with the digest and your interpretation. Until then you cannot write.")
	first.ungated = true
	return []tool{first, newTool("acm_log", adds, logEntry,
		"Add a decision and its reason to the audit trail, or reverse an earlier entry.")}
}

type beginArgs struct {
	Interpretation string `json:"interpretation,omitempty" jsonschema:"in your own words: what the mandate asks of you in this work, and what it rules out"`
	Digest         string `json:"digest,omitempty" jsonschema:"the one that came with the mandate"`
	Agent          string `json:"agent,omitempty" jsonschema:"only if you use another name than your client's, as an agentId or consumerAgentId"`
	Offset         int    `json:"offset,omitempty" jsonschema:"next_offset from the last reply, to read on"`
}

type beginResult struct {
	reply
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Commit string `json:"commit"`
}

func begin(ctx context.Context, c *call, in beginArgs) (result, error) {
	switch {
	case in.Interpretation == "" && in.Digest == "":
		return readMandate(ctx, c, in.Offset)
	case in.Interpretation == "":
		return nil, fault.Usage("interpretation is missing or empty").Next("say in your own words what the mandate asks of you")
	}
	b, err := c.store.Begin(ctx, memory.Interpretation{Agent: cmp.Or(in.Agent, c.actor), Text: in.Interpretation, Digest: in.Digest})
	c.notice(b.Notices...)
	return &beginResult{reply{Next: "you may write in this session, until the mandate changes; record decisions with acm_log"}, b.ID, b.Agent, b.Commit},
		surface.Advise(err, "call acm_begin with no arguments, read the mandate, and give the digest that comes with it")
}

// A mandateResult is a part of the mandates. Only the last has their digest.
type mandateResult struct {
	reply
	Mandate    string `json:"mandate"`
	NextOffset int    `json:"next_offset,omitempty"`
	Digest     string `json:"digest,omitempty"`

	text, digest string // of them all
	offset       int
}

func (r *mandateResult) show(size int) {
	r.Mandate = portion(r.text, r.offset, size)
	if end := r.offset + len(r.Mandate); end < len(r.text) {
		r.NextOffset, r.Digest, r.Next = end, "", "the mandate goes on; call again with next_offset as offset"
	} else {
		r.Digest, r.Next = r.digest, "call again with this digest and your interpretation"
	}
}

func (r *mandateResult) shrink() bool {
	r.show(len(r.Mandate) * 3 / 4)
	return len(r.Mandate) > shortText
}

func readMandate(ctx context.Context, c *call, offset int) (result, error) {
	all, err := c.store.Mandates(ctx)
	if err != nil || !all.Governed {
		return &reply{Next: "this project has no mandate, so there is nothing to begin"}, err
	}
	var text strings.Builder
	if len(all.Mandates) > 1 {
		text.WriteString("Where these disagree, the earlier wins.\n\n")
	}
	for _, m := range all.Mandates {
		fmt.Fprintf(&text, "From %s:\n\n%s\n", m.Path(), m.Text)
	}
	if offset < 0 || offset >= text.Len() {
		return nil, fault.Usage("offset %d is outside the mandate's %d bytes", offset, text.Len()).Next("leave it out, or give the last reply's next_offset")
	}
	r := &mandateResult{text: text.String(), digest: all.Digest, offset: offset}
	r.show(maxResult)
	return r, nil
}

type logArgs struct {
	Text     string `json:"text" jsonschema:"what you decided and why, or why an entry no longer stands"`
	Reverses string `json:"reverses,omitempty" jsonschema:"the id of the entry that no longer stands"`
	Evidence list   `json:"evidence,omitempty" jsonschema:"captured records that bear it out, each SESSION or SESSION:SEQ"`
	Agent    string `json:"agent,omitempty" jsonschema:"only if you gave one to acm_begin"`
}

type logResult struct {
	reply
	ID     string `json:"id"`
	Step   string `json:"step"`
	Commit string `json:"commit"`
}

func logEntry(ctx context.Context, c *call, in logArgs) (result, error) {
	l, err := c.store.Log(ctx, memory.LogEntry{Agent: cmp.Or(in.Agent, c.actor), Text: in.Text, Reverses: in.Reverses, Evidence: in.Evidence})
	c.notice(l.Notices...)
	return &logResult{ID: l.ID, Step: string(l.Step), Commit: l.Commit}, err
}
