package gitstore

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// A Branch is a local or remote-tracking branch.
type Branch struct {
	Name     string // without the remote's
	Commit   ID
	WorkTree string // where it is checked out, if it is
}

// Branches returns the local branches, and then those of remotes.
func (r *Repo) Branches(ctx context.Context) ([]Branch, error) {
	out, err := git(r.root, "for-each-ref", "--format=%(objectname) %(refname) %(worktreepath)", branchPrefix, remotePrefix).output(ctx)
	var branches []Branch
	for line := range strings.Lines(out) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if len(fields) < 3 {
			continue
		}
		name, local := strings.CutPrefix(fields[1], branchPrefix)
		if !local {
			_, name, _ = strings.Cut(strings.TrimPrefix(name, remotePrefix), "/")
		}
		if name != "HEAD" {
			branches = append(branches, Branch{name, ID(fields[0]), filepath.FromSlash(fields[2])})
		}
	}
	return branches, err
}

// CheckBranchName returns an error if git would not give a branch that name.
func (r *Repo) CheckBranchName(ctx context.Context, name string) error {
	// Git expands some names, such as @{-1}, rather than refuse them.
	if out, err := git(r.root, "check-ref-format", "--branch", name).output(ctx); err != nil || out != name+"\n" || name == "@" {
		return fault.Usage("%q is not a valid name for a branch", name).Next(`choose one such as "memory"`)
	}
	return nil
}

// Sibling returns the first work tree of this repository, other than the annex,
// that holds one of the paths; else its main work tree; else nil.
func (r *Repo) Sibling(ctx context.Context, paths ...string) *Repo {
	// A submodule's git directory is not inside its work tree, but names it.
	for _, path := range append(paths, filepath.Dir(r.commonDir), r.commonDir) {
		other, err := Open(ctx, path)
		if err != nil {
			continue
		}
		if sameFile(other.commonDir, r.commonDir) && !other.IsAnnex() {
			return other
		}
		other.Close()
	}
	return nil
}

// DefaultBranch returns the branch that origin/HEAD names; else the first that
// exists of init.defaultBranch, main and master; else the current one; else main.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	const origin = "refs/remotes/origin/"
	settings, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	usual := []string{cmp.Or(settings["init.defaultbranch"].value, "main"), "main", "master"}
	out, err := git(r.root, "for-each-ref", "--format=%(refname) %(symref)", origin+"HEAD", branchPrefix).output(ctx)
	if err != nil {
		return "", err
	}
	targets := map[string]string{}
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		targets[ref] = target
	}
	if branch, ok := strings.CutPrefix(targets[origin+"HEAD"], origin); ok {
		return branch, nil
	}
	for _, branch := range usual {
		if _, ok := targets[branchPrefix+branch]; ok {
			return branch, nil
		}
	}
	head, err := r.Head(ctx)
	return cmp.Or(head.Branch, "main"), err
}

const branchPrefix = "refs/heads/"

// A Head is what a work tree has checked out.
type Head struct {
	Commit ID     // "" before the branch's first commit
	Branch string // "" when detached
}

// Head returns what is checked out now.
func (r *Repo) Head(ctx context.Context) (Head, error) { return r.head.read(ctx) }

// A headRef reads a work tree's HEAD, and keeps track of the locks that moving it takes.
type headRef struct{ layout }

func (h headRef) read(ctx context.Context) (Head, error) {
	if head, ok := h.fromFiles(); ok {
		return head, nil
	}
	return h.ask(ctx)
}

func (h headRef) check(ctx context.Context, want Head) error {
	head, err := h.read(ctx)
	if err == nil && head != want {
		return fault.New("%w", ErrMoved).Next("try again")
	}
	return err
}

func (h headRef) ask(ctx context.Context) (Head, error) {
	ref, err := git(h.root, "symbolic-ref", "--quiet", "HEAD").answer(ctx)
	if err != nil {
		return Head{}, err
	}
	commit, err := h.verify(ctx, cmp.Or(ref, "HEAD"))
	if err != nil {
		return Head{}, err
	}
	return Head{commit, strings.TrimPrefix(ref, branchPrefix)}, nil
}
