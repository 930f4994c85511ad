package gitstore

import (
	"context"
	"strings"
)

// Holding returns the files of the work tree, ignored ones aside, that hold any of
// some lines. They go to git on its input, where no other user can see them.
func (r *Repo) Holding(ctx context.Context, lines []string) ([]string, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	grep := git(r.root, "grep", "--untracked", "--no-recurse-submodules", "--no-color", "-l", "-z", "-F", "-f", "-")
	grep.stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	out, err := grep.output(ctx)
	if answeredNo(err) {
		return nil, nil
	}
	return splitNUL(out), err
}
