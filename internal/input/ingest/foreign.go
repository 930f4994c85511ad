package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Foreign is what is known of a record of another tool, beyond its event.
type Foreign struct {
	Tool    string // "" for an event record
	Name    string // identifies it among the tool's records, in whichever file
	Listed  bool   // the tool's file lists all that holds, so what goes from it is over
	Closed  bool   // it is over, even if it does not say since when
	Deleted bool
}

// A translator returns the records that an object of another tool stands for.
type translator func(fields []field) ([]Record, *fault.Error)

// foreignLists are the keys under which other tools wrap their records in one object.
var foreignLists = []string{"results", "memories", "entities", "relations", "issues"}

// A setting such as "memory": "512 MiB" is no memory.
var byteSize = lazy.Regexp(`^[\d.]+ ?[a-z]{0,3}$`)

// translatorFor returns nil unless fields are a record of another tool.
func translatorFor(fields []field) translator {
	has := func(keys ...string) bool { return !find(fields, keys...).value.isAbsent() }
	if has("content", "text") {
		return nil
	}
	kind, memory := find(fields, "type", "_type").word(), find(fields, "memory").word()
	switch {
	case memory != "" && !byteSize().MatchString(memory) && (has("id", "userid", "agentid", "hash", "createdat") || len(fields) == 1 && strings.Contains(memory, " ")):
		return mem0Memory
	case has("name") && (has("observations") && (kind == "entity" || has("entitytype") || len(fields) == 2) || kind == "entity" && has("entitytype")):
		return graphEntity
	case has("from", "source") && has("to", "target", "destination") && has("relationtype", "relationship"):
		return graphRelation
	case has("id") && has("title") && (has("issuetype") || kind == "issue" || has("status") && has("priority") && has("createdat")):
		return beadsIssue
	case find(fields, "_type").word() == "memory" && has("key"):
		return beadsMemory
	case len(fields) == 1 && strings.HasPrefix(find(fields, "_schema").word(), "beads"):
		return func([]field) ([]Record, *fault.Error) { return nil, nil }
	}
	return nil
}

// wrappedLists returns the lists in an object that wraps the records of another tool.
func wrappedLists(fields []field) (lists []jsonValue) {
	if !find(fields, "content", "text").value.isAbsent() {
		return nil
	}
	empty, foreign := true, false
	for _, f := range fields {
		if f.value[0] == '[' && slices.Contains(foreignLists, f.key) {
			lists = append(lists, f.value)
			for _, item := range f.value.items() {
				empty, foreign = false, foreign || translatorFor(item.fields()) != nil
			}
		}
	}
	if !foreign && !empty {
		return nil
	}
	return lists
}

// translate turns an object of another tool into records, and adds what all tools have in common.
func translate(fields []field, t translator) ([]Record, *fault.Error) {
	records, err := t(fields)
	dates, dateErr := datesOf(fields)
	for i := range records {
		r := &records[i]
		r.Dates = dates
		r.Event.SourceType = "import" // an agent wrote most of it, so it must not pass for a user's own words
		r.Name = cmp.Or(r.Name, naming.Hash(r.Event.Subject+"\n"+r.Event.Content, 16))
	}
	return records, cmp.Or(err, dateErr)
}

// foreignRecord makes a record of a text, and keeps all fields but those that the text came from.
func foreignRecord(tool string, text field, fields []field, used ...string) (Record, *fault.Error) {
	r := Record{Foreign: Foreign{Tool: tool}}
	rest := slices.DeleteFunc(setAside(fields), func(f field) bool { return f.key == text.key || slices.Contains(used, f.key) })
	err := cmp.Or(setContent(&r.Event, text), setFields(&r.Event, rest, "content"))
	r.Name = r.Event.ID
	return r, err
}

// scalarOf returns the text or number under the first of keys that has one, on one line.
func scalarOf(fields []field, keys ...string) string {
	s, _ := find(fields, keys...).value.scalar()
	return oneLine(s)
}

