package follow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/input/ingest"
)

// publishBranch returns the branch on which the code has been reviewed.
func (c checkout) publishBranch(ctx context.Context) (string, error) {
	if c.store.OwnBranch() || c.store.Config().Publish == "" {
		return c.repo.DefaultBranch(ctx)
	}
	return c.store.Config().Publish, nil
}

// published returns the tips of the publish branch. Any other remote may be a stranger's fork.
func (c checkout) published(ctx context.Context) ([]gitstore.ID, error) {
	branch, err := c.publishBranch(ctx)
	if err != nil {
		return nil, err
	}
	tips, err := c.repo.History.Tips(ctx, "refs/heads/"+branch, "refs/remotes/origin/"+branch, "refs/remotes/upstream/"+branch, "refs/remotes/origin/HEAD")
	return slices.Compact(slices.Sorted(slices.Values(tips))), err
}

// unreviewed is what other people have committed beyond the publish branch.
type unreviewed struct {
	Tips     []gitstore.ID       // of that branch
	Commits  []string            // their ids
	AnyFile  bool                // it is not known which files some of them touched
	Files    map[string]bool     // the documents that they touched
	Sections map[string][]string // by file, the ids of the sections that the publish branch has
}

// findUnreviewed looks at the commits that HEAD has beyond the publish branch.
func (u *update) findUnreviewed(ctx context.Context) (found unreviewed, err error) {
	if u.head.Commit == "" || u.head.Branch != "" && u.head.Branch == u.store.Config().Publish {
		return found, nil
	}
	if found.Tips, err = u.published(ctx); err != nil || slices.Contains(found.Tips, u.head.Commit) {
		return found, err
	}
	if found.Files = make(map[string]bool); slices.Equal(found.Tips, u.now.Unreviewed.Tips) {
		found.Sections = u.now.Unreviewed.Sections
	}
	own := u.repo.Email(ctx)
	err = u.walk(ctx, gitstore.Range{Tip: u.head.Commit, Bases: found.Tips, Limit: MaxCommits}, gitstore.MergedFiles, func(s gitstore.Step) error {
		if !strings.EqualFold(s.Committer, own) {
			found.Commits, found.AnyFile = append(found.Commits, commitID(s.ID)), found.AnyFile || s.Unlisted
			for _, name := range slices.DeleteFunc(s.Files, func(name string) bool { return !ingest.IsDocument(name) }) {
				found.Files[name] = true
			}
		}
		return nil
	})
	return found, err
}

// distrusted returns the ids of all that is T3: unreviewed commits and, of the documents
// that they touched, the sections that the publish branch lacks.
func (u *update) distrusted(ctx context.Context) (_ []string, err error) {
	found := &u.now.Unreviewed
	if u.fresh || u.moved {
		if *found, err = u.findUnreviewed(ctx); err != nil {
			return nil, err
		}
	}
	if found.Sections == nil {
		found.Sections = make(map[string][]string)
	}
	var files, unread []string
	for _, d := range u.now.documents {
		if !found.AnyFile && !found.Files[d.name] {
			continue
		}
		if files = append(files, d.name); found.Sections[d.name] == nil {
			unread, found.Sections[d.name] = append(unread, d.name), []string{}
		}
	}
	for _, tip := range found.Tips {
		err = cmp.Or(err, u.repo.History.LocalFiles(ctx, tip, unread, MaxFileSize, func(name string, data []byte) {
			_, sections, _ := u.sections(name, data)
			for _, e := range sections {
				found.Sections[name] = append(found.Sections[name], e.ID)
			}
		}))
	}
	all := slices.Clone(found.Commits)
	for _, name := range files {
		ids, idsErr := u.index.IDsIn(name)
		all, err = append(all, slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(found.Sections[name], id) })...), cmp.Or(err, idsErr)
	}
	return all, err
}
