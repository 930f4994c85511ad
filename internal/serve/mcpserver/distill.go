package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/engram9/engram9/memory"
)

type distillArgs struct {
	Messages     messages `json:"messages" jsonschema:"the turns, word for word and in order"`
	Conversation string   `json:"conversation,omitempty" jsonschema:"its id, the same in each call"`
	Ended        bool     `json:"ended,omitempty" jsonschema:"it is over, so lessons may be drawn"`
	Scope        string   `json:"scope,omitempty" jsonschema:"leave out"`
}

type messages []message

// A message may be a bare string, as all of Helix's are.
type message memory.Message

func (m *message) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &m.Content) == nil {
		return nil
	}
	return json.Unmarshal(data, (*memory.Message)(m))
}

type distillResult struct {
	reply
	Messages   int            `json:"messages"`
	Candidates int            `json:"candidates"`
	Stored     map[string]int `json:"stored"` // by op
	Results    []placed       `json:"results"`
	written
}

func (d *distillResult) shrink() bool { return dropLast(&d.reply, &d.Results, 0) }

func distill(ctx context.Context, c *call, in distillArgs) (result, error) {
	if err := c.writeIn(in.Scope); err != nil {
		return nil, err
	}
	talk := memory.Conversation{ID: in.Conversation, Ended: in.Ended, Trust: agentTrust, Actor: c.actor}
	for _, m := range in.Messages {
		talk.Messages = append(talk.Messages, memory.Message(m))
	}
	r, err := c.store.Distill(ctx, talk)
	c.notice(r.Notices...)
	out := &distillResult{
		Messages: r.Messages, Candidates: len(r.Details) + r.Duplicates, Results: []placed{}, written: writtenOf(r.Written),
		Stored: map[string]int{"ADD": 0, "UPDATE": 0, "SUPERSEDE": 0, "CONFLICT": 0, "NOOP": r.Duplicates},
	}
	for _, k := range r.Details {
		out.Stored[ops[k.Op]]++
		out.Results = append(out.Results, placedOf(k.Placed))
		if objected(k.Placed) {
			out.Next = awaitsPerson
		}
	}
	if out.Candidates == 0 {
		out.Next = "nothing lasting was found; if there was something, record it with memory_write"
	}
	return out, err
}
