package mcpserver

import (
	"context"

	"github.com/engram9/engram9/memory"
)

type outcomeArgs struct {
	IDs     list   `json:"memory_ids" jsonschema:"ids of the facts that the task relied on"`
	Success bool   `json:"success" jsonschema:"whether the task worked, as observed"`
	Note    string `json:"note,omitempty" jsonschema:"what the task was, or what went wrong"`
}

type outcomeResult struct {
	reply
	Updated int               `json:"updated"`
	Success bool              `json:"success"`
	Facts   []factReliability `json:"facts"`
	written
}

type factReliability struct {
	ID          string  `json:"id"`
	Reliability float64 `json:"reliability"`
}

func (c *outcomeResult) shrink() bool { return dropLast(&c.reply, &c.Facts, 0) }

func outcome(ctx context.Context, c *call, in outcomeArgs) (result, error) {
	r, err := c.store.Outcome(ctx, memory.Outcome{Facts: in.IDs, Success: in.Success, Note: in.Note, Actor: c.actor, Trust: agentTrust})
	c.notice(r.Notices...)
	out := &outcomeResult{Updated: len(r.Facts), Success: in.Success, Facts: []factReliability{}, written: writtenOf(r.Written)}
	for _, f := range r.Facts {
		out.Facts = append(out.Facts, factReliability{f.ID, f.Reliability})
	}
	return out, err
}
