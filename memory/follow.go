package memory

import (
	"context"

	"github.com/engram9/engram9/internal/input/follow"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/memory/report"
)

// following brings the index of the repository up to date, and sums it up.
func following(ctx context.Context, r recall.Reader) (*report.Following, error) {
	s, err := r.Following(ctx)
	if s == nil {
		return nil, err
	}
	return &report.Following{
		Docs: s.Documents, Commits: s.Commits, Skipped: s.Skipped, Cut: s.Cut, Unreviewed: s.Unreviewed, LacksPublish: s.LacksPublish,
		MaxDocs: follow.MaxDocuments, MaxCommits: follow.MaxCommits, MaxFileBytes: follow.MaxFileSize,
	}, err
}
