package folder

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// What a store can follow of its repository.
const (
	Docs    = "docs"
	Commits = "commits"
)

// Follows reports whether reads answer from the repository's Docs, or its Commits.
func (f *Folder) Follows(what string) bool {
	return f.config.Follow == nil || slices.ContainsFunc(*f.config.Follow, func(s string) bool { return strings.EqualFold(s, what) })
}

func checkFollow(list *[]string) *fault.Error {
	for i := 0; list != nil && i < len(*list); i++ {
		if what := (*list)[i]; !strings.EqualFold(what, Docs) && !strings.EqualFold(what, Commits) {
			return fault.New("cannot follow %q", what).Next("set follow to [%s, %s], to one of them, or to []", Docs, Commits)
		}
	}
	return nil
}
