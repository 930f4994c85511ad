package gitstore

import (
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Touching returns the commits that change anything in a folder, among those that
// tip reaches and since, unless it is "", does not. truncated says that a shallow
// clone may lack some of them.
func (r *Repo) Touching(ctx context.Context, tip, since ID, dir string) (commits []Commit, truncated bool, err error) {
	list := git(r.root, "rev-list", "--full-history", string(tip))
	if since != "" {
		list = list.with("^" + string(since))
	}
	out, err := list.with("--", dir).output(ctx)
	if err != nil {
		return nil, false, err
	}
	for id := range strings.FieldsSeq(out) {
		data, err := r.objects.read(plumbing.CommitObject, ID(id))
		if err != nil {
			return nil, false, err
		}
		commits = append(commits, decodeCommit(ID(id), data))
	}
	if !r.shallow() {
		return commits, false, nil
	}
	// Where a shallow clone ends, a commit seems to have no parents.
	roots, err := list.with("--max-parents=0").output(ctx)
	return commits, roots != "", err
}
