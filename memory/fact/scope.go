package fact

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

// A Scope names a layer of memory.
type Scope string

// The scopes.
const (
	Team     Scope = "team"     // what was deliberately recorded or shared, in the project's history
	Personal Scope = "personal" // what one person's agents wrote and learned in one clone
	Global   Scope = "global"   // one person's preferences for every project
	All      Scope = "all"      // for a read, the three together
)

// The flags of a personal fact that replaces a wider one, and of a fact that is over for this person alone.
const (
	Overrides  = "overrides"
	Overridden = "overridden"
)

// An Offer is something in the inbox: private, or lost, and fit to be shared.
type Offer struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Why  Why    `json:"why"`
	To   Scope  `json:"to"` // where sharing puts it: team, or global if an agent asked for that

	// All that goes with its text.
	Subject string    `json:"subject"`
	Key     string    `json:"key,omitempty"`
	Trigger string    `json:"trigger,omitempty"`
	Paths   []string  `json:"paths,omitempty"`
	Source  string    `json:"source,omitempty"`
	Pinned  bool      `json:"pinned,omitempty"`
	Actor   string    `json:"actor"`
	At      time.Time `json:"at"`
	Until   time.Time `json:"until,omitzero"`
	Credit            // of this person's outcomes
	With    []string  `json:"with,omitempty"` // what else a discarded write brings back

	Replaces []Ref  `json:"replaces"`          // the facts that sharing it would retire there
	Caution  string `json:"caution,omitempty"` // why to think twice
	Repeats  []Ref  `json:"repeats"`           // the same in other words, which it stands for
	Editable bool   `json:"editable"`          // it is a statement, so it can be reworded first
}

// Why says how an offer came to be in the inbox.
type Why string

// The ways into the inbox.
const (
	Proposed  Why = "proposed"  // by an agent, through MCP
	Learned   Why = "learned"   // from a conversation
	Discarded Why = "discarded" // it was written to the team's store, and no branch has it any more
	Credited  Why = "credit"    // outcomes of a fact of the team's
)

// ScopeVariable names the variable that chooses where writes go, if no flag does.
const ScopeVariable = "ENGRAM9_SCOPE"

// ParseScope reads one of some scopes, or "", in any letter case. given says where the text came from.
func ParseScope(given, text string, allowed ...Scope) (Scope, error) {
	scope := Scope(strings.ToLower(strings.TrimSpace(text)))
	if scope != "" && !slices.Contains(allowed, scope) {
		return "", fault.Usage("%s is %q", given, text).Next("use one of: %s", strings.ReplaceAll(strings.Trim(fmt.Sprint(allowed), "[]"), " ", ", "))
	}
	return scope, nil
}

// WriteScope returns the layer that --scope names or, if that is empty, [ScopeVariable] does.
func WriteScope(flag string) (Scope, error) {
	if flag == "" {
		return ParseScope(ScopeVariable, os.Getenv(ScopeVariable), Team, Personal, Global)
	}
	return ParseScope("--scope", flag, Team, Personal, Global)
}
