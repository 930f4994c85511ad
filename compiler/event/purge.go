package event

import (
	"slices"
	"time"
)

// Remains is what a tombstone keeps of the lines that were purged.
//
// A tombstone for a fact, a note or prose has that event's id and references,
// and stands for it in the fold, so that nothing that it replaced comes back.
type Remains struct {
	Kind      Kind      `json:"kind,omitempty"`     // of the event that it stands for, if any
	Name      string    `json:"name,omitempty"`     // that event's id with its text's digest, if other texts may have the id
	Timestamp time.Time `json:"timestamp,omitzero"` // when that event was recorded
	Seq       int64     `json:"seq,omitempty"`
	Retracted bool      `json:"retracted,omitempty"` // that event replaces nothing, as if it were retracted
	Reason    string    `json:"reason,omitempty"`    // for the purge
	Lines     []string  `json:"lines,omitempty"`     // the digests of the purged lines
	Prints    []string  `json:"prints,omitempty"`    // hashes by which the same words are known under another id
}

// IsTombstone reports whether e purges lines.
func (e *Event) IsTombstone() bool {
	return e.Kind == Purge && e.Purged != nil && len(e.Purged.Lines) > 0
}

// StandsIn reports whether e takes the place of a purged fact, note or prose.
func (e *Event) StandsIn() bool { return e.Kind == Purge && e.Purged != nil && e.Purged.Kind != "" }

// References returns the names of all the events that e refers to.
func (e *Event) References() []string {
	return slices.Concat(e.Supersedes, e.SupersededBy, e.Sources, e.Targets)
}
