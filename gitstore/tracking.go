package gitstore

import (
	"context"
	"fmt"
)

// Distance counts the commits that only tip has, and those that only the branch had when
// it was last fetched or pushed. It uses no network.
func (b RemoteBranch) Distance(ctx context.Context, tip ID) (ahead, behind int, err error) {
	theirs, err := b.repo.verify(ctx, b.tracking())
	if err != nil || theirs == tip {
		return 0, 0, err
	}
	if theirs == "" {
		ahead, err = b.repo.History.Ahead(ctx, tip, "")
		return ahead, 0, err
	}
	out, err := git(b.repo.root, "rev-list", "--left-right", "--count", string(tip+"..."+theirs), "--").output(ctx)
	if err == nil {
		_, err = fmt.Sscan(out, &ahead, &behind)
	}
	return ahead, behind, err
}
