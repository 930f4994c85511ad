package scratch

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

	"github.com/engram9/engram9/memory"
)

// A User runs engram9 in a repository, as a person and their agent's host do. Their home folder is
// in its git directory, so they have none of the real user's memory, keys, models or settings.
type User struct {
	Program string
	Top     string   // absolute
	Env     []string // overrides the rest
}

// needed is the variables that a program must have to run at all.
var needed = []string{"PATH", "PATHEXT", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP", "TZ", "LD_LIBRARY_PATH", "GIT_EXEC_PATH"}

// Variables returns the NAME=VALUE pairs of those that are set.
func Variables(names ...string) (pairs []string) {
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			pairs = append(pairs, name+"="+value)
		}
	}
	return pairs
}

func (u User) run(ctx context.Context, input []byte, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(Variables(needed...), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		command.Env = append(command.Env, name+"="+filepath.Join(u.Top, ".git", "home"))
	}
	var problems bytes.Buffer
	command.Env = append(command.Env, u.Env...)
	command.Dir, command.Stdin, command.Stderr = u.Top, bytes.NewReader(input), &problems
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", filepath.Base(program), args[0], err, bytes.TrimSpace(problems.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}

// Run returns what engram9 prints.
func (u User) Run(ctx context.Context, args ...string) (string, error) {
	return u.run(ctx, nil, u.Program, args...)
}

// Git returns what git prints.
func (u User) Git(ctx context.Context, args ...string) (string, error) {
	return u.run(ctx, nil, "git", args...)
}

func (u User) hook(ctx context.Context, name string, input map[string]string) (string, error) {
	input["cwd"] = u.Top
	data, _ := json.Marshal(input) // strings always marshal
	return u.run(ctx, data, u.Program, "hook", name)
}

// Prompt returns what the hook adds to the first prompt of a session.
func (u User) Prompt(ctx context.Context, prompt string) (string, error) {
	out, err := u.hook(ctx, "user-prompt-submit", map[string]string{"prompt": prompt})
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if out != "" {
		err = json.Unmarshal([]byte(out), &reply)
	}
	return reply.HookSpecificOutput.AdditionalContext, err
}

// A Chat is a past session.
type Chat struct {
	ID    string
	Time  time.Time
	Turns []memory.Message
}

// OldestFirst returns a sorted copy of chats.
func OldestFirst(chats []Chat) []Chat {
	return slices.SortedStableFunc(slices.Values(chats), func(a, b Chat) int { return a.Time.Compare(b.Time) })
}

// transcript returns c as Claude Code would have saved it.
func (c Chat) transcript() []byte {
	var lines bytes.Buffer
	for i, turn := range c.Turns {
		json.NewEncoder(&lines).Encode(map[string]any{ // strings always marshal
			"type": turn.Role, "sessionId": c.ID, "uuid": fmt.Sprint(c.ID, "-", i), "timestamp": c.Time.Add(time.Duration(i) * time.Second), "message": turn,
		})
	}
	return lines.Bytes()
}

// End puts chats through the hook for a session's end, oldest first, and waits for its work in the background.
func (u User) End(ctx context.Context, chats []Chat, progress func(task string, done, total int)) error {
	for i, c := range OldestFirst(chats) {
		progress("Ending sessions", i, len(chats))
		file := filepath.Join(u.Top, ".git", fmt.Sprint("session-", i, ".jsonl"))
		err := os.WriteFile(file, c.transcript(), 0o600)
		_, hookErr := u.hook(ctx, "session-end", map[string]string{"session_id": c.ID, "transcript_path": file})
		if err = cmp.Or(err, hookErr); err != nil {
			return err
		}
	}
	_, err := u.Run(ctx, "compile")
	return err
}
