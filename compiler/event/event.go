// Package event defines the entries of an engram9 log and their JSON Lines
// form. docs/format.md is the specification.
package event

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/engram9/engram9/internal/text/when"
)

// MaxContent is the most text that one event may hold, in bytes.
const MaxContent = 1 << 20

// A Kind says what an event does. Readers keep, and otherwise ignore, kinds
// that they do not know.
type Kind string

const (
	Note    Kind = "note"    // raw text, pending until a fact cites it
	Fact    Kind = "fact"    // one statement, or one section of a document
	Prose   Kind = "prose"   // the text and frontmatter of a page that a person wrote
	Retract Kind = "retract" // its targets were wrong
	End     Kind = "end"     // its targets were true and no longer are
	Outcome Kind = "outcome" // its targets were used in a task, with a Result
	Confirm Kind = "confirm" // a person checked that its targets hold
	Purge   Kind = "purge"   // a tombstone: some lines' text was taken out of the log
)

// A Result says how a task ended.
type Result string

const (
	Success Result = "success"
	Failure Result = "failure"
)

// A MemoryType is one of the wiki's four top-level folders.
type MemoryType string

const (
	Semantic    MemoryType = "semantic"    // what is so
	Episodic    MemoryType = "episodic"    // what happened, on a date
	Procedural  MemoryType = "procedural"  // how to do something
	Prospective MemoryType = "prospective" // what is to be done, and when
)

// A Trust tier says how direct the evidence is. Lower is more trusted.
type Trust int

const (
	T1 Trust = 1 + iota // a direct statement
	T2                  // the output of a tool or an agent
	T3                  // second-hand
)

// Confidence says how sure the writer was of a fact and its placement.
type Confidence string

const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// An Event is one line of the log.
type Event struct {
	ID            string    `json:"id"`
	Timestamp     time.Time `json:"timestamp"` // when it was recorded
	Actor         string    `json:"actor"`
	Content       string    `json:"content"` // the text; for a kind that has Targets, the reason
	Source        string    `json:"source"`
	SessionID     string    `json:"session_id,omitempty"`
	ActiveProject string    `json:"active_project,omitempty"`
	ActiveTask    string    `json:"active_task,omitempty"`
	Durability    string    `json:"durability,omitempty"`
	Actionability string    `json:"actionability,omitempty"`
	SourceType    string    `json:"source_type,omitempty"`
	EvidenceKind  string    `json:"evidence_kind,omitempty"`
	Trust         Trust     `json:"trust_tier,omitempty"`

	Via    Via    `json:"via,omitempty"`    // what Actor was given over
	Signer string `json:"signer,omitempty"` // who recorded a fact that another Actor said
	Kind   Kind   `json:"kind,omitempty"`
	Seq    int64  `json:"seq,omitempty"` // orders events recorded in one second

	// Where a fact belongs. The writer decides once, so a rebuild never has to.
	Subject    string     `json:"subject,omitempty"`
	Key        string     `json:"key,omitempty"`
	Page       string     `json:"page,omitempty"` // relative to wiki/
	MemoryType MemoryType `json:"memory_type,omitempty"`
	Confidence Confidence `json:"confidence,omitempty"`
	Section    *Section   `json:"section,omitempty"`
	Turn       bool       `json:"turn,omitempty"` // a turn of the conversation SessionID
	Code       []Code     `json:"code,omitempty"`
	Links      []Link     `json:"links,omitempty"`

	Supersedes   []string `json:"supersedes,omitempty"`
	SupersededBy []string `json:"superseded_by,omitempty"`
	Rewords      []string `json:"rewords,omitempty"`  // those of Supersedes that say the same, and whose credit it keeps
	MovedBy      string   `json:"moved_by,omitempty"` // who filed the fact that it rewords under this subject
	Undoes       string   `json:"undoes,omitempty"`   // the id of the event that it takes back
	Sources      []string `json:"sources,omitempty"`  // the notes that a fact came from
	Targets      []string `json:"targets,omitempty"`  // what any other kind applies to
	Model        string   `json:"model,omitempty"`    // that proposed it
	Result       Result   `json:"result,omitempty"`
	Origin       *Origin  `json:"origin,omitempty"`
	Purged       *Remains `json:"purged,omitempty"` // on a Purge

	// What its writer guessed of older facts; see [Event.Guesses].
	MayReplace []string `json:"may_replace,omitempty"`
	Resembles  []string `json:"resembles,omitempty"`
	Nth        int      `json:"nth,omitempty"` // its place among the statements that its writer had; 0 if it was compared with none

	ValidFrom time.Time `json:"valid_from,omitzero"` // Timestamp if zero
	ValidTo   time.Time `json:"valid_to,omitzero"`
	Trigger   string    `json:"trigger,omitempty"`
	Pin       bool      `json:"pin,omitempty"`
	UTCOffset int       `json:"utc_offset_minutes,omitempty"` // of its writer's zone, when it took effect

	// ForGlobal marks a personal fact that an agent would have in the global store.
	ForGlobal bool `json:"for_global,omitempty"`

	// ACM is a record that package acm reads and writes.
	ACM json.RawMessage `json:"acm,omitempty"`

	// Extra holds fields of other tools for Marshal to write. Parse leaves it
	// nil: the log never rewrites a line, so Line keeps them.
	Extra map[string]json.RawMessage `json:"-"`
	// Line is the text that Parse read the event from.
	Line []byte `json:"-"`
}

