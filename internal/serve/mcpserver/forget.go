package mcpserver

import (
	"context"
	"strings"

	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

type forgetArgs struct {
	Target string `json:"id_or_query" jsonschema:"the fact's id; or words, to list candidates"`
	Reason string `json:"reason,omitempty" jsonschema:"why, for its history, or for the person who stated it"`
	Ended  bool   `json:"ended,omitempty" jsonschema:"it was true and no longer is, rather than wrong"`
}

type forgetResult struct {
	reply
	Forgot     []string `json:"forgot"` // ids
	Candidates []item   `json:"candidates,omitempty"`
	Revived    []item   `json:"revived,omitempty"`
	ObjectedTo []item   `json:"objected_to,omitempty"`
	written
}

func (f *forgetResult) shrink() bool {
	return dropLast(&f.reply, &f.Forgot, 1) || dropLast(&f.reply, &f.Candidates, 0) || dropLast(&f.reply, &f.Revived, 0) ||
		dropLast(&f.reply, &f.ObjectedTo, 0)
}

func forget(ctx context.Context, c *call, in forgetArgs) (result, error) {
	// A word such as "8080" or "db" may happen to end an id, so no shorter form counts.
	name := strings.Trim(in.Target, "[] \t\r\n")
	b, err := c.store.Get(ctx, name)
	if err != nil || name != b.ID && name != naming.Brief(b.ID) {
		return candidates(ctx, c, in.Target)
	}
	r, err := c.store.Forget(ctx, b.ID, memory.ForgetOptions{Reason: in.Reason, Ended: in.Ended, Actor: c.actor, Trust: agentTrust})
	c.notice(r.Notices...)
	out := &forgetResult{Forgot: []string{}, Revived: itemsOf(r.Revived), ObjectedTo: itemsOf(r.ObjectedTo), written: writtenOf(r.Written)}
	for _, f := range r.Forgotten {
		out.Forgot = append(out.Forgot, f.ID)
	}
	switch {
	case len(r.ObjectedTo) > 0:
		out.Next = "nothing was forgotten: " + awaitsPerson
	case r.Already:
		out.Next = "it was forgotten already"
	case len(r.Revived) > 0:
		out.Next = "what it had replaced is current again; forget that too if it is wrong"
	}
	return out, err
}

func candidates(ctx context.Context, c *call, words string) (result, error) {
	r, err := c.store.Recall(ctx, memory.Query{Question: words, Limit: maxMentions})
	c.notice(r.Notices...)
	out := &forgetResult{Forgot: []string{}}
	out.Next = "nothing was forgotten: no fact has that id or those words; memory_search shows ids"
	for _, h := range r.Hits {
		if !h.IsPage() && !h.From.Followed() && h.From != fact.Sessions {
			out.Candidates = append(out.Candidates, itemOf(h.Ref, shortText))
			out.Next = "nothing was forgotten; call again with the id of the candidate that you mean"
		}
	}
	return out, err
}
