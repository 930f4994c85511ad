package ingest

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

const (
	helixFormat = "portable-agent-memory"
	helixMajor  = 1
	helixHint   = `write it again with "helix export-portable"`
)

var helixMark = lazy.Regexp(`"format"\s*:\s*"` + helixFormat + `"`)

// withoutAsides empties the lines that are no part of the JSON.
func withoutAsides(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if isAside(strings.TrimSpace(line)) {
			line = "\n"
		}
		b.WriteString(line)
	}
	return b.String()
}

// isHelix reports whether text is a Helix export, even a damaged one, rather
// than records that speak of the format.
func isHelix(text string) bool {
	if !strings.Contains(text, `"`+helixFormat+`"`) {
		return false
	}
	if text = strings.TrimSpace(withoutAsides(text)); !strings.HasPrefix(text, "{") {
		return false
	}
	size, err := valueLength(text)
	if err != nil || !json.Valid([]byte(text[:size])) {
		return helixMark().MatchString(text[:size])
	}
	fields := jsonValue(text[:size]).fields()
	return find(fields, "format").word() == helixFormat && find(fields, "content", "text").name == ""
}

// readHelix reads a document in Helix's Portable Agent Memory format. It also returns
// a notice for each memory that Helix itself withholds.
func readHelix(text string, faults *report) (records []Record, withheld []error, _ error) {
	text = withoutAsides(text)
	export, err := exportFields(text)
	if err != nil {
		return nil, nil, err.At(faults.file, err.Line)
	}
	created, _ := find(export, "createdat").time() // only ever a fallback
	for line, value := range find(export, "memories").value.itemsWithin(text, 1) {
		m, err := decodeMemory(value, created)
		switch {
		case err != nil:
			faults.add(line, err)
		case m.isWithheld():
			withheld = append(withheld, fault.New("the memory %s is %s", excerpt(m.ID), m.status).At(faults.file, line))
		default:
			records = append(records, Record{Event: m.Event, Line: line})
		}
	}
	connect(records, readEdges(find(export, "edges").value, text, faults))
	return supersededFirst(records), withheld, nil
}

// exportFields checks all of an export but the memories and edges themselves.
func exportFields(text string) ([]field, *fault.Error) {
	object := strings.TrimSpace(text)
	if !json.Valid([]byte(object)) {
		offset, err := syntaxError(object)
		if err.Hint == recordHint {
			err.Next("check that the export is complete, or " + helixHint)
		}
		return nil, err.At("", 1+strings.Count(text[:strings.Index(text, object)+offset], "\n"))
	}
	if _, err := valueLength(object); err != nil {
		return nil, err
	}
	fields := jsonValue(object).fields()
	if find(fields, "format").word() != helixFormat {
		return nil, fault.Usage(`not a Helix export: its "format" is not %q`, helixFormat).Next("leave out --format, or " + helixHint)
	}
	if err := checkHelixVersion(find(fields, "version")); err != nil {
		return nil, err
	}
	if find(fields, "memories").value[0] != '[' {
		return nil, fault.New(`the export has no list of "memories"`).Next(helixHint)
	}
	if edges := find(fields, "edges"); edges.value[0] != '[' && !edges.value.isAbsent() {
		return nil, edges.wrongType("a list")
	}
	return fields, nil
}

func checkHelixVersion(f field) *fault.Error {
	version, _ := f.value.scalar()
	switch major, err := strconv.Atoi(cmp.Or(before(strings.TrimSpace(version), "."), "1")); {
	case err != nil:
		return f.notOneOf(`a version, such as "1.0"`)
	case major > helixMajor:
		return fault.New("the export is version %s of Helix's format, and this engram9 reads version %d", excerpt(version), helixMajor).
			Next("upgrade engram9")
	}
	return nil
}

// A helixMemory is one memory of an export, as an event.
type helixMemory struct {
	event.Event
	status string
}

func (m *helixMemory) isWithheld() bool { return m.status == "forgotten" || m.status == "quarantined" }

