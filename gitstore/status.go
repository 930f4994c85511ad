package gitstore

import (
	"context"
	"slices"
	"strings"
)

// A Status is how the index and the work tree differ from HEAD.
type Status struct {
	// Paths are the files that differ, ignored ones included. One that ends in a
	// slash is a repository, which git does not look into.
	Paths    []string
	Unmerged bool // some are in conflict
}

// Status looks at what is below some folders. Like git, it believes the index about
// files whose size and times are as recorded.
func (r *Repo) Status(ctx context.Context, dirs ...string) (s Status, err error) {
	out, err := git(r.root, "status", "--porcelain", "-z", "--untracked-files=all", "--ignored", "--no-renames", "--").with(dirs...).output(ctx)
	for _, entry := range splitNUL(out) {
		s.Paths = append(s.Paths, entry[3:])
		s.Unmerged = s.Unmerged || strings.Contains(entry[:2], "U") || entry[:2] == "AA" || entry[:2] == "DD"
	}
	slices.Sort(s.Paths)
	return s, err
}
