package judge

import (
	"context"

	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/report"
)

// Upgrade brings a store up to this release. It adopts hand edits, so that their pages can
// be written again, and leaves pending notes to a compile.
func Upgrade(ctx context.Context, st *store.Store) (report.Upgraded, error) {
	var compiled report.Compiled
	var redacted []string
	receipt, changed, err := st.Upgrade(ctx, Compile{LeaveNotes: true, reach: plan.Wholly}.change(ctx, nil, &compiled).on(ctx, st, &redacted))
	st.NoteRedaction("", redacted)
	return report.Upgraded{Changed: append([]string{}, changed...), Commit: string(receipt.Commit), Deferred: receipt.Deferred, Edits: compiled.Edits}, err
}
