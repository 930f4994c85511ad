// Package fact holds the types in which package memory's results describe facts.
//
// A [Ref] names a fact, and an [Item] says all that is known of one. The other types
// add to one of those what a particular read found out.
package fact

import (
	"math"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/authored"
)

// A Ref is a fact or a note that a result mentions.
type Ref struct {
	ID      string `json:"id"`
	Text    string `json:"text"`
	Subject string `json:"subject"`
	Key     string `json:"key"`
	Page    string `json:"page"` // relative to wiki/
}

// RefOf returns the reference to a belief.
func RefOf(b *compiler.Belief) Ref {
	r := Ref{ID: b.Name, Text: b.Content, Subject: b.Subject, Key: b.Key, Page: b.Path}
	if b.Kind == event.Prose {
		r.Text = authored.Shown(b.Path, b.Content).Body
	}
	return r
}

// RefsOf returns the references to some beliefs. The result is never nil.
func RefsOf(beliefs []*compiler.Belief) []Ref {
	refs := make([]Ref, len(beliefs))
	for i, b := range beliefs {
		refs[i] = RefOf(b)
	}
	return refs
}

// An Item is a fact, a note or an authored page, with all that a reader needs to judge it.
// A note has no page, and an authored page's id is its path until a fact is added to it.
type Item struct {
	Ref
	Heading string `json:"heading"` // for a section: its document's title and its headings
	From    Scope  `json:"from"`    // the layer that holds it

	Status    compiler.Status `json:"status"` // current, superseded, ended, retracted or purged
	ValidFrom time.Time       `json:"valid_from"`
	ValidTo   *time.Time      `json:"valid_to"`

	Actor  string      `json:"actor"`
	Source string      `json:"source"`
	Trust  event.Trust `json:"trust_tier"`
	Credit

	// Flags say what to know before relying on it: conflict, stale, upcoming, draft, rejected, loose,
	// awaiting-review, second-hand, unsigned, unreliable, ineligible, outdated, possibly-outdated, drifted, and its status
	// unless that is current. A search also finds pending, archived and deprecated.
	Flags []string `json:"flags"`
	Drift string   `json:"drift,omitempty"` // how its code has moved on

	Rule      bool     `json:"rule,omitempty"`       // it is from a tracked file of rules for coding agents, or one that such a file imports
	AppliesTo []string `json:"applies_to,omitempty"` // the globs of the files that the rule is for; none if it is for all

	Overrides []Ref `json:"overrides,omitempty"` // the team's facts that it replaces, for its owner alone

	Was   []Dated `json:"was,omitzero"`    // the facts that it probably replaces, the latest first
	Later []Dated `json:"later,omitempty"` // newer facts about the same thing
}

// A Dated is a fact that an item is paired with.
type Dated struct {
	ID        string    `json:"id"`
	Text      string    `json:"text"`
	ValidFrom time.Time `json:"valid_from"`
	From      Scope     `json:"from"`
}

// Dated returns the item as another mentions it.
func (it Item) Dated() Dated { return Dated{it.ID, it.Text, it.ValidFrom, it.From} }

// PossiblyOutdated flags a fact that a later one probably replaces.
const PossiblyOutdated = "possibly-outdated"

// Flagged reports whether the item has a flag.
func (it Item) Flagged(flag string) bool { return slices.Contains(it.Flags, flag) }

// IsPage reports whether the item is an authored page of which the log knows nothing.
func (it Item) IsPage() bool { return it.ID == it.Page }

// Credit is how a fact has done in the tasks that used it.
type Credit struct {
	Reliability float64 `json:"reliability"` // (wins+1) / (uses+2)
	Uses        int     `json:"uses"`
	Wins        int     `json:"wins"`
}

// CreditOf returns a belief's credit, with its reliability to four places.
func CreditOf(b *compiler.Belief) Credit {
	return Credit{math.Round(1e4*b.Credit.Reliability()) / 1e4, b.Credit.Uses, b.Credit.Wins}
}

// AwaitingReview flags an agent's fact that goes against a person's. Until that is
// settled it is shown only to those who look into the record.
const AwaitingReview = "awaiting-review"

// Flags of an item that is served only to someone who asks for it, and never in a context.
const (
	SecondHand = "second-hand" // its trust is T3
	Ineligible = "ineligible"  // a lesson that execution memory would let nobody act on
	Upcoming   = "upcoming"    // it is not valid yet
)
