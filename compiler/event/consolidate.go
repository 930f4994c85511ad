package event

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
