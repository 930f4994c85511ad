package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/trail"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// maxTrailers bounds each kind of trailer. The log file lists all the events.
const maxTrailers = 20

// message returns a commit's message. It holds no text of any fact, which might
// one day have to be purged.
func (c *contents) message() string {
	events := c.events
	if len(events) == 0 && !c.compile {
		events = c.pendingEvents()
	}
	var subjects []string
	for _, e := range events {
		if s := naming.Inert(e.Subject); e.Subject != "" && len(subjects) < maxTrailers && !slices.Contains(subjects, s) {
			subjects = append(subjects, s)
		}
	}
	var b strings.Builder
	b.WriteString(c.headline(events, subjects) + "\n")
	if len(c.ids) > 0 {
		b.WriteByte('\n')
	}
	for _, id := range c.ids[:min(len(c.ids), maxTrailers)] {
		b.WriteString("Engram9-Event: " + naming.Inert(id) + "\n")
	}
	for _, subject := range subjects {
		b.WriteString("Engram9-Subject: " + subject + "\n")
	}
	return b.String()
}

func (c *contents) headline(all []*event.Event, subjects []string) string {
	events := slices.DeleteFunc(slices.Clone(all), func(e *event.Event) bool {
		return e.IsNote() || e.Is(event.ShapeProse) || e.Kind == event.Verdict || e.Kind == event.Pairing || e.Kind == event.Objection && len(all) > 1
	})
	scope := ""
	if len(subjects) == 1 {
		scope = "(" + subjects[0] + ")"
	}
	switch records := governed(all); {
	case c.given != "":
		return c.given
	case c.purging:
		return "purge: take a text out of the store"
	case len(c.imported) > 0:
		return "import: " + wording.Count(len(c.imported), "file")
	case c.first && len(all) == 0:
		return "init: set up the knowledge store"
	case c.upgrading:
		return "upgrade: bring the store up to this release"
	case c.compile:
		return compiled(c.Written, all)
	case len(all) == 0:
		return "remember: earlier writes"
	case records != "":
		return records
	case all[len(all)-1].Kind == event.Verdict:
		return "notes: " + wording.Count(len(all)-len(events), "verdict") + ", " + wording.Count(len(events), "fact")
	case len(events) > 0 && !slices.ContainsFunc(events, func(e *event.Event) bool { return e.SourceType != naming.Compaction }):
		return "distill" + scope + ": " + wording.Count(len(events), "fact")
	case slices.ContainsFunc(events, func(e *event.Event) bool { return e.Origin != nil }):
		return "ingest" + scope + ": " + wording.Count(len(all), "event")
	case len(events) > 1 && events[len(events)-1].Kind == event.Confirm:
		return "confirm" + scope + ": " + wording.Count(len(events), "event")
	case len(events) == 0 && all[0].Kind == event.Pairing:
		return "pair: " + wording.Count(len(all), "pair")
	case len(events) == 0 && all[0].IsNote():
		return "remember: " + wording.Count(len(all), "note")
	case len(events) != 1:
		return "remember" + scope + ": " + wording.Count(len(events), "fact")
	}
	e, verb, object := events[0], "remember", naming.Inert(events[0].ID)
	if len(e.Targets) > 0 {
		object = naming.Inert(e.Targets[0])
	}
	if e.Key != "" {
		object = naming.Inert(e.Key)
	}
	if e.Kind == event.Archive || e.Kind == event.Restore {
		verb, object = string(e.Kind), "1 page"
	} else if e.Kind == event.Outcome {
		verb, object = "credit", string(e.Result)
	} else if e.Kind != event.Fact {
		verb = string(e.Kind)
	} else if len(e.Supersedes) > 0 {
		verb = "supersede"
	}
	return verb + scope + ": " + object
}

// pendingEvents returns the events of the pending files, to describe a commit that
// adds none of its own.
func (c *contents) pendingEvents() (events []*event.Event) {
	for _, f := range c.Files {
		if !slices.Contains(c.logs, f.Path) {
			continue
		}
		for _, line := range logfile.Lines(f.Data) {
			if e, err := event.Parse(line.Text); err == nil {
				events = append(events, e)
			}
		}
	}
	return events
}

var recordNames = map[event.Kind]string{
	event.Trail: "trail: entry", event.Execution: "execution: record", event.Grant: "execution: grant",
	event.Influence: "execution: influence", event.Evaluation: "execution: evaluation",
}

// governed describes a write by its records of governance, which say more than the
// facts that come with them. It returns "" if there are none.
func governed(events []*event.Event) string {
	var lines []string
	for _, e := range events {
		what := recordNames[e.Kind]
		if entry, ok := acm.EntryOf(e); ok {
			what = "trail: " + naming.Inert(string(entry.Step))
		}
		if what != "" {
			lines = append(lines, what+" "+naming.Inert(naming.Brief(e.ID)))
		}
	}
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return lines[0]
	}
	return lines[0] + ", and " + wording.Count(len(lines)-1, "more record")
}

// compiled sums up a compile: by the decisions of its consolidation, if there are any.
func compiled(written []string, events []*event.Event) string {
	var edits, facts, gathered, pairs int
	decided := make(map[event.Kind]int)
	for _, e := range events {
		if e.MovedBy != "" {
			gathered++
		} else if e.SourceType == event.Consolidation {
			decided[e.Kind]++
		} else if e.SourceType == naming.HandEdit {
			edits++
		} else if e.Kind == event.Fact {
			facts++
		} else if e.Kind == event.Pairing {
			pairs++
		}
	}
	var parts []string
	add := func(n int, part string) {
		if n > 0 {
			parts = append(parts, part)
		}
	}
	for i, kind := range []event.Kind{event.Fact, event.Merge, event.Dispute, event.Archive, event.Restore} {
		add(decided[kind], strconv.Itoa(decided[kind])+[]string{" promoted", " merged", " flagged", " archived", " restored"}[i])
	}
	if add(gathered, strconv.Itoa(gathered)+" gathered"); len(parts) > 0 {
		return "consolidate: " + strings.Join(parts, ", ")
	}
	add(edits, wording.Count(edits, "hand edit"))
	add(pairs, wording.Count(pairs, "pair"))
	add(facts, wording.Count(facts, "fact")+" from notes")
	add(CountPages(written), wording.Count(CountPages(written), "page"))
	if slices.ContainsFunc(written, trail.Is) {
		parts = append(parts, "the audit trail")
	}
	return "compile: " + cmp.Or(strings.Join(parts, ", "), "bring the store up to date")
}

// CountPages counts the paths that are not indexes.
func CountPages(paths []string) int {
	n := 0
	for _, p := range paths {
		if naming.IsPage(p) {
			n++
		}
	}
	return n
}
