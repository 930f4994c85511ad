package report

import (
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// Compiled says what Store.Compile did.
type Compiled struct {
	PagesWritten int      `json:"pages_written"` // written or removed; indexes do not count
	Commit       string   `json:"commit"`
	Deferred     bool     `json:"deferred"`
	Notes        int      `json:"notes"` // pending notes that became facts
	Files        []string `json:"files"` // pages and indexes, relative to wiki/
	Edits        []Edit   `json:"edits"` // the hand edits that were adopted
	// Settled lists the generated files that a merge or rebase had stopped on. They
	// are staged with the rest, and the commit is left to the user.
	Settled []string `json:"settled"`

	Restored     []Move        `json:"restored"`               // archived pages that an authored page links to
	Consolidated *Consolidated `json:"consolidated,omitempty"` // nil unless asked for
	Queue        *Drained      `json:"queue,omitempty"`        // nil without an ingest model
	notice.List
}

// Checked says what Store.Check found.
type Checked struct {
	Stale []string `json:"stale"` // pages and indexes, relative to wiki/

	// What a compile would decide. The ids of new facts are not those that they will get.
	Restored     []Move        `json:"restored"`
	Consolidated *Consolidated `json:"consolidated,omitempty"`
	notice.List
}

// An Edit counts what a hand edit to a page did to the log. All three counts are
// zero if the page was only reformatted.
type Edit struct {
	Page    string `json:"page"`
	Changed int    `json:"changed"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// Consolidated says what consolidation decided. No list is nil.
type Consolidated struct {
	Promoted []Promotion `json:"promoted"`
	Gathered []Gathering `json:"gathered"`
	Merged   []Merger    `json:"merged"`
	Disputed []Dispute   `json:"disputed"`
	Archived []Move      `json:"archived"`
	Kept     []Move      `json:"kept"` // fit for the archive, but for the reason given

	Advised *Advised `json:"advised,omitempty"` // nil unless a model took part
}

// Decisions counts the events that c stands for.
func (c *Consolidated) Decisions() int {
	if c == nil {
		return 0
	}
	n := len(c.Promoted) + len(c.Gathered) + len(c.Merged) + len(c.Disputed) + len(c.Archived)
	if c.Advised != nil {
		n += len(c.Advised.Accepted)
	}
	return n
}

// A Promotion is a lasting fact drawn from what recurs.
type Promotion struct {
	fact.Ref
	Sources   []string `json:"sources"`   // the episodes that it cites, or has gained
	Occasions int      `json:"occasions"` // the days or conversations on which it came up
	Known     bool     `json:"known"`     // it had been promoted before, and only gains sources
}

// A Gathering is a fact on the page of its topic, and the page that it has left.
type Gathering struct {
	fact.Ref
	From string `json:"from"`
}

// A Merger is a fact, and the near-duplicates that became part of it.
type Merger struct {
	fact.Ref
	Duplicates []fact.Ref `json:"duplicates"`
}

// A Dispute is two facts that seem to give two values for one thing. Both stay current.
type Dispute struct {
	Older fact.Ref `json:"older"`
	Newer fact.Ref `json:"newer"`
}

// Advised says what became of a model's part in consolidation. No list is nil.
type Advised struct {
	Model    string      `json:"model"`
	Tokens   fact.Tokens `json:"tokens"`
	Accepted []Proposal  `json:"accepted"`
	Dropped  []Proposal  `json:"dropped"`
	Waiting  int         `json:"waiting"` // requests that failed, or were over the limit for one run
}

// A Proposal is a fact, dispute, link or summary that a model put forward.
type Proposal struct {
	Kind     string     `json:"kind"`
	Fact     fact.Ref   `json:"fact"`             // as recorded; of a dropped one, the text alone; empty for a dispute
	Evidence []fact.Ref `json:"evidence"`         // of a dispute, the older and the newer
	Reason   string     `json:"reason,omitempty"` // why it was dropped
}
