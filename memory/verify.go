package memory

import (
	"context"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/verify"
	"github.com/engram9/engram9/memory/report"
)

// VerifyOptions say how much [Store.Verify] demands.
type VerifyOptions struct {
	// Since names a revision. No log file may have been changed or removed since
	// HEAD parted from it, and only the keys that it lists are known.
	Since  string
	Strict bool // fail on warnings too
}

// Verify checks that the log is what its writers signed. It changes nothing. What
// it finds is in the result; an error means that it could not look.
func (s *Store) Verify(ctx context.Context, opts VerifyOptions) (report.Verification, error) {
	return holding(s, func(st *store.Store) (report.Verification, error) {
		a, err := verify.Run(ctx, st.Folder, opts.Since)
		if err != nil {
			return report.Verification{}, err
		}
		return report.Verification{
			OK:       len(a.Problems) == 0 && (!opts.Strict || len(a.Warnings) == 0),
			Problems: findings(st, a.Problems), Warnings: findings(st, a.Warnings), Unchecked: findings(st, a.Unchecked),
			Files: a.Files, Sealed: a.Sealed, Commits: a.Commits, Signed: a.Signed, SignedUnchecked: a.SignedUnchecked,
		}, nil
	})
}

func findings(st *store.Store, faults []*fault.Error) []report.Finding {
	findings := make([]report.Finding, len(faults))
	for i, e := range faults {
		if findings[i] = (report.Finding{Line: e.Line, Message: e.Err.Error(), Hint: e.Hint}); e.File != "" {
			findings[i].Path = st.Shown(e.File)
		}
	}
	return findings
}
