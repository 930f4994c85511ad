// Package hooks answers a coding agent's hooks: it offers the agent what memory has
// for the moment, and learns from a conversation before it is dropped. Each host's
// dialect is turned into one kind of call, so only dialect.go knows of hosts.
//
// The agent is waiting, so nothing here waits for a lock, the network or a rebuild
// of the cache. Slow work goes to a queue, which a process of its own drains.
package hooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/process"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A hook is the limits of the answer to an event.
type hook struct {
	usualName string // Claude Code's, for input that names no event
	budget    int    // in tokens, if it gives context. Every host takes 2,500.
	patience  time.Duration
}

var hooks = map[event]hook{
	sessionStart:  {"SessionStart", 1500, 2 * time.Second},
	subagentStart: {"SubagentStart", 1500, 2 * time.Second},
	promptSubmit:  {"UserPromptSubmit", 600, 2 * time.Second},
	preToolUse:    {"PreToolUse", 600, 2 * time.Second},
	postToolUse:   {"PostToolUse", 600, 2 * time.Second},
	preCompact:    {"PreCompact", 0, 4 * time.Second},
	sessionEnd:    {"SessionEnd", 0, time.Second}, // in Claude Code, all of them share 1.5 s
}

// Names returns the hooks' names.
func Names() (names []string) {
	for e := range hooks {
		names = append(names, string(e))
	}
	slices.Sort(names)
	return names
}

// Run answers the hook of a name, for the store in dir or else the nearest. With no
// host, it is one that was set up for Claude Code. It returns in time even if the work
// does not, so its caller should then exit.
func Run(ctx context.Context, name, host, dir string, stdin io.Reader, stdout io.Writer) error {
	if name == lateEnd {
		time.Sleep(transcriptLag)
		return endLate(ctx, dir, stdin)
	}
	h, ok := hooks[event(name)]
	if !ok {
		return fault.Usage("unknown hook %q", name).Next("the hooks are %s", strings.Join(Names(), ", "))
	}
	if _, ok := dialects[cmp.Or(host, defaultHost)]; !ok {
		return fault.Usage("unknown agent %q", host).Next("use one of: %s", strings.Join(Hosts(), ", "))
	}
	ctx, cancel := context.WithTimeout(ctx, h.patience)
	defer cancel()
	var out bytes.Buffer
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fault.New("the hook failed: %v", cause)
			}
		}()
		done <- run(ctx, event(name), host, dir, stdin, &out)
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-done:
		if err == nil {
			_, err = out.WriteTo(stdout)
		}
		return err
	}
}

func run(ctx context.Context, e event, host, dir string, stdin io.Reader, stdout io.Writer) error {
	in, err := read(stdin)
	if err != nil {
		return err
	}
	c := parse(e, cmp.Or(host, sender(in)), in)
	if host == "" && hasOwnHooks(c) {
		return nil
	}
	r, err := answer(ctx, c, dir)
	if err != nil {
		return err
	}
	return say(stdout, c, r)
}

// hasOwnHooks reports whether a host that runs Claude Code's hooks is also connected for itself.
func hasOwnHooks(c call) bool {
	name := dialects[c.Host].ownHooks
	if name == "" {
		return false
	}
	dir, _ := filepath.Abs(c.Dir)
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if data, _ := maxInput.ReadFile(filepath.Join(dir, name)); bytes.Contains(data, []byte("engram9 hook ")) {
			return true
		}
	}
	return false
}

// answer does what a call asks, for the store in dir or else the nearest.
func answer(ctx context.Context, c call, dir string) (r reply, err error) {
	// A partial clone would fetch what it lacks. The queue's process still may.
	q := queue{env: os.Environ()}
	os.Setenv("GIT_ALLOW_PROTOCOL", "")
	if r.Refusal, err = refusal(ctx, c); r.Refusal != "" || err != nil { // a mandate needs no store
		return r, err
	}
	if q.store = dir; dir == "" {
		for _, start := range []string{c.Dir, os.Getenv("CLAUDE_PROJECT_DIR"), "."} {
			if start != "" && q.store == "" {
				q.store, _ = memory.Find(ctx, start)
			}
		}
	}
	if q.store == "" {
		return r, nil // the hook may be set for every project
	}
	if q.store, err = filepath.Abs(q.store); err != nil { // the working folder may change
		return r, err
	}
	defer func() {
		if err == nil || ctx.Err() != nil {
			return
		}
		if dir, _, openErr := q.open(ctx); openErr == nil {
			noteFailure(dir, fmt.Errorf("%s: %w", c.Event, err))
		}
	}()
	switch c.Event {
	case preCompact, sessionEnd:
		if c.Transcript != "" {
			c.Transcript, _ = filepath.Abs(c.Transcript)
		}
		_, err = observe(ctx, q, c)
		err = errors.Join(err, capture(ctx, q, c))
	case sessionStart, subagentStart:
		r.Context, err = offer(ctx, q, c.task(), c)
	case promptSubmit:
		if strings.TrimSpace(c.Prompt) != "" {
			r.Context, err = offer(ctx, q, c.task(), c)
		}
	case preToolUse, postToolUse:
		if c.Event == dialects[c.Host].filesAt && len(c.Tool.Files) > 0 {
			r.Context, err = offer(ctx, q, c.task(), c)
		}
		if c.Event == postToolUse && err == nil {
			fix, failure := observe(ctx, q, c)
			if r.Context += fix; r.Context == "" {
				err = failure
			}
		}
	}
	return r, err
}

// capture queues the session's transcript.
func capture(ctx context.Context, q queue, c call) error {
	scope, err := fact.WriteScope("")
	if chosen := scope == fact.Team || scope == fact.Personal; err != nil || !chosen && process.Disposable() != "" {
		return err // personal memory would go with the clone
	}
	compacting := c.Event == preCompact && c.Host != "gemini" // which says so before every request
	j := job{Transcript: c.Transcript, Session: c.Session, Ended: c.Event == sessionEnd, Compacting: compacting, Headless: c.Headless, Scope: scope}
	if j.Ended && dialects[c.Host].lateTranscript {
		return addLater(q, j)
	}
	return q.add(ctx, j)
}

// task returns what a call asks of memory, apart from its tool's files.
func (c call) task() memory.Task {
	task := memory.Task{
		Budget: hooks[c.Event].budget - len(preface)/memory.BytesPerToken - 1,
		Host:   c.Host, Unasked: c.Event != sessionStart && c.Event != subagentStart,
	}
	if c.Event != promptSubmit {
		return task
	}
	if task.Question = c.Prompt; len(c.Prompt) > maxPrompt {
		task.Question = c.Prompt[:maxPrompt/2] + "\n" + c.Prompt[len(c.Prompt)-maxPrompt/2:]
	}
	return task
}

// PromptTask returns what Claude Code's prompt hook asks of memory.
func PromptTask(prompt string) memory.Task {
	return call{Event: promptSubmit, Host: defaultHost, Prompt: prompt}.task()
}
