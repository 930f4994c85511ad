package fact

import (
	"time"

	"github.com/engram9/engram9/compiler/event"
)

// A Session is what one session with an agent was given from memory.
type Session struct {
	ID     string    `json:"id"`    // that forget takes
	Began  time.Time `json:"began"` // when it was first given anything
	Given  []Given   `json:"given"`
	Others int       `json:"others"` // how many more items it had that are no facts: documents, commits, digests and fixes
}

// A Given is a fact that a session had, and what came of it.
type Given struct {
	Ref
	Result event.Result `json:"result"` // "" unless the session was seen to use it
	Why    string       `json:"why"`    // what was seen
}
