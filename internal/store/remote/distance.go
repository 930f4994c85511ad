package remote

import (
	"context"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
)

// A Distance is what a sync would move, in commits, as far as this clone knows.
type Distance struct {
	Tracking      string // such as origin/memory; "" if there is no remote to sync with
	Ahead, Behind int
}

// Measure compares a store with its remote-tracking branch, and uses no network. It
// returns nil unless the store has a branch or a repository to itself.
func Measure(ctx context.Context, f *folder.Folder) (*Distance, error) {
	if !f.Established() || f.Prefix != "." {
		return nil, nil
	}
	head, err := f.Repo.Head(ctx)
	if err != nil || head.Branch == "" || head.Commit == "" {
		return nil, err
	}
	if !f.OwnBranch() {
		if code, err := folder.CodeIn(f.Repo, f.Prefix, head.Commit); code != "" || err != nil {
			return nil, err
		}
	}
	name, err := f.Repo.Remote(ctx, "", head.Branch)
	if fault.IsUsage(err) {
		return new(Distance), nil
	} else if err != nil {
		return nil, err
	}
	d := &Distance{Tracking: name + "/" + head.Branch}
	d.Ahead, d.Behind, err = f.Repo.RemoteBranch(name, head.Branch).Distance(ctx, head.Commit)
	return d, err
}
