package memory

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
)

// maxProvenance bounds all that a statement says of its origin, in bytes. Each
// fact that its text is split into repeats it.
const maxProvenance = 64 << 10

// provenance copies to e where the statement came from.
func (st Statement) provenance(e *event.Event) error {
	e.Source, e.SessionID, e.ActiveProject, e.ActiveTask = st.Source, st.SessionID, st.Project, st.Task
	var context []byte
	if len(st.Context) > 0 {
		context, _ = json.Marshal(st.Context) // strings always encode
		e.Extra = map[string]json.RawMessage{"context": context}
	}
	free := st.Actor + st.Source + st.SessionID + st.Project + st.Task
	switch {
	case !utf8.ValidString(free):
		return fault.Usage("the actor, source, session, project or task is not valid UTF-8")
	case len(free)+len(context) > maxProvenance:
		return fault.Usage("the source and context are over the limit of 64 KiB").Next("put what matters in the text")
	}
	return errors.Join(
		oneOf(&e.SourceType, "source type", st.SourceType, "user", "assistant", "tool", "system", "compiler"),
		oneOf(&e.EvidenceKind, "evidence kind", st.EvidenceKind, "direct_observation", "user_statement", "inferred", "compiler_synthesis"),
		oneOf(&e.Durability, "durability", st.Durability, "ephemeral", "session", "long-term", "permanent"),
		oneOf(&e.Actionability, "actionability", st.Actionability, "none", "informational", "actionable", "urgent"),
	)
}

// oneOf sets field to a value, in any letter case, that is empty or allowed.
func oneOf(field *string, name, value string, allowed ...string) error {
	if *field = strings.ToLower(strings.TrimSpace(value)); *field != "" && !slices.Contains(allowed, *field) {
		return fault.Usage("unknown %s %q", name, value).Next("use one of: %s", strings.Join(allowed, ", "))
	}
	return nil
}
