// Package demo plays a short story through the real program: a correction in one session, which the next one knows.
package demo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
)

// A Tour is what the demo did, and what it was told.
type Tour struct {
	Dir    string  `json:"dir"` // the repository
	Scenes []Scene `json:"scenes"`
}

// A Scene is some steps under a title.
type Scene struct {
	Title string `json:"title"`
	Steps []Step `json:"steps"`
}

// A Step is a command or a turn of a session, and the output that followed it.
type Step struct {
	Input  string `json:"input"`
	Output string `json:"output"`
}

// Build makes a repository in dir, or in a new temporary folder, and plays the story there with program.
func Build(ctx context.Context, program, dir string) (Tour, error) {
	dir, err := emptyFolder(dir)
	if err != nil {
		return Tour{}, err
	}
	p := &player{ctx: ctx, user: scratch.User{Program: program, Top: dir}, tour: Tour{Dir: filepath.ToSlash(dir)}}
	p.git("init", "--quiet", "--initial-branch=main") // even inside another repository, so as never to commit among someone's work
	p.git("config", "user.name", "Alice")
	p.git("config", "user.email", "alice@example.com")
	p.do(p.user.Run, "init")

	p.scene("The team's memory has a fact, which has since gone out of date.")
	p.engram9("remember", "The API listens on port 3000", "--at", "2026-01-12")

	p.scene("Alice corrects her agent, once. When the session ends, a hook reads it.")
	p.session("Add a health check for the API.", "I added one that calls localhost:3000/health.", "No, the API listens on port 8080.", "Fixed.")

	p.scene("Her next session knows. A hook adds this to her prompt.")
	p.prompt("Write a Dockerfile that exposes the API's port.")

	p.scene("So far it is hers alone: there is no new commit, and no file has changed.")
	p.step("$ git log --oneline -1 && git status --short", p.git("log", "--oneline", "-1")+"\n"+p.git("status", "--short"))

	p.scene("She shares it with the team, as a signed commit.")
	p.engram9("share", "--all")

	p.scene("Now everyone's agent is told, the page says so, and its history is kept.")
	p.engram9("recall", "Which port does the API use?")
	p.page("knowledge/wiki/semantic/api.md")
	p.engram9("history", "api")
	return p.tour, p.err
}

// emptyFolder makes dir, or else a temporary folder, and returns its absolute path.
func emptyFolder(dir string) (_ string, err error) {
	if dir == "" {
		dir, err = os.MkdirTemp("", "engram9-demo-")
	} else if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		err = errors.New("the folder is not empty")
	} else {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", fault.Usage("%w", fault.Pathless(err)).At(dir, 0).Next("name a new folder that you can write to")
	}
	return filepath.Abs(dir)
}

// A player records what a user does. After a failure it runs nothing more.
type player struct {
	ctx  context.Context
	user scratch.User
	tour Tour
	err  error
}

func (p *player) do(run func(context.Context, ...string) (string, error), args ...string) (out string) {
	if p.err == nil {
		out, p.err = run(p.ctx, args...)
	}
	return out
}

func (p *player) git(args ...string) string { return p.do(p.user.Git, args...) }

func (p *player) scene(title string) { p.tour.Scenes = append(p.tour.Scenes, Scene{Title: title}) }

func (p *player) step(input, output string) {
	scene := &p.tour.Scenes[len(p.tour.Scenes)-1]
	scene.Steps = append(scene.Steps, Step{input, strings.TrimSpace(output)})
}

func (p *player) engram9(args ...string) {
	command := "$ engram9"
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		command += " " + arg
	}
	p.step(command, p.do(p.user.Run, args...))
}

// session ends one in which Alice and her agent took turns.
func (p *player) session(turns ...string) {
	chat := scratch.Chat{ID: "first", Time: time.Now().Add(-time.Minute)}
	for i, text := range turns {
		chat.Turns = append(chat.Turns, memory.Message{Role: []string{"user", "assistant"}[i%2], Content: text})
		p.step([]string{"Alice: ", "Agent: "}[i%2]+text, "")
	}
	if p.err == nil {
		p.err = p.user.End(p.ctx, []scratch.Chat{chat}, func(string, int, int) {})
	}
}

func (p *player) prompt(text string) {
	var added string
	for try := 0; try < 5 && added == "" && p.err == nil; try++ { // on a busy machine, a hook gives up sooner than keep an agent waiting
		added, p.err = p.user.Prompt(p.ctx, text)
	}
	if added == "" {
		p.err = cmp.Or(p.err, errors.New("the prompt hook did not answer"))
	}
	p.step("Alice: "+text, added)
}

// page shows one without its front matter.
func (p *player) page(name string) {
	data, err := os.ReadFile(filepath.Join(p.user.Top, name))
	_, body, _ := strings.Cut(string(data), "\n---\n")
	p.err = cmp.Or(p.err, err)
	p.step("$ sed '1,/^---$/d' "+name, body)
}
