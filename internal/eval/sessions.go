package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
)

// afterChats calls use with a user whose sessions have ended. Of the real user's settings, only embeddings count.
func afterChats(ctx context.Context, program string, chats []scratch.Chat, progress func(task string, done, total int), use func(scratch.User) error) error {
	return scratch.With(ctx, nil, func(store *memory.Store, top string) error {
		user := scratch.User{Program: program, Top: top, Env: scratch.Variables(
			"HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", // where the pulled model is
			"ENGRAM9_EMBED_MODEL", "ENGRAM9_EMBED_URL", "ENGRAM9_EMBED_KEY", "ENGRAM9_EMBED_DIMENSIONS", "OPENAI_BASE_URL", "OPENAI_API_KEY")}
		if _, err := store.Compile(ctx, memory.CompileOptions{}); err != nil {
			return err
		}
		if err := user.End(ctx, chats, progress); err != nil {
			return err
		}
		return use(user)
	})
}

// offeredTo returns what the program offers a user's agent for a prompt.
func offeredTo(ctx context.Context, user scratch.User, prompt string) (offer, error) {
	asked, err := user.Run(ctx, "context", "--budget", fmt.Sprint(contextBytes/memory.BytesPerToken), "--", prompt)
	unasked, hookErr := user.Prompt(ctx, prompt)
	return offer{asked, unasked}, cmp.Or(err, hookErr)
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
		Sessions []scratch.Chat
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
	for _, c := range scratch.OldestFirst(file.Sessions) {
		for _, turn := range c.Turns {
			if turn.Role == "user" {
				texts = slices.AppendSeq(texts, strings.SplitSeq(turn.Content, "\n")) // both baselines do better by line than by turn
			}
		}
	}
	r.Sessions, r.Quiet = len(file.Sessions), len(file.Quiet)
	err = afterChats(ctx, program, file.Sessions, progress, func(user scratch.User) (err error) {
		r.Items, err = measure(ctx, tasks, texts, func(i int) (offer, error) { return offeredTo(ctx, user, tasks[i].Prompt) })
		for i := 0; i < len(file.Quiet) && err == nil; i++ {
			var said string
			if said, err = user.Prompt(ctx, file.Quiet[i]); said == "" {
				r.Silent++
			}
		}
		return err
	})
	return r, err
}
