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
	Agent   string   `json:"agent"`
	Project string   `json:"project"` // as an absolute path
	Files   []Change `json:"files"`

	Title string `json:"-"` // the agent's name in prose
	Next  string `json:"-"` // what its user must still do
}

// A Change is what became of one file.
type Change struct {
	Path   string `json:"path"`  // from the project's folder
	Holds  string `json:"holds"` // MCP server, hooks or skill
	Action Action `json:"action"`
}

// An Action is what was done to a file.
type Action string

const (
	Created   Action = "created"
	Updated   Action = "updated"
	Deleted   Action = "deleted"
	Unchanged Action = "unchanged"
	Kept      Action = "kept" // a skill that someone has made their own
)

// Run connects an agent to the project that holds dir, or disconnects it. If any
// file is refused, none is changed. Tools is the server's --tools; if it is empty,
// a server that is there already keeps its own.
func Run(dir, name, tools string, remove bool) (Result, error) {
	i := slices.Index(Agents(), strings.ToLower(name))
	if i < 0 {
		return Result{}, fault.Usage("unknown agent %q", name).Next("use one of: %s", strings.Join(Agents(), ", "))
	}
	a := agents(tools)[i]
	project, err := projectOf(dir)
	if err != nil {
		return Result{}, err
	}
	r := Result{Agent: a.name, Project: filepath.ToSlash(project), Title: a.title, Next: a.next}
	var edits []edit
	var refusals []error
	for _, f := range a.files {
		e, action, err := f.plan(project, remove)
		if action != Unchanged && action != Kept {
			edits = append(edits, e)
		}
		r.Files, refusals = append(r.Files, Change{f.path, f.holds, action}), append(refusals, located(err, f.path))
	}
	if err := errors.Join(refusals...); err != nil {
		return Result{}, err
	}
	return r, apply(project, edits)
}

func (f file) plan(project string, remove bool) (edit, Action, error) {
	e, err := load(project, f.path)
	if err != nil {
		return e, Unchanged, err
	}
	switch e.new, err = f.change(e.old, !remove); {
	case errors.Is(err, errTheirs):
		return e, Kept, nil
	case err != nil || e.new == e.old:
		return e, Unchanged, err
	case !e.old.exists:
		return e, Created, nil
	case !e.new.exists:
		return e, Deleted, nil
	}
	return e, Updated, nil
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
