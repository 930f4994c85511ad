package memory

import (
	"context"
	"fmt"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/remote"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Distance is how a store on its own branch differs from its remote's copy, as that was
// last fetched or pushed.
type Distance struct {
	Tracking string `json:"tracking"` // such as origin/memory; "" if there is no remote
	Ahead    int    `json:"ahead"`    // commits to push
	Behind   int    `json:"behind"`   // commits to pull
}

// distance returns nil for a store that shares its branch with code.
func distance(ctx context.Context, st *store.Store) *Distance {
	d, err := remote.Measure(ctx, st.Folder)
	if err != nil {
		st.Notify(fault.New("cannot compare the store with its remote: %w", err).Next(`run "engram9 sync"`))
		return nil
	}
	return (*Distance)(d)
}

// remarks returns what to say of memory itself, unless the agent is in mid-session.
func (s *Store) remarks(ctx context.Context, t Task) (lines []string) {
	if t.Unasked {
		return nil
	}
	s.pool.Call().Borrow(ctx, func(st *store.Store) error {
		if line := distance(ctx, st).Remark(); line != "" {
			lines = append(lines, line)
		}
		return nil
	})
	if line := s.inboxRemark(ctx); line != "" {
		lines = append(lines, line)
	}
	return lines
}

// Remark says in one line that a sync is due, or is "".
func (d *Distance) Remark() string {
	if d == nil || d.Ahead+d.Behind == 0 {
		return ""
	}
	tracking := naming.Inert(d.Tracking)
	state := fmt.Sprintf("%s behind %s and %d ahead", wording.Count(d.Behind, "commit"), tracking, d.Ahead)
	if d.Ahead == 0 {
		state = wording.Count(d.Behind, "commit") + " behind " + tracking
	} else if d.Behind == 0 {
		state = wording.Count(d.Ahead, "commit") + " ahead of " + tracking
	}
	return "The team's memory here is " + state + `; "engram9 sync" brings them level.`
}
