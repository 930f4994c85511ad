package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Statement is something to remember. Only Text is needed: the built-in
// extractor picks a subject, a type and, when it is sure, a key.
type Statement struct {
	Text       string
	Subject    string // names the page
	Key        string // a single-valued attribute of Subject; a new value replaces the old
	Type       event.MemoryType
	Supersedes []string    // ids, or unique suffixes, of facts that it replaces; an agent can only object to a person's
	At         time.Time   // when it became true; now if zero
	Until      time.Time   // when it is due to stop being true
	Trust      event.Trust // T1 if zero
	Actor      string      // git's user name if empty
	Anonymous  bool        // leave an empty Actor empty
	Pin        bool        // list it first on its page; an agent cannot
	When       string      // the trigger of an intention
	Paths      []string    // the code that it is about: a folder, FILE or FILE#Symbol

	// Where it came from. These are logged, redacted like the text, and all are optional.
	Source        string // such as "mcp", a file or an address
	SessionID     string
	Project       string
	Task          string
	SourceType    string            // user, assistant, tool, system or compiler
	EvidenceKind  string            // direct_observation, user_statement, inferred or compiler_synthesis
	Durability    string            // ephemeral, which keeps it off the pages; session, long-term or permanent
	Actionability string            // none, informational, actionable or urgent
	Context       map[string]string // anything else
}

// Remember records a statement, with any secrets in it redacted. Calls that arrive
// together share a commit: each is judged after those before it, and fails alone.
// One that returns its context's error has written nothing.
//
// With an ingest model, a statement that does not say where it belongs is only
// recorded as a note. [Store.Compile] or [Store.StartQueue] makes facts of it.
func (s *Store) Remember(ctx context.Context, st Statement) (report.Remembered, error) {
	e, err := st.event()
	if err == nil && len(st.Paths) > 0 {
		err = s.pool.Call().Borrow(ctx, func(opened *store.Store) (err error) {
			e.Code, err = drift.Ties(ctx, opened, st.Paths)
			return err
		})
	}
	if err != nil {
		return report.Remembered{}, err
	}
	return acrossLayers(ctx, s, func(stores judge.Stores) (r report.Remembered, err error) {
		call, err := s.target(ctx, stores, fact.Team)
		if err != nil {
			return r, err
		}
		to := s.layerOf(call.Scope())
		write := func(e event.Event) (report.Remembered, error) {
			r, err := to.statements.Remember(ctx, e, st.Anonymous)
			if err == nil && r.Op == report.Pending {
				to.notes.Arrived()
			}
			return r, err
		}
		switch scope := call.Scope(); {
		case scope == fact.Personal:
			e.ForGlobal = s.scopes.Write == fact.Global
			return write(e)
		case scope == fact.Global && len(e.Code) > 0:
			return r, fault.Usage("a global fact cannot be tied to one project's code").Next("leave out --path, or give --scope personal")
		}
		return stores.Remember(ctx, call.Scope(), e, write)
	})
}

func (st Statement) event() (e event.Event, err error) {
	e = event.Event{
		Content: strings.TrimSpace(strings.ReplaceAll(st.Text, "\r\n", "\n")),
		Subject: st.Subject, Key: st.Key, Supersedes: st.Supersedes, Trigger: strings.TrimSpace(st.When), Pin: st.Pin,
		ValidFrom: st.At.UTC(), ValidTo: st.Until.UTC(), Trust: cmp.Or(st.Trust, event.T1), Actor: st.Actor,
	}
	if st.Type != "" {
		if e.MemoryType, err = event.ParseMemoryType(string(st.Type)); err != nil {
			return e, fault.Usage("%w", err)
		}
	}
	if err := st.provenance(&e); err != nil {
		return e, err
	}
	if err := briefing.CheckTrigger(e.Trigger); err != nil {
		return e, fault.Usage("--when: %w", err)
	}
	switch {
	case e.Content == "":
		return e, fault.Usage("there is no text to remember").Next(`give one, as in: engram9 remember "The API listens on port 8080"`)
	case !utf8.ValidString(e.Content + e.Subject + e.Key + e.Trigger):
		return e, fault.Usage("the text is not valid UTF-8").Next(`pipe it to "engram9 remember -", which reads other encodings`)
	case e.Trust != e.Tier():
		return e, fault.Usage("trust tier %d is not 1, 2 or 3", e.Trust)
	case min(e.ValidFrom.Year(), e.ValidTo.Year()) < 1 || max(e.ValidFrom.Year(), e.ValidTo.Year()) > 9999:
		return e, fault.Usage("a time is outside the years 1 to 9999")
	case !st.At.IsZero() && !st.Until.IsZero() && !st.Until.After(st.At):
		return e, fault.Usage("the fact would end before it begins").Next("give an --until that is later than --at")
	}
	return e, nil
}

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
