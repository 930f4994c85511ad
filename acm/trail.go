package acm

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/lazy"
)

// TrailFile is a scope's audit trail, within Folder.
const TrailFile = "audit-trail.md"

// A Step says what an entry of the trail records.
type Step string

const (
	Interpretation Step = "interpretation" // an agent's reading of its mandates, before any work
	Decision       Step = "decision"       // a choice, and the reason for it
	Reversal       Step = "reversal"       // an earlier entry no longer stands
	Review         Step = "review"         // someone examined the work
)

func (s Step) known() bool  { return s == Interpretation || s == Review || s.isWork() }
func (s Step) isWork() bool { return s == Decision || s == Reversal }

// An Entry is the record of a trail event. The event's Actor is the agent or
// reviewer and its Content the text. All free text is there, within reach of a purge.
type Entry struct {
	Step Step `json:"step"`
	// Scope is the folder whose .acm/audit-trail.md gains the entry, from the top
	// of the repository: "." or "services/api". One outside the repository gains nothing.
	Scope string `json:"scope"`
	// Digest is that of the Authority in force, or "" if that did not count.
	Digest string `json:"digest,omitempty"`
	// Mandates are those that an interpretation read, or that a review judged by.
	Mandates []MandateRef `json:"mandates,omitempty"`
	// Session is a hash that names an interpretation's session. If Bound, a call must name it too.
	Session string `json:"session,omitempty"`
	Bound   bool   `json:"bound,omitempty"`
	// Revision is the commit that was checked out.
	Revision string     `json:"revision,omitempty"`
	Evidence []Citation `json:"evidence,omitempty"`
	Reverses string     `json:"reverses,omitempty"` // the id of the entry that a reversal undoes
	Findings int        `json:"findings,omitempty"` // how many a review has
}

// A MandateRef names one version of one scope's mandate.
type MandateRef struct {
	Scope  string `json:"scope"` // as in Entry; ".." is the folder above the repository
	Digest string `json:"digest"`
	Commit string `json:"commit,omitempty"` // that holds this version
}

// EntryOf returns the record of e, and whether e is a trail event that has one.
func EntryOf(e *event.Event) (Entry, bool) {
	var entry Entry
	if e.Kind != event.Trail || json.Unmarshal(e.ACM, &entry) != nil || !entry.Step.known() {
		return Entry{}, false
	}
	return entry, true
}

// A Citation points from the trail into the evidence. It is written SESSION,
// SESSION:SEQ or SESSION:SEQ@sha256:HEX.
type Citation struct {
	Session string `json:"session"`
	Seq     *int   `json:"seq,omitempty"`  // nil for the whole session
	Hash    string `json:"hash,omitempty"` // of the entry at Seq
}

var citationForm = lazy.Regexp(`^(?i)([0-9A-Z]{26})(?::(\d{1,9})(?:@(sha256:[0-9a-f]{64}))?)?$`)

// ParseCitation reads a citation.
func ParseCitation(text string) (Citation, error) {
	m := citationForm().FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return Citation{}, fmt.Errorf("%q does not cite evidence: the form is SESSION[:SEQ[@sha256:HEX]], with a session id of 26 characters", text)
	}
	c := Citation{Session: strings.ToUpper(m[1]), Hash: strings.ToLower(m[3])}
	if seq, err := strconv.Atoi(m[2]); err == nil {
		c.Seq = &seq
	}
	return c, nil
}

// String returns c as ParseCitation reads it.
func (c Citation) String() string {
	switch {
	case c.Seq == nil:
		return c.Session
	case c.Hash == "":
		return fmt.Sprintf("%s:%d", c.Session, *c.Seq)
	}
	return fmt.Sprintf("%s:%d@%s", c.Session, *c.Seq, c.Hash)
}
