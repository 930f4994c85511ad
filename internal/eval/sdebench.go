package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/hooks"
	"github.com/engram9/engram9/memory"
)

// The terms of the measure.
const (
	backgroundCommits = 400
	contextBytes      = 6000
	hookBytes         = 2400
)

// A task is a prompt that cannot be done right without a rule that was stated earlier.
type task struct {
	ID, Kind, Prompt, File string
	Commit                 string         // the message that states the rule
	Cause                  string         // that of the later commit that broke it
	Chats                  []scratch.Chat // that state it instead, oldest first
	Needs, Newer           []pattern
	Outdated               *pattern // an earlier rule, which Newer replaced
}

// A pattern is a regular expression that ignores case.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile("(?i)" + string(text))
	return err
}

// heldBy reports whether text has the whole of t's rule, and has that before the one that it replaced.
func (t task) heldBy(text string) bool {
	text = strings.Join(strings.Fields(text), " ")
	old := []int{len(text)}
	if t.Outdated != nil && t.Outdated.MatchString(text) {
		old = t.Outdated.FindStringIndex(text)
	}
	return !slices.ContainsFunc(t.Needs, func(need pattern) bool { return !need.MatchString(text) }) &&
		!slices.ContainsFunc(t.Newer, func(need pattern) bool { at := need.FindStringIndex(text); return at == nil || at[0] >= old[0] })
}

// An offer is what an agent is given for a prompt, when it asks and when it does not.
type offer struct{ context, hook string }

// Held counts the tasks whose whole rule was served.
type Held struct {
	Context int `json:"context"`
	Hook    int `json:"hook"`
}

func (h *Held) add(t task, o offer) (both bool) {
	inContext, inHook := t.heldBy(o.context), t.heldBy(o.hook)
	if inContext {
		h.Context++
	}
	if inHook {
		h.Hook++
	}
	return inContext && inHook
}

// A KindScore is the result for the tasks whose rules are stated in one way.
type KindScore struct {
	Kind    string   `json:"kind"`
	Tasks   int      `json:"tasks"`
	Engram9 Held     `json:"engram9"`
	BM25    Held     `json:"bm25"`
	Grep    Held     `json:"grep"`
	Missed  []string `json:"missed"` // the tasks that engram9 missed either way
}

// An SDEReport is the result of a run of [SDEBench].
type SDEReport struct {
	Background int         `json:"background"` // how many commits the tasks' were put among
	Kinds      []KindScore `json:"kinds"`
}

// SDEBench measures whether context and the prompt hook serve each task's rule. The tasks' commits go among
// the newest of the repository at dir, in a temporary one. Their chats go through the hooks of program.
func SDEBench(ctx context.Context, name string, data []byte, dir, program string, progress func(task string, done, total int)) (r SDEReport, err error) {
	kinds, decoys, err := parseTasks(data)
	if err != nil {
		return r, fault.New("%w", err).At(name, 0).Next("give tasks with a kind, a prompt, needs, and a file and a commit or else chats")
	}
	if len(kinds["commit"]) > 0 {
		r, err = inCommits(ctx, kinds["commit"], dir, progress)
	}
	// An amended task has the same prompt as a plain one, whose chat states the final rule outright.
	for _, tasks := range [][]task{kinds["chat"], kinds["amended"]} {
		if len(tasks) > 0 && err == nil {
			var score KindScore
			score, err = inChats(ctx, program, tasks, decoys, progress)
			r.Kinds = append(r.Kinds, score)
		}
	}
	return r, err
}

func inChats(ctx context.Context, program string, tasks []task, decoys []scratch.Chat, progress func(task string, done, total int)) (score KindScore, err error) {
	chats := slices.Clone(decoys)
	for _, t := range tasks {
		chats = append(chats, t.Chats...)
	}
	var texts []string
	for _, c := range scratch.OldestFirst(chats) {
		texts = append(texts, ends(c))
	}
	err = afterChats(ctx, program, chats, progress, func(user scratch.User) (err error) {
		score, err = measure(ctx, tasks, texts, func(i int) (offer, error) { return offeredTo(ctx, user, tasks[i].Prompt) })
		return err
	})
	return score, err
}

// ends returns c's first prompt and its last reply.
func ends(c scratch.Chat) string {
	for _, turn := range slices.Backward(c.Turns) {
		if turn.Role == "assistant" {
			return c.Turns[0].Content + "\n" + turn.Content
		}
	}
	return ""
}

