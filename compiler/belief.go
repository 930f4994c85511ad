// Package compiler turns events into beliefs, and beliefs into OKF pages.
//
// It is pure. No clock, disk, network or map order reaches its results, so the
// same events give the same bytes in any order, on any machine.
package compiler

import (
	"cmp"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Status says whether a belief is still held, and if not, why.
type Status string

const (
	Current    Status = "current"
	Superseded Status = "superseded" // something replaced it
	Ended      Status = "ended"      // it was true, and nothing replaces it
	Retracted  Status = "retracted"  // it was wrong
	Extracted  Status = "extracted"  // a note that facts now speak for
	Purged     Status = "purged"     // its text is gone, and its event is a tombstone
)

// A Statement is a fact or a note under the name that references to it use:
// its id, with a digest added if another text has the same id.
type Statement struct {
	*event.Event
	Name string
}

// A Belief is what the log says of one fact or note. Equal facts that were
// written independently, as on two branches, are one belief.
type Belief struct {
	Statement              // the first to be recorded, the first in [MergeOrder], or the copy that moved it
	Statements []Statement // all of them, in the order recorded

	Slug string // of the subject; empty for a note
	Path string // of the page, relative to wiki/; empty for a note

	Status   Status
	Best     event.Trust // of its most trusted statement
	From, To time.Time   // when it held; To is zero if no end is known

	Successor *Belief      // the earliest belief that replaces it
	Closer    *event.Event // what retracted or ended it
	Conflict  []*Belief    // the current beliefs, itself included, of which only one can hold

	Credit    Credit
	Outcomes  []*event.Event // behind Credit, in the order recorded
	Confirmed *event.Event   // the latest confirmation
	Verdict   *event.Event   // the latest, on a note

	Disputed  []*Belief // the later beliefs that may contradict it
	Archiving Archiving

	fate
}

// newBelief returns the belief of one statement, before any other event bears on it.
func newBelief(s Statement) *Belief {
	b := &Belief{Statement: s, Statements: []Statement{s}, Best: s.Tier(), From: s.Since(), fate: fate{expiry: s.ValidTo}}
	switch {
	case s.StandsIn(): // it is on no page
		if b.tombstone = s.Event; s.Subject != "" {
			b.Slug = naming.Slug(s.Subject)
		}
	case !s.IsNote():
		b.Slug, b.Path = naming.Home(s.Event)
	}
	b.settle()
	return b
}

// Alone returns a copy of b that is tied to no other belief, and is Current or else
// Retracted. It is for working out how a page showed b, or would.
func (b *Belief) Alone(current bool) *Belief {
	alone := *b
	alone.Successor, alone.Closer, alone.Conflict, alone.Disputed, alone.fate = nil, nil, nil, nil, fate{}
	if !current {
		alone.Status = Retracted
	} else if b.Status != Current {
		alone.Status, alone.To = Current, b.ValidTo
	}
	return &alone
}

// IsCurrent reports whether b is still held.
func (b *Belief) IsCurrent() bool { return b.Status == Current }

// Names returns the names of b's statements.
func (b *Belief) Names() []string {
	names := make([]string, len(b.Statements))
	for i, s := range b.Statements {
		names[i] = s.Name
	}
	return names
}

// slot names the single-valued place that a fact fills within its subject, or
// is empty if any number of such facts may hold together.
func slot(e *event.Event) string {
	if e.Is(event.ShapeStatement) || !e.OnPage() {
		return naming.Key(e.Key)
	}
	if e.Origin == nil {
		return "\x00" + e.ID
	}
	return "\x00" + e.Origin.Place
}

// Chronological orders beliefs by when they began to hold.
func Chronological(a, b *Belief) int {
	return cmp.Or(a.From.Compare(b.From), recorded(a, b))
}

func recorded(a, b *Belief) int {
	return cmp.Or(event.Compare(asRecorded(a.Stated().Event), asRecorded(b.Stated().Event)), cmp.Compare(a.Name, b.Name))
}

// Ties returns the code that b is about, as it was when b was last stated or confirmed.
func (b *Belief) Ties() []event.Code {
	latest := b.Event
	for _, s := range b.Statements {
		if len(s.Code) > 0 {
			latest = s.Event
		}
	}
	if e := b.Confirmed; e != nil && len(e.Code) > 0 && event.Compare(e, latest) > 0 {
		latest = e
	}
	return latest.Code
}

// Integration says how far a note is on its way to becoming facts: [event.Reset]
// while it waits. It is empty for anything but a note.
func (b *Belief) Integration() event.Result {
	switch {
	case !b.IsNote():
		return ""
	case b.Status == Extracted:
		return event.Integrated
	case b.Status != Current || b.Ephemeral():
		return event.Skipped
	case b.Verdict != nil:
		return b.Verdict.Result
	}
	return event.Reset
}

// takeVerdict applies a verdict. They come in the order recorded, so the latest wins.
func (b *Belief) takeVerdict(e *event.Event) {
	switch e.Result {
	case event.Integrated, event.Skipped, event.Failed, event.Unclear, event.Reset:
		if b.IsNote() {
			b.Verdict = e
		}
	}
}
