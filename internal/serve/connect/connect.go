// Package connect adds engram9 to a coding agent's project settings, and takes it
// out again. It splices bytes, so all else in a file stays as it was, and it keeps
// no record of its own: the files show what is to be undone.
package connect

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// A Result says what [Run] did.
type Result struct {
	Agent   string   `json:"agent"` // Agents, with commas between
	Agents  []string `json:"agents"`
	Project string   `json:"project"` // as an absolute path
	Files   []Change `json:"files"`

	Titles []string `json:"-"` // the agents' names in prose
	Next   []string `json:"-"` // what their user must still do
}

// A Change is what became of one file.
type Change struct {
	Path   string `json:"path"`  // from the project's folder
	Holds  string `json:"holds"` // such as MCP server, hooks or skill
	Action Action `json:"action"`
	Why    string `json:"why,omitempty"` // it was kept
}

// Changed reports whether the file was written or deleted.
func (c Change) Changed() bool { return c.Action != Unchanged && c.Action != Kept }

// An Action is what was done to a file.
type Action string

const (
	Created   Action = "created"
	Updated   Action = "updated"
	Deleted   Action = "deleted"
	Unchanged Action = "unchanged"
	Kept      Action = "kept" // someone has made it their own, or another agent needs it
)

// Run connects an agent to the project that holds dir, or disconnects it. With no name,
// that is every agent that the project shows signs of. If any file is refused, none is
// changed. Tools is the server's --tools; if it is empty, a server that is there already
// keeps its own.
func Run(dir, name, tools string, remove bool) (Result, error) {
	if name = strings.ToLower(name); name != "" && !slices.Contains(Agents(), name) {
		return Result{}, fault.Usage("unknown agent %q", name).Next("use one of: %s", strings.Join(Agents(), ", "))
	}
	project, err := projectOf(dir)
	if err != nil {
		return Result{}, err
	}
	r := Result{Project: filepath.ToSlash(project), Agents: []string{}}
	p := plan{project: project, remove: remove, files: []Change{}}
	if name == "" && !remove && !slices.ContainsFunc(agents(""), func(a agent) bool { return a.showsIn(project) }) {
		if name = "codex"; !exists(filepath.Join(project, "AGENTS.md")) { // all that most of its users have
			return Result{}, fault.Usage("this project shows no sign of an agent").Next("name one: %s", strings.Join(Agents(), ", "))
		}
	}
	var chosen []agent
	for _, a := range agents(tools) {
		switch {
		case a.name == name, name == "" && !remove && a.showsIn(project), name == "" && a.connected(project):
			chosen = append(chosen, a)
			r.Agents, r.Titles, r.Next = append(r.Agents, a.name), append(r.Titles, a.title), append(r.Next, a.next)
		case remove && a.connected(project):
			p.staying = append(p.staying, a)
		}
	}
	if err := p.add(chosen...); err != nil {
		return Result{}, err
	}
	r.Agent, r.Files = strings.Join(r.Agents, ","), p.files
	return r, apply(project, p.edits)
}

// A Wiring is how one agent stands in a project.
type Wiring struct {
	Agent, Title string
	Connected    bool
	Behind       []string // the files that connecting again would change
	Err          error    // why it could not
}

// Inspect returns the wiring of each agent that the project which holds dir shows signs of.
func Inspect(dir string) (all []Wiring, _ error) {
	project, err := projectOf(dir)
	if err != nil {
		return nil, err
	}
	for _, a := range agents("") {
		w, p := Wiring{Agent: a.name, Title: a.title, Connected: a.connected(project)}, plan{project: project}
		if w.Connected {
			w.Err = p.add(a)
		}
		for _, e := range p.edits {
			w.Behind = append(w.Behind, e.name)
		}
		if w.Connected || a.showsIn(project) {
			all = append(all, w)
		}
	}
	return all, nil
}

func (a agent) showsIn(project string) bool {
	return slices.ContainsFunc(a.signs, func(sign string) bool { return exists(filepath.Join(project, sign)) })
}

// connected reports whether a file that is the agent's alone has something of ours, even if it is broken.
func (a agent) connected(project string) bool {
	return slices.ContainsFunc(a.files, func(f file) bool {
		e, err := load(project, f.path)
		if f.shared || err != nil || !strings.Contains(e.old.text, serverName) {
			return false
		}
		without, err := f.change(e.old, false)
		return without != e.old || err != nil && !errors.Is(err, errTheirs)
	})
}

// A plan is what is to become of some agents' files.
type plan struct {
	project string
	remove  bool
	staying []agent // connected, when others are removed

	files []Change
	edits []edit
}

func (p *plan) add(agents ...agent) error {
	var refusals []error
	seen := make(map[string]bool)
	for _, a := range agents {
		for _, f := range a.files {
			if !seen[f.path] {
				seen[f.path], refusals = true, append(refusals, located(p.addFile(f), f.path))
			}
		}
	}
	return errors.Join(refusals...)
}

func (p *plan) addFile(f file) error {
	e, err := load(p.project, f.path)
	if err == nil {
		e.new, err = f.change(e.old, !p.remove)
	}
	c := Change{Path: f.path, Holds: f.holds, Action: Updated}
	switch {
	case errors.Is(err, errTheirs), err != nil && f.optional:
		c.Action, c.Why = Kept, fault.Pathless(err).Error()
	case err != nil:
		return err
	case f.shared && slices.ContainsFunc(p.edits, func(other edit) bool { return other.real == e.real }), // by a link
		f.optional && !e.old.exists && !e.new.exists:
		return nil
	case e.new == e.old:
		c.Action = Unchanged
	case f.shared && p.neededBy(e) != "":
		c.Action, c.Why = Kept, p.neededBy(e)+" uses it"
	case !e.old.exists:
		c.Action = Created
	case !e.new.exists:
		c.Action = Deleted
	}
	if p.files = append(p.files, c); c.Changed() {
		p.edits = append(p.edits, e)
	}
	return nil
}

// neededBy returns the title of an agent that stays connected and has the file, or "".
func (p *plan) neededBy(e edit) string {
	for _, a := range p.staying {
		for _, f := range a.files {
			if real, _ := resolve(filepath.Join(p.project, f.path)); real == e.real {
				return a.title
			}
		}
	}
	return ""
}

// located names the file in an error, which may have its line already.
func located(err error, path string) error {
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return f.At(path, f.Line)
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return fault.New("%w", err).At(path, 0).Next("check the path and its permissions, and run this again")
}

// projectOf returns the nearest folder that is the top of a repository or has a
// store, or else dir.
func projectOf(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	for at, below := dir, ""; at != below; at, below = filepath.Dir(at), at {
		if isHome(at) && at == dir {
			return "", fault.Usage("this is your home folder, whose settings apply to every project").Next("run this in a project's folder")
		} else if isHome(at) {
			break
		}
		if exists(filepath.Join(at, "knowledge", "engram9.yaml")) || exists(filepath.Join(at, ".git")) {
			return at, nil
		}
	}
	return dir, nil
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	a, errA := os.Stat(home)
	b, errB := os.Stat(dir)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
