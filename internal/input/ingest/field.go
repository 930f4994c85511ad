package ingest

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/when"
)

// set stores a field that bears one of an event's keys. Those that only the
// store may decide, such as "page", are kept aside under another name.
func (f field) set(e *event.Event) (err *fault.Error) {
	switch f.key {
	case "id":
		e.ID, err = f.identifier()
	case "actor":
		e.Actor, err = f.identifier()
	case "sessionid":
		e.SessionID, err = f.identifier()
	case "activeproject":
		e.ActiveProject, err = f.identifier()
	case "activetask":
		e.ActiveTask, err = f.identifier()
	case "source":
		e.Source, err = f.text()
	case "subject":
		e.Subject, err = f.text()
	case "key":
		e.Key, err = f.text()
	case "trigger":
		e.Trigger, err = f.text()
	case "sourcetype":
		e.SourceType, err = f.keyword()
	case "evidencekind":
		e.EvidenceKind, err = f.keyword()
	case "durability":
		e.Durability, err = f.keyword()
	case "actionability":
		e.Actionability, err = f.keyword()
	case "timestamp":
		if e.ValidFrom.IsZero() {
			e.ValidFrom, err = f.time()
		}
	case "validfrom":
		e.ValidFrom, err = f.time()
	case "validto":
		e.ValidTo, err = f.time()
	case "trusttier":
		e.Trust, err = f.trust()
	case "memorytype":
		var unknown error
		if e.MemoryType, unknown = event.ParseMemoryType(f.word()); unknown != nil {
			err = f.notOneOf("semantic, episodic, procedural or prospective")
		}
	case "pin":
		e.Pin, err = f.boolean()
	case "supersedes":
		e.Supersedes, err = f.identifiers()
	default: // other tools use these keys with values of their own
		switch word := f.word(); {
		case f.key == "kind" && (word == string(event.Note) || word == string(event.Fact)):
		case f.key == "confidence" && slices.Contains([]event.Confidence{event.High, event.Medium, event.Low}, event.Confidence(word)):
			e.Confidence = event.Confidence(word)
		default:
			err = keepExtra(e, "input_"+f.name, f.value)
		}
	}
	return err
}

func (f field) text() (string, *fault.Error) {
	s, ok := f.value.text()
	if !ok {
		return "", f.wrongType("a string")
	}
	return strings.TrimSpace(s), nil
}

func (f field) keyword() (string, *fault.Error) {
	s, err := f.text()
	return strings.ToLower(s), err
}

// word returns the value as a keyword, or "" if it is no string.
func (f field) word() string {
	s, _ := f.value.text()
	return strings.ToLower(strings.TrimSpace(s))
}

func (f field) identifier() (string, *fault.Error) {
	s, ok := f.value.scalar()
	if !ok {
		return "", f.wrongType("a string")
	}
	return s, nil
}

func (f field) identifiers() (ids []string, _ *fault.Error) {
	var items []json.RawMessage
	if json.Unmarshal([]byte(f.value), &items) != nil {
		items = []json.RawMessage{[]byte(f.value)}
	}
	for _, item := range items {
		if value := jsonValue(item); !value.isAbsent() {
			id, ok := value.scalar()
			if !ok {
				return nil, fault.New("%q holds %s", f.name, value.kind()).Next("make it an id or a list of ids")
			}
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// decimal returns a string's contents, or a number without the exponent or
// ".0" that tools add when they hold every number as a float.
func (f field) decimal() (string, bool) {
	if f.value.isNumber() && strings.ContainsAny(string(f.value), ".eE") {
		if n, err := strconv.ParseFloat(string(f.value), 64); err == nil {
			return strconv.FormatFloat(n, 'f', -1, 64), true
		}
	}
	return f.value.scalar()
}

func (f field) time() (time.Time, *fault.Error) {
	s, ok := f.decimal()
	if !ok {
		return time.Time{}, f.wrongType(`a time, such as "2026-03-04T15:30:00Z"`)
	}
	t, err := when.Parse(s)
	if err != nil {
		return t, fault.New("%q: %w", f.name, err).Next("correct the time, or leave the field out")
	}
	return t, nil
}

func (f field) trust() (event.Trust, *fault.Error) {
	s, _ := f.decimal()
	tier, err := event.ParseTrust(s)
	if err != nil && s != "0" { // older logs write 0 for none
		return 0, f.notOneOf("1, 2 or 3")
	}
	return tier, nil
}

func (f field) boolean() (bool, *fault.Error) {
	switch strings.ToLower(strings.Trim(string(f.value), `" `)) {
	case "true", "yes", "1":
		return true, nil
	case "false", "no", "0":
		return false, nil
	}
	return false, f.notOneOf("true or false")
}

func (f field) wrongType(want string) *fault.Error {
	return fault.New("%q is %s", f.name, f.value.kind()).Next("make it %s", want)
}

func (f field) notOneOf(choices string) *fault.Error {
	s, ok := f.value.scalar()
	if !ok {
		return f.wrongType(choices)
	}
	return fault.New("%q cannot be %s", f.name, excerpt(s)).Next("make it %s", choices)
}
