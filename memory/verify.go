package memory

import (
	"context"

	"github.com/engram9/engram9/internal/fault"
)

// VerifyOptions say how much [Store.Verify] demands.
type VerifyOptions struct {
	// Since names a revision. No log file may have been changed or removed since
	// HEAD parted from it, and only the keys that it lists are known.
	Since  string
	Strict bool // fail on warnings too
}

// A Verification is the result of [Store.Verify].
type Verification struct {
	OK        bool      `json:"ok"`
	Problems  []Finding `json:"problems"`
	Warnings  []Finding `json:"warnings"`
	Unchecked []Finding `json:"unchecked"` // what could not be checked, as in a shallow clone

	Files   int `json:"files"`   // in the log
	Sealed  int `json:"sealed"`  // files whose seal holds
	Commits int `json:"commits"` // that touch the store, and that Since does not have
	Signed  int `json:"signed"`  // commits whose SSH signature holds
}

// A Finding is one thing that a verification reports.
type Finding struct {
	Path    string `json:"path"` // from the working folder; "" if no file is at fault
	Line    int    `json:"line"` // 0 if the whole file is meant
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// Verify checks that the log is what its writers signed. It changes nothing. What
// it finds is in the result; an error means that it could not look.
func (s *Store) Verify(ctx context.Context, opts VerifyOptions) (Verification, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a, err := s.store.Verify(ctx, opts.Since)
	if err != nil {
		return Verification{}, err
	}
	return Verification{
		OK:       len(a.Problems) == 0 && (!opts.Strict || len(a.Warnings) == 0),
		Problems: s.findings(a.Problems), Warnings: s.findings(a.Warnings), Unchecked: s.findings(a.Unchecked),
		Files: a.Files, Sealed: a.Sealed, Commits: a.Commits, Signed: a.Signed,
	}, nil
}

func (s *Store) findings(faults []*fault.Error) []Finding {
	findings := make([]Finding, len(faults))
	for i, e := range faults {
		if findings[i] = (Finding{Line: e.Line, Message: e.Err.Error(), Hint: e.Hint}); e.File != "" {
			findings[i].Path = s.store.Shown(e.File)
		}
	}
	return findings
}
