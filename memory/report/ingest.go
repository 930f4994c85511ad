package report

import (
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/scan"
)

// Ingested says what Store.Ingest did. The first three count the input's
// records and sections, and what was drawn from its transcripts.
type Ingested struct {
	Added      int `json:"added"`
	Duplicates int `json:"duplicates"`
	Skipped    int `json:"skipped"`
	Written
	Superseded int `json:"superseded"`         // facts that were current until now
	Ended      int `json:"ended"`              // facts whose section or file is gone
	Conflicts  int `json:"conflicts"`          // added facts that disagree with a more trusted one
	Ignored    int `json:"ignored,omitempty"`  // files in a folder that were left out because git ignores them
	Messages   int `json:"messages,omitempty"` // read from transcripts
	Digests    int `json:"digests,omitempty"`  // of the sessions in those
}

// Mapped says what Store.RememberCode did. Its counts are of sections.
type Mapped struct {
	Ingested
	Scanned string       `json:"scanned"`           // the commit that was read
	Failed  []*scan.File `json:"failed"`            // files in scope that do not parse
	LeftOut []*scan.File `json:"left_out"`          // and those that were skipped
	Partial []*scan.File `json:"partial,omitempty"` // or read only in part
}

// Distilled says what Store.Distill kept.
type Distilled struct {
	Messages   int      `json:"messages"`   // how many were read
	Facts      []string `json:"facts"`      // the ids in Details
	Duplicates int      `json:"duplicates"` // durable things that the store had already
	Written
	Details []Kept `json:"details"` // one for each new fact

	Model   string            `json:"model,omitempty"` // that read the conversation; "" if the built-in rules did
	Dropped []DroppedProposal `json:"dropped,omitempty"`
}

// Kept is a new fact from a conversation.
type Kept struct {
	Placed
	Kind string `json:"kind"` // decision, preference, correction, constraint, procedure or lesson
}

// A DroppedProposal is a fact that a model proposed, and that failed a check.
type DroppedProposal struct {
	Text   string `json:"text"` // redacted, and cut if long
	Reason string `json:"reason"`
}

// Imported says what Store.Import did.
type Imported struct {
	Pages     int      `json:"pages"` // the bundle's concepts that are now in the wiki
	Assets    int      `json:"assets"`
	Unchanged int      `json:"unchanged"` // files that were there already
	Blocked   []string `json:"blocked"`   // left out, since the wiki has something else at that path
	Written
}

// Exported says what Store.Export wrote.
type Exported struct {
	Pages int `json:"pages"`
	Files int `json:"files"` // with assets, indexes and the log
	notice.List
}
