package memory

import (
	"context"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/plan"
)

// A LogEntry is something for the audit trail: a decision, unless Reverses or
// Review is set.
type LogEntry struct {
	Agent    string // who decided or reviewed; git's user name if empty
	Text     string
	Reverses string      // the id, or a unique suffix, of an entry that no longer stands
	Review   *WorkReview // what a review covered and found
	Evidence []string    // citations, as [acm.ParseCitation] reads them
}

// A WorkReview bounds a review of the work, so that "no findings" means something.
type WorkReview struct {
	Bar      string // the quality bar that the work was held to
	Examined string // what was looked at
	Findings []string
}

// Logged says what [Store.Log] did.
type Logged struct {
	ID    string   `json:"id"`
	Step  acm.Step `json:"step"`
	Scope string   `json:"scope"` // from the top of the repository
	Written
}

// Log adds an entry to the audit trail of the nearest scope.
func (s *Store) Log(ctx context.Context, l LogEntry) (Logged, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result := Logged{Step: acm.Decision, Scope: "."}
	w, err := s.write(ctx, func(p *plan.Planner) error {
		e, err := p.Trail(l.Agent, l.Text, acm.Entry{Step: result.Step})
		if err == nil {
			result.ID = e.ID
		}
		return err
	})
	result.Written = w
	return result, err
}
