package fact

import "time"

// A Listing is what an index says of a page.
type Listing struct {
	Path        string `json:"path"` // relative to wiki/
	Title       string `json:"title"`
	Description string `json:"description"`
}

// A PageHistory is a page, with all that the log says of it.
type PageHistory struct {
	Listing
	Markdown   string            `json:"markdown"`
	Entries    []Entry           `json:"entries"`    // every belief that it has held, oldest first
	Successors map[string]string `json:"successors"` // by the id of an entry, that of the fact that replaced it
	Changes    []Change          `json:"changes"`
	Uses       []Use             `json:"uses"`
	Left       []string          `json:"left"` // the pages that its facts were moved from
}

// A Change is an event that stated a fact, or altered its standing.
type Change struct {
	ID       string     `json:"id"`
	Kind     ChangeKind `json:"kind"`
	Fact     string     `json:"fact"`
	Recorded time.Time  `json:"recorded"`
	Seq      int64      `json:"seq"` // orders those of one second
	Actor    string     `json:"actor"`
	Model    string     `json:"model"` // that worded it, if one did
	Reason   string     `json:"reason"`
	Proof
}

// A ChangeKind says what a change did to its fact.
type ChangeKind string

// The kinds of change.
const (
	Stated    ChangeKind = "stated"
	Moved     ChangeKind = "moved"
	Confirmed ChangeKind = "confirmed"
	Ended     ChangeKind = "ended"
	Retracted ChangeKind = "retracted"
	Undone    ChangeKind = "undone"   // an undo took it back
	Restored  ChangeKind = "restored" // an undo brought it back
	Archived  ChangeKind = "archived" // with the rest of its page
)

// A Use is one fact's part in an outcome.
type Use struct {
	Outcome string    `json:"outcome"` // its id
	Fact    string    `json:"fact"`
	Success bool      `json:"success"`
	At      time.Time `json:"at"`
}

// A Topic is a page of any layer, and how much it holds.
type Topic struct {
	Path    string `json:"path"` // relative to wiki/
	Title   string `json:"title"`
	Subject string `json:"subject"`
	From    Scope  `json:"from"`
	Facts   int    `json:"facts"` // that are current; none on an authored page
}
