package ingest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/when"
)

var errNoContent = errors.New(`the record has no "content" text`)

// A field is one member of a record.
type field struct {
	name  string // as written
	key   string // folded
	value jsonValue
}

// decodeRecord reads the fields of an event record.
func decodeRecord(fields []field) (r Record, err *fault.Error) {
	e := &r.Event
	// What the record is comes before what may be wrong in its details.
	content := find(fields, "content", "text")
	if err := cmp.Or(checkKind(find(fields, "kind")), setContent(e, content), setFields(e, fields, content.key)); err != nil {
		return r, err
	}
	if !e.ValidTo.IsZero() && e.ValidTo.Before(e.ValidFrom) {
		return r, endsBeforeStart()
	}
	if e.ValidFrom.IsZero() {
		r.Dates, err = datesOf(fields)
	}
	return r, err
}

func endsBeforeStart() *fault.Error {
	return fault.New(`"valid_to" is before the time at which the record became true`).Next("correct one of the two times")
}

// foldKey makes "session_id", "Session ID" and "sessionId" one key.
func foldKey(name string) string {
	if strings.HasPrefix(name, "_") {
		return name // "_id" and "_source" are a database's own
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
}

// find returns the field for the first of keys that has a value, or else for
// the first that is there at all.
func find(fields []field, keys ...string) field {
	found := field{value: "null"}
	for _, key := range keys {
		for _, f := range fields {
			switch {
			case f.key == key && !f.value.isAbsent():
				return f
			case f.key == key && found.name == "":
				found = f
			}
		}
	}
	return found
}

func checkKind(f field) *fault.Error {
	switch kind := f.word(); kind {
	case string(event.Retract), string(event.End), string(event.Confirm), string(event.Verdict), string(event.Objection), "seal":
		return fault.New("%q is %q, which only a store's own log may hold", f.name, kind).
			Next(`remove the record; to withdraw a fact, use "engram9 forget"`)
	}
	return nil
}

func setContent(e *event.Event, f field) *fault.Error {
	text, ok := f.value.text()
	e.Content = strings.TrimSpace(strings.ReplaceAll(strings.TrimRight(text, "\x00"), "\r\n", "\n")) // fixed-width columns pad with NUL
	switch {
	case f.name == "":
		return fault.New("%w", errNoContent).Next(`put its text in a field named "content"`)
	case f.value[0] == '{' || f.value[0] == '[':
		return fault.New("%w: %q is %s", errNoContent, f.name, f.value.kind()).Next("make it one string")
	case !ok && !f.value.isAbsent():
		return f.wrongType("a string")
	case e.Content == "":
		return fault.New("%q is empty", f.name).Next("give the record some text, or remove it")
	case len(e.Content) > event.MaxContent:
		return tooLong(excerpt(f.name), len(e.Content))
	}
	return nil
}

// setFields stores every field but the content, whose key is contentKey.
func setFields(e *event.Event, fields []field, contentKey string) *fault.Error {
	seen := make(map[string]jsonValue, 8)
	for _, f := range fields {
		ours := eventKeys()[f.key] || f.key == contentKey
		if f.value.isAbsent() && (ours || f.key == "text") {
			continue
		}
		if !ours {
			if err := keepExtra(e, f.name, f.value); err != nil {
				return err
			}
			continue
		}
		if earlier, ok := seen[f.key]; ok && earlier != f.value {
			return repeated(f.name)
		}
		if seen[f.key] = f.value; f.key != contentKey {
			if err := f.set(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// eventKeys holds the folded JSON keys of an event. An extra field under one of
// them would be read back from the log as ours.
var eventKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for f := range reflect.TypeFor[event.Event]().Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "-" {
			keys[foldKey(name)] = true
		}
	}
	return keys
})

func keepExtra(e *event.Event, name string, value jsonValue) *fault.Error {
	var oneLine bytes.Buffer
	if err := json.Compact(&oneLine, []byte(value)); err != nil {
		return fault.New("%s: %w", excerpt(name), err).Next(recordHint)
	}
	if earlier, ok := e.Extra[name]; ok && !bytes.Equal(earlier, oneLine.Bytes()) {
		return repeated(name)
	}
	if e.Extra == nil {
		e.Extra = map[string]json.RawMessage{}
	}
	e.Extra[name] = oneLine.Bytes()
	return nil
}

func repeated(name string) *fault.Error {
	return fault.New("%s is given twice, with different values", excerpt(name)).Next("keep one of them")
}

// Dates are the times that a record gives under other names than an event's.
type Dates struct {
	Created, Updated time.Time // zero if unknown
}

// The folded keys under which other tools date a record, the surest first.
var (
	createdKeys = []string{
		"validfrom", "timestamp", "validat", "effectivedate", "occurredat",
		"createdat", "created", "createdon", "createddate", "createdtime", "createtime", "createdutc", "creationdate", "creationtime", "datecreated",
		"date", "datetime", "time", "ts", "@timestamp", "timestampms", "eventtime", "eventdate", "when",
		"recordedat", "insertedat", "addedat", "savedat", "sentat", "postedat", "publishedat", "published",
	}
	updatedKeys = []string{
		"updatedat", "updated", "updatedon", "updatetime", "lastupdated", "modifiedat", "modified", "lastmodified", "datemodified",
	}
)

var calendarDate = lazy.Regexp(`^\s*\d+[-/.]\d+[-/.]\d+`)

// date returns the first time that fields give under any of keys, or zero. Such keys
// hold other things too, as in "time": "12ms", so only a faulty date is an error.
func date(fields []field, keys ...string) (time.Time, *fault.Error) {
	for _, key := range keys {
		f := find(fields, key)
		if f.value[0] == '{' { // as MongoDB and Firestore write a time
			f.value = find(f.value.fields(), "$date", "seconds", "_seconds").value
		}
		if f.value.isAbsent() {
			continue
		}
		t, err := f.time()
		if err != nil && calendarDate().MatchString(f.word()) {
			return t, err
		} else if err != nil || t.IsZero() {
			continue
		}
		if clock := find(fields, "time").word(); key == "date" && clock != "" {
			if exact, err := when.Parse(f.word() + " " + clock); err == nil {
				return exact, nil
			}
		}
		return t, nil
	}
	return time.Time{}, nil
}

// datesOf returns when a record was made and last edited, by its fields or their "metadata".
func datesOf(fields []field) (d Dates, err *fault.Error) {
	d.Created, err = date(fields, createdKeys...)
	if err == nil && d.Created.IsZero() {
		d.Created, err = date(find(fields, "metadata").value.fields(), createdKeys...)
	}
	updated, updatedErr := date(fields, updatedKeys...)
	if d.Updated = updated; err == nil && d.Created.IsZero() {
		d.Created, err = updated, updatedErr
	}
	return d, err
}

// Since returns the time from which r is true, or zero if it gives none. Where it
// replaces an earlier version of itself, that is the time of the edit.
func (r *Record) Since(edited bool) time.Time {
	since := r.Created
	switch {
	case !r.Event.ValidFrom.IsZero():
		return r.Event.ValidFrom
	case edited && r.Updated.After(since):
		since = r.Updated
	}
	if until := r.Event.ValidTo; !until.IsZero() && until.Before(since) {
		return until // it was written down only after it was over
	}
	return since
}

// UpdatedAt returns the Updated of the record that a line of the log came from.
func UpdatedAt(line []byte) time.Time {
	if len(line) == 0 {
		return time.Time{}
	}
	t, _ := date(jsonValue(line).fields(), updatedKeys...)
	return t
}
