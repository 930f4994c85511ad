package gitstore

import (
	"context"
	"strconv"
	"time"
)

// Tracked returns the files of the index.
func (r *Repo) Tracked(ctx context.Context) ([]string, error) {
	out, err := git(r.root, "ls-files", "-z").output(ctx)
	return splitNUL(out), err
}

// Naming returns the tracked files, with one of some extensions, that have a word.
func (r *Repo) Naming(ctx context.Context, word string, extensions []string) ([]string, error) {
	grep := git(r.root, "grep", "--no-recurse-submodules", "--no-color", "-I", "-l", "-z", "-w", "-F", "-f", "-", "--")
	for _, ext := range extensions {
		grep = grep.with("*" + ext)
	}
	out, err := grep.withEnv("GIT_LITERAL_PATHSPECS=0").reading(word + "\n").answer(ctx)
	return splitNUL(out), err
}

// Changes counts the commits of HEAD that have changed a file since some time.
func (h History) Changes(ctx context.Context, name string, since time.Time) int {
	out, _ := git(h.root, "rev-list", "--count", "--no-merges", "--max-age="+strconv.FormatInt(since.Unix(), 10), "HEAD", "--", name).answer(ctx)
	n, _ := strconv.Atoi(out)
	return n
}
