package hooks

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// The preface is a statement, since a command in injected text can trip the host's defences.
const preface = "From this project's engram9 memory. Each item has its id, for memory_get and outcomes.\n"

// maxPrompt is how much of a prompt is searched for, at its two ends. The rest is something pasted.
const maxPrompt = 4 << 10

// session names the call's session, or is "" if the host gives no way to tell it.
func (c call) session() string { return cmp.Or(c.Session, c.Transcript) }

// attend runs use with the store, and the record of the agent that a call is about.
func attend(ctx context.Context, q queue, in call, use func(*memory.Store, *memory.Activity) error) error {
	if in.Dir != "" {
		os.Chdir(in.Dir) // a store on its own branch finds the code from the working folder
	}
	behind := false
	store, err := memory.Open(ctx, q.store, memory.Options{Behind: func() { behind = true }, Models: &memory.ModelOptions{EmbedOnly: true}})
	if err != nil {
		return err
	}
	defer store.Close()
	scope, _ := fact.WriteScope("") // capture reports a bad one
	store = store.With(memory.Scopes{Write: scope})
	agent, err := store.Activity(ctx, in.session(), in.Subagent)
	if err == nil {
		err = use(store, agent)
	}
	if behind {
		q.warm(ctx)
	}
	return err
}

// offer returns the context for a task, or "" if memory has nothing for it.
func offer(ctx context.Context, q queue, task memory.Task, in call) (string, error) {
	var c memory.Context
	// A record that cannot be written costs a repeat or some credit, which is no reason to say nothing.
	err := attend(ctx, q, in, func(store *memory.Store, agent *memory.Activity) (err error) {
		if task.Unasked && in.Subagent == "" { // a subagent has not seen its parent's talk
			task.Session = in.Session
		}
		if task.Unasked {
			task.Known = agent.Has
		} else {
			agent.Compacted() // a start follows each compaction
		}
		if in.Event == promptSubmit && !in.Headless {
			agent.Prompted(in.Prompt)
		}
		if c, err = contextFor(ctx, store, task, in.Tool.Files); err == nil && ctx.Err() == nil {
			agent.Gave(c.Facts...)
		}
		// What a hook says of an edit comes only with its result, so a read is the time for this.
		if err == nil && len(in.Tool.Files) > 0 {
			c.Mandate, _ = agent.Remind(ctx, in.Tool.Files...) // the start hook says what is wrong with one
		}
		return err
	})
	head := c.Mandate
	for _, remark := range c.Remarks {
		head += remark + "\n"
	}
	if err != nil || len(c.Facts) == 0 {
		return head, err
	}
	return head + preface + strings.TrimPrefix(c.Context, c.Mandate), nil
}

// maxFiles is how many of one tool's files are looked up.
const maxFiles = 5

// contextFor returns the context for a task or, if there are files, for each in turn, within the one budget.
func contextFor(ctx context.Context, store *memory.Store, task memory.Task, files []string) (all memory.Context, _ error) {
	if len(files) == 0 {
		return store.Context(ctx, task)
	}
	known := task.Known
	task.Known = func(id string) bool { return slices.Contains(all.Facts, id) || known != nil && known(id) }
	for _, task.Path = range files[:min(len(files), maxFiles)] {
		c, err := store.Context(ctx, task)
		if err != nil && !fault.IsUsage(err) { // which means that the file is outside the repository
			return all, err
		}
		if len(c.Facts) > 0 {
			all.Context, all.Facts = all.Context+c.Context, append(all.Facts, c.Facts...)
			if task.Budget -= len(c.Context)/memory.BytesPerToken + 1; task.Budget <= 0 {
				break
			}
		}
	}
	return all, nil
}