// decodeMemory reads one memory of an export that was made at the given time.
func decodeMemory(value jsonValue, exported time.Time) (m helixMemory, err *fault.Error) {
	if value[0] != '{' {
		return m, fault.New("the memory is %s, %w", value.kind(), errNotObject).Next(helixHint)
	}
	fields := value.fields()
	m.ID, _ = find(fields, "id").value.scalar()
	if m.status = find(fields, "status").word(); m.isWithheld() {
		return m, nil // its text may have been erased
	}
	err = cmp.Or(
		setContent(&m.Event, find(fields, "content")),
		setFields(&m.Event, setAside(fields), "content"),
		m.setSpan(fields, exported),
		m.setProvenance(find(fields, "provenance")),
		m.setConfidence(find(fields, "confidence")),
	)
	if err == nil && strings.TrimSpace(m.ID) == "" {
		err = fault.New(`the memory has no "id"`).Next("give it one, or remove it")
	}
	m.MemoryType = helixTypes[find(fields, "type").word()]
	scope, _ := find(fields, "scope").value.text()
	if project, ok := strings.CutPrefix(scope, "project:"); ok {
		// As the subject too, lest what holds for one project replace what holds for another.
		m.ActiveProject = strings.TrimSpace(project)
		m.Subject = m.ActiveProject
	}
	return m, err
}

// helixTypes leaves a type of some later version to the extractor.
var helixTypes = map[string]event.MemoryType{
	"convention": event.Procedural, "snippet": event.Procedural, "procedure": event.Procedural, "episode": event.Episodic,
	"identity": event.Semantic, "preference": event.Semantic, "project": event.Semantic,
	"decision": event.Semantic, "entity": event.Semantic, "fact": event.Semantic,
}

// setSpan completes the time during which m held.
func (m *helixMemory) setSpan(fields []field, exported time.Time) (err *fault.Error) {
	start := find(fields, "validfrom", "createdat")
	if start.value.isAbsent() {
		return fault.New(`the memory has no "created_at"`).Next("give it the time at which it was recorded")
	}
	if m.ValidFrom, err = start.time(); err != nil {
		return err
	}
	if !m.ValidTo.IsZero() && m.ValidTo.Before(m.ValidFrom) {
		if start.key == "validfrom" {
			return endsBeforeStart()
		}
		m.ValidFrom = m.ValidTo // recorded only after it was over
	}
	switch status := find(fields, "status"); {
	case m.status == "superseded" || m.status == "archived":
		updated, _ := find(fields, "updatedat").time()
		over := cmp.Or(updated, exported, m.ValidFrom) // by then, if not before
		if over.Before(m.ValidFrom) {
			over = m.ValidFrom
		}
		if m.ValidTo.IsZero() || over.Before(m.ValidTo) {
			m.ValidTo = over
		}
	case m.status != "active" && !status.value.isAbsent():
		return status.notOneOf("active, archived, superseded, forgotten or quarantined")
	}
	return nil
}

var helixTrust = map[string]event.Trust{"user-asserted": event.T1, "agent-ingested": event.T2}

// setProvenance takes the trust and the actor from the most direct source.
func (m *helixMemory) setProvenance(f field) *fault.Error {
	m.SourceType = "import" // with no origin, it must not pass for a user's own words
	if f.value.isAbsent() {
		return nil
	}
	if f.value[0] != '[' {
		return f.wrongType("a list")
	}
	for _, source := range f.value.items() {
		if source[0] != '{' {
			return fault.New("%q holds %s", f.name, source.kind()).Next(`make each item an object with "agent" and "origin"`)
		}
		fields := source.fields()
		agent, _ := find(fields, "agent").text()
		switch trust := helixTrust[find(fields, "origin").word()]; {
		case trust != 0 && (m.Trust == 0 || trust < m.Trust):
			m.Trust, m.Actor = trust, agent
		case trust == m.Trust:
			m.Actor = cmp.Or(m.Actor, agent)
		}
	}
	return nil
}

func (m *helixMemory) setConfidence(f field) *fault.Error {
	if f.value.isAbsent() {
		return nil
	}
	s, _ := f.value.scalar()
	switch n, err := strconv.ParseFloat(strings.TrimSpace(s), 64); {
	case err != nil || !(0 <= n && n <= 1):
		return f.notOneOf("a number from 0 to 1")
	case n >= 0.8:
		m.Confidence = event.High
	case n >= 0.5:
		m.Confidence = event.Medium
	default:
		m.Confidence = event.Low
	}
	return nil
}
