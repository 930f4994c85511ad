package cache

import (
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Directness is how plainly a text was meant for an agent to go by.
type Directness int

// From the least direct to the most.
const (
	Quoted   Directness = iota + 1 // part of a document, a page or the code map, or a commit's message
	Imported                       // a record or a paragraph that was ingested
	Ruled                          // a section of an ingested file of rules for agents
	Stated                         // a person or an agent said it
)

// DirectnessOf returns that of a statement.
func DirectnessOf(e *event.Event) Directness {
	switch {
	case e.Section != nil && strings.HasPrefix(e.Subject, "instructions/"):
		return Ruled
	case e.Section != nil || e.Kind == event.Prose || e.SourceType == naming.Commit || e.SourceType == naming.Scanned:
		return Quoted
	case e.Origin != nil && e.SourceType != naming.Compaction:
		return Imported
	}
	return Stated
}
