package event

import "slices"

// The kinds that record what consolidation decided. Each gives its reason as Content.
const (
	Merge   Kind = "merge"   // its targets say the same, and are one belief while they are current
	Dispute Kind = "dispute" // a later one of its targets may contradict an earlier
	Archive Kind = "archive" // the page that shows its targets, and nothing else, is set aside
	Restore Kind = "restore" // its targets are facts, and the Archive events that no longer apply to them
)

// Consolidation is the SourceType of an event that consolidation wrote.
const Consolidation = "consolidation"

// Promoted reports whether e is a fact drawn from the episodes in its Sources.
func (e *Event) Promoted() bool { return e.Kind == Fact && e.SourceType == Consolidation }

// Inference is the EvidenceKind of an outcome that was drawn from what a session did.
const Inference = "inferred"

// Inferred reports whether e is an outcome that nobody stated.
func (e *Event) Inferred() bool { return e.Kind == Outcome && e.EvidenceKind == Inference }

// Verdict is the kind of event that says what came of putting its targets, which are
// notes, to a model. Its Result is one of those below, and its text the reason.
const Verdict Kind = "verdict"

const (
	Integrated Result = "integrated" // facts speak for the note
	Skipped    Result = "skipped"    // it holds nothing worth keeping
	Failed     Result = "failed"
	Unclear    Result = "unknown" // the model gave no verdict that could be used
	Reset      Result = "pending" // an operator has put it back in the queue
)

// The kinds that package acm rules on. Each keeps its record in ACM, and none
// affects the fold. A version of an execution memory is a Fact that has a record too.
const (
	Trail      Kind = "trail"      // an entry of the audit trail, such as an agent's reading of its mandate
	Execution  Kind = "execution"  // a finished piece of work, with its raw history
	Grant      Kind = "grant"      // what a consumer was shown of its targets, and may let them change
	Influence  Kind = "influence"  // a proposal under a grant, and the ruling on it
	Evaluation Kind = "evaluation" // what came of an influence
)

// Objection is the kind of event by which an agent asks a person to give up the fact
// that it targets. Its text is the reason, its Sources the fact that the agent would
// put in that one's place, and its Result the kind of event that would grant it:
// [Retract] or [End]. It does not affect the fold.
const Objection Kind = "objection"

// Dismissal is the kind of event by which a person takes what it targets out of their
// inbox. Only a personal store has any, and it does not affect the fold.
const Dismissal Kind = "dismissal"

// Undo is the kind of event that voids the one that it Undoes, and has the same Targets.
const Undo Kind = "undo"

// WithoutUndone returns events but for those that an [Undo] among them voids. It never voids a text or a purge.
func WithoutUndone(events []*Event) []*Event {
	undos := make(map[string][]*Event)
	for _, e := range events {
		if e.Kind == Undo {
			undos[e.Undoes] = append(undos[e.Undoes], e)
		}
	}
	if len(undos) == 0 {
		return events
	}
	return slices.DeleteFunc(slices.Clone(events), func(e *Event) bool {
		// With the same targets, whatever folds a part of the log sees both events or neither.
		voids := func(undo *Event) bool { return slices.Equal(undo.Targets, e.Targets) }
		return slices.ContainsFunc(undos[e.ID], voids) && !e.OnPage() && !e.IsNote() && !e.IsTombstone()
	})
}

// A Via is the protocol over which a caller gave its name and its words to the
// holder of the signing key. It is empty for what the holder wrote directly.
type Via string

const (
	HTTP Via = "http"
	MCP  Via = "mcp"
)

// A Shape says what an event is to a reader. It follows from the event's kind and
// fields, and is not stored.
type Shape string

const (
	ShapeNote      Shape = "note"      // raw text
	ShapeStatement Shape = "statement" // a fact that stands by itself
	ShapeSection   Shape = "section"   // a fact that is part of a document; its Section is set
	ShapeTurn      Shape = "turn"      // a fact that is a turn of a conversation
	ShapeProse     Shape = "prose"     // the text of a page that a person wrote
	ShapeMark      Shape = "mark"      // it changes what is believed of its Targets
	ShapeTombstone Shape = "tombstone" // what a purge leaves
	ShapeOther     Shape = "other"     // the fold passes over it: an objection, a governance record, an unknown kind
)

// Shape returns what e is. An event with no kind is a note, as in older logs.
func (e *Event) Shape() Shape {
	switch e.Kind {
	case Fact:
		switch {
		case e.Section != nil:
			return ShapeSection
		case e.Turn:
			return ShapeTurn
		}
		return ShapeStatement
	case Note, "":
		return ShapeNote
	case Prose:
		return ShapeProse
	case Retract, End, Outcome, Confirm, Verdict, Merge, Dispute, Archive, Restore, Undo:
		return ShapeMark
	case Purge:
		return ShapeTombstone
	}
	return ShapeOther
}

// Is reports whether e has a shape.
func (e *Event) Is(s Shape) bool { return e.Shape() == s }
