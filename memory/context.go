package memory

import (
	"context"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/govern"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/memory/notice"
)

// A Task is what an agent is about to work on. Every field is optional.
type Task struct {
	Question string
	Path     string // a file or folder, from the working folder
	Budget   int    // in tokens of four bytes; 1,500 if zero

	// Unasked is for a context that is pushed on the agent in mid-session. It holds only
	// the intentions that the task sets off, and what clearly bears on it.
	Unasked bool
	// Known reports whether the agent has a fact already. It may be nil.
	Known func(id string) bool
	// Host names the agent's program, such as "claude-code". The rule files that it loads
	// by itself are left out.
	Host string
	// Session is the id of the agent's session. Its own digest is left out, but for what it has lost to compaction.
	Session string
}

// A Context is what an agent should know, as text that is within its budget.
type Context struct {
	Context string   `json:"context"`
	Facts   []string `json:"facts"`   // the ids that it shows, in order
	Omitted int      `json:"omitted"` // how many more it would have shown
	// Mandate is how Context begins, in a store that is governed.
	Mandate string `json:"-"`
	// Remarks are lines about memory itself, such as that a sync is due, for the start of a session.
	Remarks []string `json:"remarks,omitempty"`
	notice.List
}

// BytesPerToken is how a [Task]'s budget is counted.
const BytesPerToken = briefing.BytesPerToken

// Context packs the mandates, the pinned facts, the intentions that are due, what is known
// about the task's path, and the best answers to its question. With neither, stated
// facts and rule files take the place of answers.
func (s *Store) Context(ctx context.Context, t Task) (Context, error) {
	if t.Budget < 0 {
		return Context{}, fault.Usage("the budget is %d", t.Budget).Next("allow at least one token")
	}
	return reading(ctx, s, func(r recall.Reader) (Context, error) {
		head, b, err := r.Context(ctx, recall.Task(t), govern.Authority)
		return Context{Context: head + b.Text, Facts: b.IDs, Omitted: b.Omitted, Mandate: head, Remarks: s.remarks(ctx, t)}, err
	})
}
