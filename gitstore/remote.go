package gitstore

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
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

// A RemoteBranch is one branch of one remote. It need not exist there yet.
type RemoteBranch struct {
	repo           *Repo
	remote, branch string
}

// RemoteBranch returns a branch of a remote, to fetch or push.
func (r *Repo) RemoteBranch(remote, branch string) RemoteBranch {
	return RemoteBranch{r, remote, branch}
}

func (b RemoteBranch) tracking() string { return remotePrefix + b.remote + "/" + b.branch }

// Fetch brings the branch into its remote-tracking branch, and
// returns its tip: "" if the remote has no such branch.
func (b RemoteBranch) Fetch(ctx context.Context) (ID, error) {
	err := b.transfer(ctx, "fetch", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--refmap=",
		"--", b.remote, "+"+branchPrefix+b.branch+":"+b.tracking())
	if said(err, "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return git(b.repo.root, "rev-parse", "--verify", b.tracking()).id(ctx)
}

// Dropped returns the newest commit of HEAD that the branch once held, if
// it no longer does. The reflog tells, so it does not matter who fetched.
func (b RemoteBranch) Dropped(ctx context.Context) (ID, error) {
	fork, err := git(b.repo.root, "merge-base", "--fork-point", b.tracking(), "HEAD").id(ctx)
	if fork == "" {
		return "", err
	}
	if held, err := git(b.repo.root, "merge-base", "--is-ancestor", string(fork), b.tracking()).test(ctx); held || err != nil {
		return "", err
	}
	return fork, nil
}

// Push moves the branch forward to commit, and sends no other ref.
func (b RemoteBranch) Push(ctx context.Context, commit ID) error {
	return b.transfer(ctx, "push", "--no-follow-tags", "--no-signed", "--", b.remote, string(commit)+":"+branchPrefix+b.branch)
}

// raceSigns are how git and servers say that a ref was not where it was expected.
var raceSigns = []string{
	"(fetch first)", "(non-fast-forward)", "(failed to update ref)", "(incorrect old value provided)",
	"(reference already exists)", "cannot lock ref",
}

func (b RemoteBranch) transfer(ctx context.Context, command string, args ...string) error {
	settings, err := b.repo.config(ctx)
	if err != nil {
		return err
	}
	dir := b.repo.root
	if b.repo.IsAnnex() && filepath.Base(b.repo.commonDir) == ".git" {
		dir = filepath.Dir(b.repo.commonDir) // a remote's relative path was written for the user's work tree
	}
	limited, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	// With this, a push moves the remote-tracking branch in a single-branch clone too.
	track := "remote." + b.remote + ".fetch=+" + branchPrefix + b.branch + ":" + b.tracking()
	_, err = git(dir, command, "--quiet", "--recurse-submodules=no").with(args...).
		withConfig(settings.hooksOff()...).withConfig("advice.pushUpdateRejected=false", track).output(limited)
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case limited.Err() != nil:
		err = fmt.Errorf("git %s did not finish in %v", command, transferPatience)
	case slices.ContainsFunc(raceSigns, func(sign string) bool { return said(err, sign) }):
		err = fmt.Errorf("%w: %w", ErrOvertaken, err)
	}
	return fault.New("%w", err).Next(`check that "git %s %s" works without a prompt`, command, b.remote)
}

// RemoteURL returns a remote's URL as it is configured, with any credentials in
// it, or "" if there is no such remote.
func (r *Repo) RemoteURL(ctx context.Context, name string) (string, error) {
	settings, err := r.config(ctx)
	return settings["remote."+name+".url"].value, err
}
