package sessions

import (
	"time"

	"github.com/engram9/engram9/compiler/event"
)

// Digests holds each session's digest.
const Digests Kind[Digest] = "digests"

// A Digest is what was said in a session, in short.
type Digest struct {
	Session   string     `json:"session"` // as its host knows it
	Exchanges []Exchange `json:"exchanges"`
}

// An Exchange is what the user wrote, and the reply that closed the work on it. Either may be empty.
type Exchange struct {
	ID        string    `json:"id"` // the same each time that the transcript is read
	Time      time.Time `json:"time"`
	Prompt    Words     `json:"prompt"`
	Reply     Words     `json:"reply"`
	Compacted bool      `json:"compacted,omitempty"` // the session itself no longer has it
}

// Words are one side of an exchange.
type Words struct {
	Text  string      `json:"text"`
	Trust event.Trust `json:"trust_tier,omitempty"`
}
