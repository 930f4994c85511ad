package mcpserver

import (
	"cmp"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// Helix's scope is "global", which its clients send by default, or "project:" and a name.
// A scope that is none of ours is this project, and so changes nothing.

// readIn narrows a call to the layer that the agent names.
func (c *call) readIn(scope string) {
	scopes, private := c.store.Scopes()
	switch layer := layerNamed(scope); {
	case layer != fact.Team && layer != fact.Personal: // what was written for "global" may still be waiting in the personal layer
	case private:
		scopes.Read = layer
		c.store = c.store.With(scopes)
	case layer == fact.Personal:
		c.notice(teamOnly)
	}
}

// writeIn sends a call's write to the layer that the agent names, as far as it may choose.
func (c *call) writeIn(scope string) error {
	scopes, private := c.store.Scopes()
	switch layer := layerNamed(scope); {
	case !private && layer == fact.Personal:
		return fault.Usage("nothing was written: %s", teamOnly.Message).Next("leave out scope only if the whole team may read this")
	case !private:
	case layer == fact.Team && scopes.Write != fact.Team:
		c.notice(memory.Notice{Message: "only the user shares with the team, so this is personal", Hint: "it waits in their inbox"})
	case layer == fact.Global:
		c.notice(memory.Notice{Message: "only the user writes to their global memory, so for now this holds in this project", Hint: "it waits in their inbox"})
		fallthrough
	case layer == fact.Personal && scopes.Write == fact.Team:
		scopes.Write = layer
		c.store = c.store.With(scopes)
	}
	return nil
}

var teamOnly = memory.Notice{Message: "this server has the team's memory, and no personal memory"}

func layerNamed(scope string) fact.Scope {
	return fact.Scope(strings.ToLower(strings.TrimSpace(scope)))
}

// written says where a write went.
type written struct {
	Scope  fact.Scope `json:"scope,omitempty"`
	Commit string     `json:"commit"`
}

func writtenOf(w report.Written) written { return written{cmp.Or(w.Private, fact.Team), w.Commit} }