// mem0Memory puts a memory under its user, of whom it speaks without naming them.
func mem0Memory(fields []field) ([]Record, *fault.Error) {
	r, err := foreignRecord("mem0", find(fields, "memory"), fields, "score", "structuredattributes")
	if err != nil {
		return nil, err
	}
	r.Event.Subject = segment(scalarOf(fields, "userid"))
	if r.Name != "" && r.Event.Subject != "" {
		r.Name = naming.Hash(r.Event.Subject, 8) + "/" + r.Name
	}
	r.Deleted = find(fields, "event").word() == "delete"
	r.Event.ValidTo, err = date(fields, "validto", "expirationdate")
	return []Record{r}, err
}

// graphEntity reads an entity of the MCP memory server: each observation is a record.
func graphEntity(fields []field) (records []Record, _ *fault.Error) {
	observations := find(fields, "observations")
	if observations.value.isAbsent() {
		return nil, nil
	} else if observations.value[0] != '[' {
		return nil, observations.wrongType("a list of strings")
	}
	rest := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.key == "id" || f.key == "type" || f.key == "name" })
	for _, observations.value = range observations.value.items() {
		if observations.value.isAbsent() {
			continue
		}
		r, err := foreignRecord("graph", observations, rest)
		if err != nil {
			return nil, err
		}
		r.Event.Subject, r.Listed = segment(scalarOf(fields, "name")), true
		records = append(records, r)
	}
	return records, nil
}

var camelHump = lazy.Regexp(`(\p{Ll})(\p{Lu})`)

// graphRelation words a relation of the MCP memory server, or of mem0's graph, as a sentence.
func graphRelation(fields []field) ([]Record, *fault.Error) {
	from, to := scalarOf(fields, "from", "source"), scalarOf(fields, "to", "target", "destination")
	verb := camelHump().ReplaceAllString(scalarOf(fields, "relationtype", "relationship"), "$1 $2")
	if from == "" || to == "" || verb == "" {
		return nil, fault.New("the relation's ends and type are not all names").Next("make each of the three a string")
	}
	text := from + " " + strings.ToLower(strings.ReplaceAll(verb, "_", " ")) + " " + to
	e := event.Event{Content: text, Subject: segment(from), MemoryType: event.Semantic}
	return []Record{{Event: e, Foreign: Foreign{Tool: "graph", Listed: true}}}, nil
}

// beadsIssue reads an issue as an intention, which is over once the issue is closed.
func beadsIssue(fields []field) ([]Record, *fault.Error) {
	r, err := foreignRecord("beads", find(fields, "title"), fields, "description")
	if err != nil {
		return nil, err
	}
	status := cmp.Or(strings.ReplaceAll(find(fields, "status").word(), "_", " "), "open")
	r.Listed = true
	r.Deleted = status == "tombstone" || status == "deleted" || !find(fields, "deletedat").value.isAbsent()
	r.Closed = status == "closed" || status == "done"
	e := &r.Event
	e.Subject, e.MemoryType, e.Actor = "issues", event.Prospective, scalarOf(fields, "createdby")
	e.Content = fmt.Sprintf("%s (%s %s, %s)", oneLine(e.Content), cmp.Or(scalarOf(fields, "issuetype"), "issue"), e.ID, status)
	if description, _ := find(fields, "description").text(); description != "" {
		e.Content += "\n\n" + strings.ReplaceAll(description, "\r\n", "\n")
	}
	if r.Closed {
		if reason := scalarOf(fields, "closereason"); reason != "" && !strings.EqualFold(reason, status) {
			e.Content += "\n\nClosed: " + reason
		}
		e.ValidTo, err = date(fields, "closedat", "updatedat")
	}
	return []Record{r}, err
}

// beadsMemory reads what "bd remember" stored, which an export lists among the issues.
func beadsMemory(fields []field) ([]Record, *fault.Error) {
	r, err := foreignRecord("beads", find(fields, "value"), fields)
	r.Name = "memory/" + scalarOf(fields, "key")
	return []Record{r}, err
}

// setAside renames the fields that mean something in the log, but not the same to another tool.
func setAside(fields []field) []field {
	renamed := make([]field, len(fields))
	for i, f := range fields {
		shared := f.key == "id" || f.key == "content" || f.key == "validfrom" || f.key == "validto"
		if !shared && (eventKeys()[f.key] || f.name == edgesField) {
			f.name, f.key = "input_"+f.name, "input"+f.key
		}
		renamed[i] = f
	}
	return renamed
}
