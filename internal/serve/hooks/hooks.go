// Package hooks answers Claude Code's hooks: it offers the agent what memory has
// for the moment, and distils a conversation before it is dropped.
//
// The agent is waiting, so nothing here waits for a lock, the network or a rebuild
// of the cache. Slow work goes to a queue, which a process of its own drains.
package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/process"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// host is the agent whose hooks these are, as [memory.Task] names it.
const host = "claude-code"

// A hook is one of the host's events.
type hook struct {
	event    string // as the host spells it
	budget   int    // in tokens, if it gives context. The host takes 10,000 characters.
	patience time.Duration
}

var hooks = map[string]hook{
	"session-start":      {"SessionStart", 1500, 2 * time.Second},
	"user-prompt-submit": {"UserPromptSubmit", 600, 2 * time.Second},
	"pre-tool-use":       {"PreToolUse", 600, 2 * time.Second},
	"pre-compact":        {"PreCompact", 0, 4 * time.Second},
	"session-end":        {"SessionEnd", 0, time.Second}, // all of them share 1.5 s
}

// Names returns the hooks' names.
func Names() []string { return slices.Sorted(maps.Keys(hooks)) }

// input is what the host sends.
type input struct {
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Prompt     string `json:"prompt"`
	Tool       struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	} `json:"tool_input"`
}

type output struct {
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

// maxInput bounds what the host sends, which for a write is a whole file.
var maxInput = textfile.Limit{MiB: 64, Of: "one call"}

// Run answers the hook of a name, for the store in dir or else the nearest. It
// returns in time even if the work does not, so its caller should then exit.
func Run(ctx context.Context, name, dir string, stdin io.Reader, stdout io.Writer) error {
	h, ok := hooks[name]
	if !ok {
		return fault.Usage("unknown hook %q", name).Next("the hooks are %s", strings.Join(Names(), ", "))
	}
	ctx, cancel := context.WithTimeout(ctx, h.patience)
	defer cancel()
	var out output
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fault.New("the hook failed: %v", cause)
			}
		}()
		var err error
		out.Specific.Context, err = h.run(ctx, dir, stdin)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-done:
		if err != nil || out.Specific.Context == "" {
			return err
		}
	}
	out.Specific.Event = h.event
	return json.NewEncoder(stdout).Encode(out)
}

func (h hook) run(ctx context.Context, dir string, stdin io.Reader) (string, error) {
	in, err := read(stdin)
	if err != nil {
		return "", err
	}
	// A partial clone would fetch what it lacks. The queue's process still may.
	q := queue{env: os.Environ()}
	os.Setenv("GIT_ALLOW_PROTOCOL", "")
	if q.store = dir; dir == "" {
		for _, start := range []string{in.Dir, os.Getenv("CLAUDE_PROJECT_DIR"), "."} {
			if start != "" && q.store == "" {
				q.store, _ = memory.Find(ctx, start)
			}
		}
	}
	switch {
	case q.store == "":
		return "", nil // the hook may be set for every project
	case h.budget == 0:
		scope, err := fact.WriteScope("")
		if chosen := scope == fact.Team || scope == fact.Personal; err != nil || !chosen && process.Disposable() != "" {
			return "", err // personal memory would go with the clone
		}
		return "", q.add(ctx, job{Transcript: in.Transcript, Session: in.Session, Ended: h.event == "SessionEnd", Scope: scope})
	}
	task := h.task()
	switch h.event {
	case "UserPromptSubmit":
		task = PromptTask(in.Prompt)
	case "PreToolUse":
		task.Path = cmp.Or(in.Tool.File, in.Tool.Notebook)
	}
	if task.Unasked && strings.TrimSpace(task.Question+task.Path) == "" {
		return "", nil
	}
	return offer(ctx, q, task, in)
}

func (h hook) task() memory.Task {
	return memory.Task{Budget: h.budget - len(preface)/memory.BytesPerToken - 1, Host: host, Unasked: h.event != "SessionStart"}
}

// PromptTask returns what the prompt hook asks of memory.
func PromptTask(prompt string) memory.Task {
	task := hooks["user-prompt-submit"].task()
	if task.Question = prompt; len(prompt) > maxPrompt {
		task.Question = prompt[:maxPrompt/2] + "\n" + prompt[len(prompt)-maxPrompt/2:]
	}
	return task
}

func read(stdin io.Reader) (in input, err error) {
	data, err := maxInput.Read(stdin)
	text, decodeErr := textfile.Decode(data)
	if err = cmp.Or(err, decodeErr); err == nil && strings.TrimSpace(text) != "" {
		err = json.Unmarshal([]byte(text), &in)
	}
	// Another tool's input may use one of these names for something else.
	if _, mismatch := err.(*json.UnmarshalTypeError); err != nil && !mismatch {
		return in, fault.Usage("cannot read the hook's input: %w", err).Next("the agent sends one JSON object on standard input")
	}
	return in, nil
}
