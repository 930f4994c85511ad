// Package report holds the results of package memory's writes and upkeep. The JSON
// form of each is what the matching command prints with --json.
package report

import (
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// Written says what became of a write. Once it is returned the write is safe,
// and reads include it, whether or not it has been committed.
type Written struct {
	Commit   string `json:"commit"`   // "" if nothing was written, or if Deferred
	Deferred bool   `json:"deferred"` // git was busy or signing failed; the next write commits it
	Publish  string `json:"publish"`  // the branch on which writes update pages; "" if none does
	Woven    bool   `json:"woven"`    // the commit updated pages too, as it does on the publish branch

	UpgradeDue bool `json:"upgrade_due,omitempty"` // no pages are written until Store.Upgrade has run

	// Private names the layer, if that is not the team's. The rest is then about its store.
	Private fact.Scope `json:"private,omitempty"`
	notice.List
}

// An Op says what remembering did.
type Op string

const (
	Added      Op = "added"
	Superseded Op = "superseded" // it replaced a current fact
	Duplicate  Op = "duplicate"  // it was known already, and nothing was written
	Conflict   Op = "conflict"   // it was kept beside a fact that it disagrees with
	Pending    Op = "pending"    // it is a note, of which a model is yet to make facts
)

// Remembered says what Store.Remember did.
type Remembered struct {
	EventID string   `json:"event_id"` // of the new event, or of the one that it repeats
	Op      Op       `json:"op"`       // the weightiest among Details
	Facts   []string `json:"facts"`    // the ids in Details
	Written
	Details  []Placed `json:"details"`  // one for each statement in the text
	Redacted []string `json:"redacted"` // the kind of each secret that was removed

	MayReplace []string   `json:"may_replace"` // the ids of the facts that it probably replaces
	Similar    []fact.Ref `json:"similar"`     // those, and the facts that are about the same thing
}

// Placed says what became of one statement.
type Placed struct {
	fact.Ref
	Op         Op         `json:"op"`
	Supersedes []fact.Ref `json:"supersedes"`
	Conflicts  []fact.Ref `json:"conflicts"`
	// SupersededBy holds a later value of the same key, if the statement was
	// dated before one and so went straight into history.
	SupersededBy []fact.Ref `json:"superseded_by"`
	// ObjectedTo holds the people's facts that an agent's statement would have replaced.
	// They stand, and the statement is not served until Store.Review is settled.
	ObjectedTo []fact.Ref `json:"objected_to,omitempty"`
	PinRefused bool       `json:"pin_refused,omitempty"` // only a person pins
	PinKept    bool       `json:"pin_kept,omitempty"`    // it has the pin of what it replaces
	Tied       []string   `json:"tied,omitempty"`        // the code that it is about, as FILE or FILE#Symbol

	MayReplace []fact.Ref `json:"may_replace,omitempty"` // they are now served only under it
	Similar    []fact.Ref `json:"similar,omitempty"`     // they are served beside it
	Later      []fact.Ref `json:"later,omitempty"`       // they are about the same thing, and it is dated before them
}

// Forgotten says what Store.Forget did.
type Forgotten struct {
	EventID string `json:"event_id"` // of the retraction or end; of the earlier one, if it was forgotten already
	Written
	Already   bool       `json:"already"`
	Forgotten []fact.Ref `json:"forgotten"` // the fact named, or a note and the facts made from it
	Revived   []fact.Ref `json:"revived"`   // what a retracted fact had replaced, which is current again
	// ObjectedTo holds the people's facts that an agent asked to forget. They stand, nothing
	// is forgotten, and EventID is that of an objection, which waits in Store.Review.
	ObjectedTo []fact.Ref `json:"objected_to,omitempty"`
}

// Purged says what Store.Purge did. It holds none of the purged text.
type Purged struct {
	EventID string `json:"event_id"` // of the event named, which is now its tombstone's
	Written
	Lines   int        `json:"lines"`   // of the log that gave way to their digests; 0 if it was purged already
	Purged  []string   `json:"purged"`  // the ids of the facts, notes and prose that went
	Trimmed []string   `json:"trimmed"` // the ids of events that lost a reason, a link, a summary or their page's name
	Pages   []string   `json:"pages"`   // the pages and indexes that were rewritten or removed
	Revived []fact.Ref `json:"revived"` // what a purged fact had replaced, which is current again

	Copies    []fact.Scope `json:"copies"`    // the other private stores that had the text
	Discarded bool         `json:"discarded"` // no store had the id, but only the private copy of a write

	Remaining Remaining `json:"remaining"`
	// Rewrite is a command that takes the words listed in ~/leak.txt out of the project's
	// history. It is empty unless the team's store had the id.
	Rewrite string `json:"rewrite"`
}

// Remaining is where a purged text can still be read, apart from git's history.
type Remaining struct {
	Events   []string `json:"events"`   // the ids of those that hold it among other words
	Files    []string `json:"files"`    // in the work tree, such as the document that it came from
	Subjects []string `json:"subjects"` // that occur in it, and that other facts have too
	Team     []string `json:"team"`     // the ids of the team's events that hold it, after a private purge
	Folders  []string `json:"folders"`  // private ones that could not be purged, and may hold it
}

// Credited says what Store.Outcome did.
type Credited struct {
	Facts []CreditedFact `json:"facts"`
	Written
}

// A CreditedFact is a fact with its record in use.
type CreditedFact struct {
	fact.Ref
	fact.Credit
}

// Confirmed says what Store.Confirm did.
type Confirmed struct {
	Facts []fact.Ref `json:"facts"` // one that had expired is issued again, with a new id
	Written
}

// A Move takes a page into the archive, or out of it.
type Move struct {
	From   string `json:"from"` // relative to wiki/
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// Moved says what Store.Archive or Store.Restore did.
type Moved struct {
	Pages []Move `json:"pages"` // empty if the page was there already
	Written
}

// Shared says what Store.Share did.
type Shared struct {
	Shared []string `json:"shared"` // the ids in Details
	Written
	Details []fact.Offer `json:"details"`
}

// Dismissed says what Store.Dismiss did.
type Dismissed struct {
	Dismissed []string `json:"dismissed"`
	Written
}
