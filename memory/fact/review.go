package fact

import "github.com/engram9/engram9/compiler/event"

// A ReviewItem is one thing to settle.
type ReviewItem struct {
	Reason   Reason     `json:"reason"`
	Facts    []string   `json:"facts"` // the ids in Details, oldest first
	Details  []Reviewed `json:"details"`
	Commands []Remedy   `json:"commands"`        // any one of them settles it
	Drift    string     `json:"drift,omitempty"` // how its code has moved on
	File     string     `json:"file,omitempty"`  // that is broken, or that no longer says the facts
	Why      string     `json:"why,omitempty"`   // what has happened to File

	Objection *Objection `json:"objection,omitempty"`
}

// A Reason says why facts are up for review.
type Reason string

// The reasons.
const (
	InConflict       Reason = "conflict"          // they have one key, and neither replaced the other
	Objected         Reason = "objection"         // an agent would forget or replace a person's fact
	PossibleConflict Reason = "possible-conflict" // the newer may have replaced the older
	Unreliable       Reason = "unreliable"        // tasks that use it keep failing
	Stale            Reason = "stale"             // it was due to end by now
	Drifted          Reason = "drifted"           // the code that it is tied to has changed or gone
	Outdated         Reason = "outdated"          // the file that they were ingested from no longer says them
	BrokenSeal       Reason = "broken-seal"       // a log file is not as it was signed; it has no Details
)

// Reviewed is an item under review.
type Reviewed struct {
	Item
	Byline string `json:"byline"` // its actor, and what that name was given over
}

// A Remedy is a command, and when to run it.
type Remedy struct {
	Fact    string `json:"fact"` // the id that it acts on
	If      string `json:"if"`
	Command string `json:"command"`
	Revives []Ref  `json:"revives,omitempty"` // what that fact replaced, and would be current again
}

// An Objection is an agent's view that a person's fact is wrong, or no longer true.
type Objection struct {
	ID     string    `json:"id"`
	Actor  string    `json:"actor"`
	Via    event.Via `json:"via"`
	Reason string    `json:"reason"` // "" if it gave none, or gave a fact instead
	Byline string    `json:"byline"` // Actor and Via, as people are shown them
}