// An Origin ties a fact to the part of a file that it came from, so that
// reading the file again can tell the unchanged from the edited.
type Origin struct {
	Place  string `json:"place"` // "file#part"
	Digest string `json:"digest"`
}

// A Section places a fact within the document that it was taken from.
type Section struct {
	Title    string   `json:"title"`              // of the document
	Headings []string `json:"headings,omitempty"` // outermost first
	Order    float64  `json:"order"`              // fractional, so that an insertion renumbers nothing
	Line     int      `json:"line,omitempty"`
	Path     string   `json:"path,omitempty"`     // the file relative to the store, if in the same repository
	Type     string   `json:"type,omitempty"`     // the page's OKF type
	Summary  string   `json:"summary,omitempty"`  // the page's description, on the section that leads it
	Replaces []string `json:"replaces,omitempty"` // the decision records, by file or number, that this one supersedes
	Status   string   `json:"status,omitempty"`   // the page's OKF status, unless stable
	Keywords []string `json:"keywords,omitempty"` // the document's description, tags and aliases, on the section that leads it
	Rejected bool     `json:"rejected,omitempty"` // it describes an option that was not chosen
}

// Code ties a fact to a file, a folder or a symbol of the repository.
type Code struct {
	Path   string `json:"path"` // from the top of the repository
	Symbol string `json:"symbol,omitempty"`
	Digest string `json:"digest,omitempty"` // of what it then was; without one, the fact cannot drift
}

// String returns c as FILE or FILE#Symbol.
func (c Code) String() string {
	if c.Symbol == "" {
		return c.Path
	}
	return c.Path + "#" + c.Symbol
}

// A Link leads from a fact to a related page.
type Link struct {
	Page  string `json:"page"`
	Title string `json:"title"`
	Href  string `json:"href,omitempty"` // the destination in Content that means this page
}

// IsNote reports whether e is raw text. Older logs give notes no kind.
func (e *Event) IsNote() bool { return e.Kind == Note || e.Kind == "" }

// OnPage reports whether e is something that a page shows: a fact, or prose.
func (e *Event) OnPage() bool { return e.Kind == Fact || e.Kind == Prose }

// Ephemeral reports whether e must be kept off the pages.
func (e *Event) Ephemeral() bool { return e.Durability == "ephemeral" }

// Rejected reports whether e describes an option that a decision turned down.
func (e *Event) Rejected() bool { return e.Section != nil && e.Section.Rejected }

// Since returns the time at which e took effect.
func (e *Event) Since() time.Time {
	if e.ValidFrom.IsZero() {
		return e.Timestamp
	}
	return e.ValidFrom
}

// Day returns the date on which e took effect, by its writer's calendar, as midnight UTC.
func (e *Event) Day() time.Time { return when.Day(e.Since(), time.FixedZone("", 60*e.UTCOffset)) }

// Tier returns e's trust. An event that claims none is second-hand.
func (e *Event) Tier() Trust {
	if e.Trust < T1 || e.Trust > T3 {
		return T3
	}
	return e.Trust
}

// Compare orders events as they were recorded. The order is for display: only
// references between events decide what is current.
func Compare(a, b *Event) int {
	return cmp.Or(a.Timestamp.Compare(b.Timestamp), cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.ID, b.ID))
}
