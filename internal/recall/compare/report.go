// Package compare says what a change to the log and the wiki does to the beliefs
// and pages of a store, and words that for a reviewer. It is pure.
package compare

import (
	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/memory/fact"
)

// A Report is what a merge would change. No list is nil.
type Report struct {
	Base      string `json:"base"` // commits
	Head      string `json:"head"`
	MergeBase string `json:"merge_base"`

	Conflicts  []Conflict    `json:"conflicts"` // those that the base does not have already
	Objections []Closure     `json:"objections"`
	Drifted    []Drift       `json:"drifted"`
	Outdated   []Outdated    `json:"outdated"`
	Added      []Fact        `json:"added"`
	Superseded []Replacement `json:"superseded"`
	Retracted  []Closure     `json:"retracted"`
	Ended      []Closure     `json:"ended"`
	Revived    []Fact        `json:"revived"`
	Removed    []Fact        `json:"removed"` // their lines leave the log
	Purged     []Purge       `json:"purged"`
	Credited   []Credit      `json:"credited"`
	Confirmed  []Closure     `json:"confirmed"`
	Notes      []Fact        `json:"notes"`   // new, and yet to be compiled
	History    []Fact        `json:"history"` // new to the log, but no longer current

	Moved    []Refiled `json:"moved"`
	Archived []Move    `json:"archived"`
	Restored []Move    `json:"restored"`
	Pages    []Page    `json:"pages"`
	Files    []File    `json:"files"`
	Signers  []Signer  `json:"signers"`
	Warnings []Warning `json:"warnings"`
}

func newReport() *Report {
	return &Report{
		Conflicts: []Conflict{}, Added: []Fact{}, Superseded: []Replacement{}, Retracted: []Closure{}, Ended: []Closure{},
		Revived: []Fact{}, Removed: []Fact{}, Purged: []Purge{}, Credited: []Credit{}, Notes: []Fact{}, History: []Fact{},
		Objections: []Closure{}, Moved: []Refiled{},
		Confirmed: []Closure{}, Archived: []Move{}, Restored: []Move{}, Pages: []Page{}, Files: []File{}, Signers: []Signer{}, Warnings: []Warning{},
	}
}

// A Fact is a belief, with who stated it.
type Fact struct {
	fact.Ref
	Kind    string          `json:"kind"`    // fact, section, turn, prose, note or purged
	Heading string          `json:"heading"` // of a section
	Status  compiler.Status `json:"status"`
	// Ingested says that it was read from a file, a commit or the code, and not stated.
	Ingested bool `json:"ingested"`
	// Was holds the facts that an added one probably replaces.
	Was []fact.Dated `json:"was,omitempty"`
	Author
}

// An Author says where an event came from.
type Author struct {
	Actor  string      `json:"actor"`
	Trust  event.Trust `json:"trust_tier"`
	Source string      `json:"source"`
	Seal
}

// A Seal is the result of checking the log file that holds an event.
type Seal struct {
	Verdict fact.Verdict `json:"seal"`
	Signer  string       `json:"signer"`        // the fingerprint of the key behind a good seal
	Listed  bool         `json:"signer_listed"` // the base lists that key

	SignerName string    `json:"signer_name"` // whose key it is
	Via        event.Via `json:"via"`         // what the event's actor was given to them over
	Byline     string    `json:"byline"`      // those and the actor, as people are shown them
}

// A Replacement is a fact of the base, and the latest one to take its place.
type Replacement struct {
	Old Fact `json:"old"`
	New Fact `json:"new"`
}

// A Closure is a fact of the base that is retracted, ended, confirmed or objected to.
type Closure struct {
	Fact
	Reason string `json:"reason"`
	By     Author `json:"by"`
}

// A Purge names an event whose text is taken out of the store.
type Purge struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	By     Author `json:"by"`
}

// A Credit is a fact that was used in tasks which have since ended.
type Credit struct {
	Fact
	Successes   int     `json:"successes"`
	Failures    int     `json:"failures"`
	Reliability float64 `json:"reliability"` // after the merge
	By          Author  `json:"by"`          // of its latest outcome
}

// A Conflict is current facts of which only one can hold.
type Conflict struct {
	Subject string  `json:"subject"`
	Key     string  `json:"key"`
	Page    string  `json:"page"`
	Facts   []Rival `json:"facts"`
}

// A Rival is one side of a conflict.
type Rival struct {
	Fact
	Side   string `json:"side"`   // base if the base has it, and otherwise head
	Settle string `json:"settle"` // the command to run if this one is wrong
}

// A Page is a compiled page that the merged log renders differently.
type Page struct {
	Page   string `json:"page"`
	Change string `json:"change"` // added, changed or removed
	Diff   string `json:"diff"`   // unified hunks, of the text below the frontmatter
}

// A File is one that a person changed.
type File struct {
	Path   string `json:"path"`   // within the store
	Kind   string `json:"kind"`   // edited, authored, asset or settings
	Change string `json:"change"` // added, changed or removed
	Diff   string `json:"diff"`
	Edits  []Edit `json:"edits"` // of an edited page, fact by fact

	Withheld bool `json:"withheld"` // there is no diff, since it could show purged text
}

// An Edit is what a hand edit does to one fact, once compile adopts it.
type Edit struct {
	ID  string `json:"id"`  // "" for an addition
	Old string `json:"old"` // likewise
	New string `json:"new"` // "" for a removal
}

// A Signer is a key that joins or leaves the store's list.
type Signer struct {
	Path        string `json:"path"`
	Change      string `json:"change"`      // added or removed
	Fingerprint string `json:"fingerprint"` // "" if the file holds no key
}

// A Warning is something about the change that a reviewer should know.
type Warning struct {
	Path    string `json:"path"` // within the store
	Line    int    `json:"line"`
	Message string `json:"message"`
}
