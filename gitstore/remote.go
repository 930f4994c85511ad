package gitstore

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

const remotePrefix = "refs/remotes/"

// transferPatience bounds one fetch or push, so that a silent server is an error.
const transferPatience = 5 * time.Minute

// ErrOvertaken means that a fetch or push lost a race, and is worth another try.
var ErrOvertaken = errors.New("another writer got there first")

// Remote checks that a remote exists. Given "", it returns the branch's own
// remote, else origin, else the only one.
func (r *Repo) Remote(ctx context.Context, name, branch string) (string, error) {
	settings, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	out, err := git(r.root, "remote").output(ctx)
	if err != nil {
		return "", err
	}
	remotes, choices := strings.Fields(out), []string{name}
	if name == "" {
		choices = []string{settings["branch."+branch+".remote"].value, "origin", strings.TrimSpace(out)}
	}
	for _, choice := range choices {
		if slices.Contains(remotes, choice) {
			return choice, nil
		}
	}
	switch {
	case len(remotes) == 0:
		return "", fault.Usage("the repository has no remote").Next(`add one with "git remote add origin URL"`)
	case name == "":
		return "", fault.Usage("the repository has several remotes").Next("name one of %s", strings.Join(remotes, ", "))
	}
	return "", fault.Usage("no remote is called %q", name).Next(`name one of %s, or add it with "git remote add"`, strings.Join(remotes, ", "))
}

// NarrowRemote returns a remote of which only some branches are fetched, as in a
// single-branch or shallow clone, or "".
func (r *Repo) NarrowRemote(ctx context.Context) string {
	remote, err := r.Remote(ctx, "", "")
	if err != nil {
		return ""
	}
	if specs, _ := git(r.root, "config", "--get-all", "remote."+remote+".fetch").output(ctx); strings.Contains(specs, branchPrefix+"*") {
		return ""
	}
	return remote
}

// Fetch brings one branch of a remote into its remote-tracking branch, and
// returns its tip: "" if the remote has no such branch.
func (r *Repo) Fetch(ctx context.Context, remote, branch string) (ID, error) {
	tracking := remotePrefix + remote + "/" + branch
	err := r.transfer(ctx, remote, "fetch", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--refmap=",
		"--", remote, "+"+branchPrefix+branch+":"+tracking)
	if said(err, "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	tip, err := git(r.root, "rev-parse", "--verify", tracking).output(ctx)
	return ID(strings.TrimSpace(tip)), err
}

// Dropped returns the newest commit of HEAD that a remote's branch once held, if
// it no longer does. The reflog tells, so it does not matter who fetched.
func (r *Repo) Dropped(ctx context.Context, remote, branch string) (ID, error) {
	tracking := remotePrefix + remote + "/" + branch
	out, err := git(r.root, "merge-base", "--fork-point", tracking, "HEAD").output(ctx)
	if answeredNo(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	fork := ID(strings.TrimSpace(out))
	if _, err = git(r.root, "merge-base", "--is-ancestor", string(fork), tracking).output(ctx); answeredNo(err) {
		return fork, nil
	}
	return "", err
}

// Push moves one branch of a remote forward to commit, and sends no other ref.
func (r *Repo) Push(ctx context.Context, remote, branch string, commit ID) error {
	return r.transfer(ctx, remote, "push", "--no-follow-tags", "--no-signed", "--", remote, string(commit)+":"+branchPrefix+branch)
}

// raceSigns are how git and servers say that a ref was not where it was expected.
var raceSigns = []string{
	"(fetch first)", "(non-fast-forward)", "(failed to update ref)", "(incorrect old value provided)",
	"(reference already exists)", "cannot lock ref",
}

// transferDir is where git resolves a remote's relative path from. That path was
// written for the user's work tree, and would miss from the annex.
func (r *Repo) transferDir() string {
	if r.IsAnnex() && filepath.Base(r.commonDir) == ".git" {
		return filepath.Dir(r.commonDir)
	}
	return r.root
}

func (r *Repo) transfer(ctx context.Context, remote, command string, args ...string) error {
	settings, err := r.config(ctx)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	c := git(r.transferDir(), command, "--quiet", "--recurse-submodules=no").with(args...)
	c.config = append(settings.hooksOff(), "advice.pushUpdateRejected=false")
	_, err = c.output(limited)
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case limited.Err() != nil:
		err = fmt.Errorf("git %s did not finish in %v", command, transferPatience)
	case slices.ContainsFunc(raceSigns, func(sign string) bool { return said(err, sign) }):
		err = fmt.Errorf("%w: %w", ErrOvertaken, err)
	}
	return fault.New("%w", err).Next(`check that "git %s %s" works without a prompt`, command, remote)
}

// Ahead counts the commits that tip has and base, which may be "", lacks.
func (r *Repo) Ahead(ctx context.Context, tip, base ID) (int, error) {
	if tip == "" || tip == base {
		return 0, nil
	}
	out, err := git(r.root, "rev-list", "--count").with(span(tip, base)...).output(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}

// PathsAhead returns the files that are touched by the commits that Ahead
// counts, whether or not tip still has them.
func (r *Repo) PathsAhead(ctx context.Context, tip, base ID) ([]string, error) {
	commits, err := git(r.root, "rev-list").with(span(tip, base)...).output(ctx)
	if err != nil {
		return nil, err
	}
	diff := git(r.root, "diff-tree", "--stdin", "--root", "-r", "-c", "--no-commit-id", "--name-only", "--no-renames", "-z")
	diff.stdin = strings.NewReader(commits)
	out, err := diff.output(ctx)
	return splitNUL(out), err
}

func span(tip, base ID) []string {
	if base == "" {
		return []string{string(tip), "--"}
	}
	return []string{string(tip), "^" + string(base), "--"}
}

// Unsaved returns the files below dir that differ from HEAD or are untracked.
func (r *Repo) Unsaved(ctx context.Context, dir string) ([]string, error) {
	out, err := git(r.root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", dir).output(ctx)
	names := splitNUL(out)
	for i, entry := range names {
		names[i] = entry[len("XY "):]
	}
	return names, err
}
