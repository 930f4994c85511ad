package memory

import (
	"context"

	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/recall/timeline"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// A History is how belief about something has changed.
type History struct {
	Subject     string            `json:"subject"`
	Entries     []Entry           `json:"entries"`     // oldest first
	Transitions []fact.Transition `json:"transitions"` // oldest first
	Summary     string            `json:"summary"`     // a line for each arc: "database: Postgres → Mongo"
	Arcs        []fact.Arc        `json:"arcs"`        // one for each thing that has changed
	Chosen      *fact.Choice      `json:"chosen"`      // set if the name was matched by its words
	Lineage     []fact.Stage      `json:"lineage"`     // of the execution memories among Entries, oldest first
	notice.List
}

// An Entry is one belief, and the proof of who recorded it.
type Entry = fact.Entry

// ErrUnknownSubject is wrapped by the error for a name that has no history.
var ErrUnknownSubject = timeline.ErrUnknown

// History returns every belief about a subject or, given an id or a unique suffix
// of one, that fact with what it replaced and what replaced it. Other words,
// such as "the api's port", choose the subject or fact that they describe.
func (s *Store) History(ctx context.Context, subjectOrID string) (History, error) {
	return reading(ctx, s, func(r recall.Reader) (History, error) {
		h, err := r.History(ctx, subjectOrID)
		return History{Subject: h.Subject, Entries: h.Entries, Transitions: h.Transitions, Summary: h.Summary, Arcs: h.Arcs, Chosen: h.Chosen, Lineage: h.Lineage}, err
	})
}
