package report

import (
	"time"

	"github.com/engram9/engram9/memory/fact"
)

// FactsMoved says what Store.Move did.
type FactsMoved struct {
	Moved []MovedFact `json:"moved"` // without those that were there already
	Written
}

// A MovedFact is a fact in its new place.
type MovedFact struct {
	fact.Ref
	From string `json:"from_page"`
}

// Undone says what Store.Undo did.
type Undone struct {
	Undone []Reversal `json:"undone"` // empty if later writes had overtaken all of it
	At     time.Time  `json:"at"`     // of the write that was undone
	Written
	// Personal holds the personal facts that the write had shared or ended, and that hold again.
	Personal []fact.Ref `json:"personal,omitempty"`
}

// A Reversal is what an undo did to one fact.
type Reversal struct {
	fact.Ref
	Effect Effect `json:"effect"`
}

// An Effect names a reversal.
type Effect string

const (
	Withdrawn  Effect = "retracted"
	Restored   Effect = "current again"
	MovedBack  Effect = "moved back"
	Unarchived Effect = "out of the archive"
	Rearchived Effect = "back in the archive"
	Voided     Effect = " taken back" // after the kind of the event, such as "outcome"
)
