package eval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
)

// A chat is a past session.
type chat struct {
	ID    string
	Time  time.Time
	Turns []memory.Message
}

// ends returns c's first prompt and its last reply.
func (c chat) ends() string {
	for _, turn := range slices.Backward(c.Turns) {
		if turn.Role == "assistant" {
			return c.Turns[0].Content + "\n" + turn.Content
		}
	}
	return ""
}

// transcript returns c as Claude Code would have saved it.
func (c chat) transcript() []byte {
	var lines bytes.Buffer
	for i, turn := range c.Turns {
		json.NewEncoder(&lines).Encode(map[string]any{ // strings always marshal
			"type": turn.Role, "sessionId": c.ID, "uuid": fmt.Sprint(c.ID, "-", i), "timestamp": c.Time.Add(time.Duration(i) * time.Second), "message": turn,
		})
	}
	return lines.Bytes()
}

// An agent calls the program as a host does, in a repository and with private folders of its own.
type agent struct{ program, top string }

func (a agent) run(ctx context.Context, input any, args ...string) (string, error) {
	own := filepath.Join(a.top, ".git", "user")
	command := exec.CommandContext(ctx, a.program, args...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { // of the user's settings, only embeddings count
		return strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "CLAUDE_") || strings.HasPrefix(pair, "ENGRAM9_") && !strings.HasPrefix(pair, "ENGRAM9_EMBED")
	}), "XDG_DATA_HOME="+own, "XDG_CONFIG_HOME="+own, "GIT_CONFIG_GLOBAL="+os.DevNull, "ENGRAM9_SCOPE=personal")
	data, _ := json.Marshal(input) // strings always marshal
	var problems bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = a.top, bytes.NewReader(data), &problems
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("engram9 %s: %w: %s", args[0], err, bytes.TrimSpace(problems.Bytes()))
	}
	return string(out), nil
}

func (a agent) hook(ctx context.Context, prompt string) (string, error) {
	out, err := a.run(ctx, map[string]string{"cwd": a.top, "prompt": prompt}, "hook", "user-prompt-submit")
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if out != "" {
		err = json.Unmarshal([]byte(out), &reply)
	}
	return reply.HookSpecificOutput.AdditionalContext, err
}

func (a agent) offered(ctx context.Context, prompt string) (offer, error) {
	asked, err := a.run(ctx, nil, "context", "--budget", fmt.Sprint(contextBytes/memory.BytesPerToken), "--", prompt)
	unasked, hookErr := a.hook(ctx, prompt)
	return offer{asked, unasked}, cmp.Or(err, hookErr)
}

// afterChats puts chats through the hook for a session's end, oldest first, and then calls use.
func afterChats(ctx context.Context, program string, chats []chat, progress func(task string, done, total int), use func(agent) error) error {
	slices.SortStableFunc(chats, func(a, b chat) int { return a.Time.Compare(b.Time) })
	return scratch.With(ctx, nil, func(store *memory.Store, top string) error {
		a := agent{program, top}
		_, err := store.Compile(ctx, memory.CompileOptions{})
		for i := 0; i < len(chats) && err == nil; i++ {
			progress("Ending sessions", i, len(chats))
			file := filepath.Join(top, ".git", fmt.Sprint("session-", i, ".jsonl"))
			if err = os.WriteFile(file, chats[i].transcript(), 0o600); err == nil {
				_, err = a.run(ctx, map[string]string{"cwd": top, "session_id": chats[i].ID, "transcript_path": file}, "hook", "session-end")
			}
		}
		if err == nil {
			_, err = a.run(ctx, nil, "compile") // which waits for the queue
		}
		if err != nil {
			return err
		}
		return use(a)
	})
}

// A SessionsReport is the result of a run of [Sessions].
type SessionsReport struct {
	Sessions int       `json:"sessions"`
	Items    KindScore `json:"items"`
	Quiet    int       `json:"quiet"`  // prompts that nothing bears on
	Silent   int       `json:"silent"` // those for which the hook said nothing
}

// Sessions puts real sessions through the hooks of program. It measures whether what the user
// said comes back for a later prompt, and whether the prompt hook is silent when it should be.
func Sessions(ctx context.Context, name string, data []byte, program string, progress func(task string, done, total int)) (r SessionsReport, err error) {
	var file struct {
		Sessions []chat
		Quiet    []string
		Items    []struct {
			Session, Later string
			Needs          []pattern
		}
	}
	if err := json.Unmarshal(data, &file); err != nil || len(file.Items) == 0 {
		return r, fault.New("%w", cmp.Or(err, fmt.Errorf("it has no items"))).At(name, 0).Next("give a JSON object with lists of sessions, items and quiet prompts")
	}
	var tasks []task
	for _, it := range file.Items {
		tasks = append(tasks, task{ID: it.Session, Kind: "item", Prompt: it.Later, Needs: it.Needs})
	}
	var texts []string
	for _, c := range file.Sessions {
		for _, turn := range c.Turns {
			if turn.Role == "user" {
				texts = append(texts, turn.Content)
			}
		}
	}
	r.Sessions, r.Quiet = len(file.Sessions), len(file.Quiet)
	err = afterChats(ctx, program, file.Sessions, progress, func(a agent) (err error) {
		r.Items, err = measure(ctx, tasks, texts, func(i int) (offer, error) { return a.offered(ctx, tasks[i].Prompt) })
		for i := 0; i < len(file.Quiet) && err == nil; i++ {
			var said string
			if said, err = a.hook(ctx, file.Quiet[i]); said == "" {
				r.Silent++
			}
		}
		return err
	})
	return r, err
}