func inCommits(ctx context.Context, tasks []task, dir string, progress func(task string, done, total int)) (r SDEReport, err error) {
	background, err := newestMessages(ctx, dir)
	if err != nil {
		return r, fault.Usage("%w", err).At(dir, 0).Next("name a git repository that has commits with --repo")
	}
	history := interleave(background, tasks)
	messages := make([]string, len(history))
	for i, c := range history {
		messages[i] = c.Message
	}
	err = scratch.With(ctx, nil, func(store *memory.Store, top string) error {
		// Nothing is followed until the store has been set up, as any write does.
		if _, err := store.Compile(ctx, memory.CompileOptions{}); err != nil {
			return err
		}
		if err := scratch.AddHistory(ctx, top, history); err != nil {
			return err
		}
		score, err := measure(ctx, tasks, messages, func(i int) (offer, error) {
			progress("Asking about tasks", i, len(tasks))
			return offered(ctx, store, tasks[i].Prompt)
		})
		r = SDEReport{len(background), []KindScore{score}}
		return err
	})
	return r, err
}

// parseTasks returns a file's tasks by their kinds, and the chats that bear on none.
func parseTasks(data []byte) (kinds map[string][]task, decoys []scratch.Chat, err error) {
	var file struct {
		Tasks  []task
		Decoys []scratch.Chat
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, nil, fmt.Errorf("not a JSON object with a list of tasks: %w", err)
	}
	kinds = make(map[string][]task)
	for _, t := range file.Tasks {
		if strings.TrimSpace(t.Prompt) == "" || len(t.Needs) == 0 || t.Kind == "commit" && !filepath.IsLocal(t.File) {
			return nil, nil, fmt.Errorf("task %q lacks a prompt, a file in the repository, or needs", t.ID)
		}
		kinds[t.Kind] = append(kinds[t.Kind], t)
	}
	if len(kinds["commit"])+len(kinds["chat"])+len(kinds["amended"]) == 0 {
		return nil, nil, errors.New(`no task is of kind "commit", "chat" or "amended"`)
	}
	return kinds, file.Decoys, nil
}

// newestMessages returns the background's messages, oldest first.
func newestMessages(ctx context.Context, dir string) (messages []string, err error) {
	repo, err := gitstore.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	tip, err := repo.History.Resolve(ctx, "HEAD")
	if err == nil {
		err = repo.History.Walk(ctx, gitstore.Range{Tip: tip, Limit: backgroundCommits}, gitstore.NoFiles, func(s gitstore.Step) error {
			messages = append(messages, s.Text)
			return nil
		})
	}
	return messages, err
}

// interleave spreads the tasks' commits evenly through the background, so that being
// the newest does not help them. The commits that broke the rules come last.
func interleave(background []string, tasks []task) (history []scratch.Commit) {
	add := func(message, file string) {
		if strings.TrimSpace(message) != "" {
			history = append(history, scratch.Commit{Message: message, File: file})
		}
	}
	for i, t := range tasks {
		add(t.Commit, t.File)
		for _, message := range background[i*len(background)/len(tasks) : (i+1)*len(background)/len(tasks)] {
			add(message, "background")
		}
	}
	for _, t := range tasks {
		add(t.Cause, t.File)
	}
	return history
}

// measure scores what ours offers for each task, beside the baselines over the same texts.
func measure(ctx context.Context, tasks []task, texts []string, ours func(i int) (offer, error)) (KindScore, error) {
	s := KindScore{Kind: tasks[0].Kind, Tasks: len(tasks), Missed: []string{}}
	prompts := make([]string, len(tasks))
	for i, t := range tasks {
		prompts[i] = t.Prompt
	}
	best, err := baselines(ctx, texts, prompts)
	if err != nil {
		return s, err
	}
	for i, t := range tasks {
		o, err := ours(i)
		if err != nil {
			return s, err
		}
		if !s.Engram9.add(t, o) {
			s.Missed = append(s.Missed, t.ID)
		}
		s.BM25.add(t, offer{fill(texts, best[i].bm25, contextBytes), fill(texts, best[i].bm25, hookBytes)})
		s.Grep.add(t, offer{fill(texts, best[i].grep, contextBytes), fill(texts, best[i].grep, hookBytes)})
	}
	return s, nil
}

// fill joins those of texts that fit whole in so many bytes, in the order given.
func fill(texts []string, order []int, size int) (all string) {
	for _, i := range order {
		if len(all)+len(texts[i]) < size {
			all += texts[i] + "\n"
		}
	}
	return all
}

// offered asks a store for a context, and for what the prompt hook does. The hook itself
// would read the user's global memory too.
func offered(ctx context.Context, store *memory.Store, prompt string) (offer, error) {
	asked, err := store.Context(ctx, memory.Task{Question: prompt, Budget: contextBytes / memory.BytesPerToken})
	unasked, hookErr := store.Context(ctx, hooks.PromptTask(prompt))
	return offer{asked.Context, unasked.Context}, cmp.Or(err, hookErr)
}
