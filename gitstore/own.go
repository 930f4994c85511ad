package gitstore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// A program's own repository is one that no person works in. It may lie within another
// repository, which git would take for it as soon as it was damaged.

// ownSettings overrule those of the user's that would hide files from git, or change them.
const ownSettings = `[core]
	attributesFile =
	excludesFile =
	autocrlf = false
	sparseCheckout = false
	ignoreStat = false
[gpg "ssh"]
	allowedSignersFile = ` + ownSigners + "\n"

const ownSigners = ".git/" + stateFolder + "/" + signersFile

// lentConfig returns the settings for a program's own repository that is used from r. Git need not be
// asked there, since all that matters beyond ownSettings is who the user is, and which hooks to turn off.
func (r *Repo) lentConfig(ctx context.Context) (config, error) {
	theirs, err := r.config(ctx)
	if err != nil {
		return nil, err
	}
	settings := config{signersSetting: {ownSigners, true}}
	for name, s := range theirs {
		if section, _, _ := strings.Cut(name, "."); slices.Contains([]string{"user", string(author), string(committer), "hook"}, section) || name == "gpg.format" {
			settings[name] = s
		}
	}
	return settings, nil
}

// InitOwn makes the folder dir a repository, which is the same however git is set up.
func InitOwn(ctx context.Context, dir string) error {
	_, err := git(dir, "init", "--quiet", "--template=", "--object-format="+sha1Format.name, "--initial-branch=main").
		withEnv("GIT_DEFAULT_REF_FORMAT=files").output(ctx)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, ".git", "config")
	settings, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, append(settings, ownSettings...), 0o666)
}

// OpenOwn opens the repository whose top is dir, and never one around it. There the
// user has the name and the key that they have in project, which may be nil.
func OpenOwn(ctx context.Context, dir string, project *Repo) (*Repo, error) {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	gitDir := filepath.Join(root, ".git")
	r := &Repo{layout: layout{root: root, gitDir: gitDir, commonDir: gitDir}, project: project}
	if r.opened, err = os.Stat(gitDir); err != nil {
		return nil, err
	} else if !r.Intact() {
		return nil, fault.New("%w", ErrNotRepository).At(root, 0)
	}
	// The name of a commit shows its hash, which spares a process.
	if head, ok := (headRef{r.layout}).fromFiles(); ok {
		r.format = head.Commit.format()
	} else if found, err := Open(ctx, root); err != nil {
		return nil, err
	} else if r.format = found.format; found.Close() != nil || !sameFile(found.gitDir, gitDir) {
		return nil, fault.New("%w", ErrNotRepository).At(root, 0)
	}
	return r.assemble(), nil
}

// Intact reports whether the git directory that [OpenOwn] opened is still there, with all that git knows one by.
func (r *Repo) Intact() bool {
	now, err := os.Stat(r.gitDir)
	head := readLine(filepath.Join(r.gitDir, "HEAD"))
	return err == nil && os.SameFile(now, r.opened) && (strings.HasPrefix(head, "ref: refs/") || ID(head).valid()) &&
		isFolder(r.objectsDir()) && isFolder(filepath.Join(r.gitDir, "refs"))
}

// Failed reports whether err is that git failed in this repository, or that one of its objects cannot be read.
func (r *Repo) Failed(err error) bool {
	exit, isExit := errors.AsType[*exitError](err)
	e, isFault := errors.AsType[*fault.Error](err)
	return isExit && exit.dir == r.root || isFault && e.File == r.root && errors.Is(e, errUnreadable)
}

// PackOwn is [Repo.Maintain] for a program's own repository. It goes by none of the user's
// limits, and leaves git working in the background.
func (r *Repo) PackOwn(ctx context.Context) error {
	if r.farFromLimits(nil) {
		return nil
	}
	_, err := git(r.root, "gc", "--auto", "--quiet").withConfig("gc.auto=1000", "gc.autoPackLimit=10", "gc.autoDetach=true").output(ctx)
	return err
}
