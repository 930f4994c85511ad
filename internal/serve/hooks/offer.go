package hooks

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
)

// The preface is a statement, since a command in injected text can trip the host's defences.
const preface = "From this project's engram9 memory. Each item has its id, for memory_get and outcomes.\n"

// maxPrompt is how much of a prompt is searched for, at its two ends. The rest is something pasted.
const maxPrompt = 4 << 10

// offer returns the context for a task, or "" if memory has nothing for it.
func offer(ctx context.Context, q queue, task memory.Task, in call) (string, error) {
	if in.Dir != "" {
		if store, err := filepath.Abs(q.store); err == nil && os.Chdir(in.Dir) == nil {
			q.store = store // a store on its own branch finds the code from the working folder
		}
	}
	behind := false
	store, err := memory.Open(ctx, q.store, memory.Options{Behind: func() { behind = true }, Models: &memory.ModelOptions{EmbedOnly: true}})
	if err != nil {
		return "", err
	}
	defer store.Close()
	if task.Unasked && in.Subagent == "" { // a subagent has not seen its parent's transcript
		task.Session = in.Session
		given := sync.OnceValue(func() map[string]bool { return idsIn(sinceCompaction(in.Transcript)) })
		task.Known = func(id string) bool { return given()[naming.Brief(id)] }
	}
	c, err := contextFor(ctx, store.With(memory.Scopes{}), task, in.Tool.Files)
	if behind {
		q.warm(ctx)
	}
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

var itemStart = lazy.Regexp(`- \[([^\]\n]{1,200})\]`)

// idsIn returns the short ids of the items of any contexts in a transcript.
func idsIn(transcript []byte) map[string]bool {
	ids := make(map[string]bool)
	for _, m := range itemStart().FindAllSubmatch(transcript, -1) {
		ids[naming.Brief(string(m[1]))] = true
	}
	return ids
}

// maxRecent is how much of a transcript is searched for what was offered already.
const maxRecent = 16 << 20

// sinceCompaction returns the end of a transcript, as far as the agent still has it.
// The host saves what hooks inject there, so no record of our own is needed.
func sinceCompaction(transcript string) []byte {
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(transcript)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, min(info.Size(), maxRecent))
	f.ReadAt(tail, info.Size()-int64(len(tail))) // what cannot be read is offered again
	return tail[max(0, bytes.LastIndex(tail, []byte(`"compact_boundary"`))):]
}
