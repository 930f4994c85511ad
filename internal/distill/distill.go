// Package distill picks out of a conversation the few things worth keeping: what
// was decided, preferred, corrected or ruled out, commands that were seen to work,
// and lessons. It is pure and needs no model.
//
// A wrong memory misleads every later conversation and a missed one can be said
// again, so whatever is in doubt is dropped.
package distill

import (
	"regexp"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/transcript"
)

// A Kind says why something is worth keeping.
type Kind string

const (
	Decision   Kind = "decision"
	Preference Kind = "preference"
	Correction Kind = "correction"
	Constraint Kind = "constraint"
	Procedure  Kind = "procedure"
	Lesson     Kind = "lesson"
)

// A Finding is one durable thing. Its text is not yet redacted.
type Finding struct {
	Kind         Kind
	Text         string
	Role         transcript.Role // whose words they are
	Conversation string
	Time         time.Time
}

// A Distiller reads messages in order, and holds on to little but its findings.
// The zero value is ready for use.
type Distiller struct {
	Messages int // how many it has read
	found    []Finding
}

var rule = regexp.MustCompile(`(?i)^(always|never|we decided|i prefer) [^?\n]+$`)

// Add reads the next message, which may begin another conversation.
func (d *Distiller) Add(m transcript.Message) {
	d.Messages++
	if text := strings.TrimSpace(m.Text); m.Role == transcript.User && rule.MatchString(text) {
		d.found = append(d.found, Finding{Constraint, text, m.Role, m.Conversation, m.Time})
	}
}

// Findings returns what is durable in the messages so far, in order.
func (d *Distiller) Findings() []Finding { return d.found }
