package report

import (
	"time"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/memory/notice"
)

// Mandates are what an agent must read before it begins.
type Mandates struct {
	Governed bool          `json:"governed"` // if not, there are none, and nothing to begin
	Digest   string        `json:"digest"`   // of them all, for Store.Begin
	Mandates []acm.Mandate `json:"mandates"` // highest first; where they disagree, the higher wins
}

// Begun says what Store.Begin did.
type Begun struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Digest string `json:"digest"`
	// Session is the token that later calls carry, by memory.WithSession.
	Session string `json:"session"`
	Written
}

// Logged says what Store.Log did.
type Logged struct {
	ID    string   `json:"id"`
	Step  acm.Step `json:"step"`
	Scope string   `json:"scope"` // from the top of the repository
	Written
}

// Oriented says what Store.Orient did.
type Oriented struct {
	Path  string   `json:"path"`  // from the top of the repository
	Queue []string `json:"queue"` // the work that the draft lists
	notice.List
}

// A TrailEntry is an entry of an audit trail, as the log has it.
type TrailEntry struct {
	ID    string    `json:"id"`
	Agent string    `json:"agent"`
	At    time.Time `json:"at"`
	Text  string    `json:"text"` // "" if it was purged
	acm.Entry
}
