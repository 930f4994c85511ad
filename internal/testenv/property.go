package testenv

import (
	"flag"
	"fmt"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/compiler/event"
)

// Property checks a property on a fixed series of cases, so that a failure is
// never luck. Pass -rapid.seed or -rapid.checks to go test for others.
func Property(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "9", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			f.Value.Set(value)
			defer f.Value.Set(f.DefValue)
		}
	}
	rapid.Check(t, property)
}

// Log draws the lines of a log that no careful writer would produce but that
// merges can. Its few ids, texts and times make for twins, clashes, cycles,
// dangling references and ties.
func Log(t *rapid.T) [][]byte {
	id := rapid.Map(rapid.IntRange(0, 11), func(n int) string { return fmt.Sprint("e", n) })
	ids := rapid.SliceOfN(id, 0, 2)
	pick := func(label string, options ...string) string { return rapid.SampledFrom(options).Draw(t, label) }
	day := func(label string) time.Time {
		return time.Date(2026, 1, rapid.IntRange(1, 3).Draw(t, label), 0, 0, 0, 0, time.UTC)
	}
	lines := make([][]byte, rapid.IntRange(1, 16).Draw(t, "events"))
	for i := range lines {
		e := event.Event{
			ID: id.Draw(t, "id"), Timestamp: day("timestamp"), Content: pick("content", "word A", "word B", "word A.", "word\n\n# C"),
			Kind:  event.Kind(pick("kind", "fact", "fact", "fact", "fact", "note", "prose", "retract", "end", "outcome", "confirm", "verdict", "unknown", "grant", "decision", "decision")),
			Actor: pick("actor", "al", "bo"), Trust: event.Trust(rapid.IntRange(0, 3).Draw(t, "trust")),
		}
		switch e.Kind {
		case event.Outcome:
			e.Targets, e.Result = ids.Draw(t, "targets"), event.Result(pick("result", "success", "failure"))
		case event.Verdict:
			e.Targets, e.Result = ids.Draw(t, "targets"), event.Result(pick("verdict", "integrated", "skipped", "failed", "unknown", "pending", "other"))
		case event.Retract, event.End, event.Confirm, event.Grant:
			e.Targets = ids.Draw(t, "targets")
		case "decision":
			// It takes many targets to cover a page.
			e.Kind, e.Targets = event.Kind(pick("decision", "archive", "archive", "restore", "merge", "dispute")), rapid.SliceOfN(id, 2, 12).Draw(t, "targets")
			e.SourceType = pick("by", "", event.Consolidation)
		case event.Prose:
			e.Subject, e.Page, e.Supersedes = "db", "semantic/db.md", ids.Draw(t, "supersedes")
			e.Content, e.Origin = pick("frontmatter", "", "---\nsources: [a]\n---\n", "---\n{a: b\n---\n")+e.Content, &event.Origin{Place: "page"}
		case event.Fact:
			e.Subject, e.Key = pick("subject", "api", "API", "db", "people/al"), pick("key", "", "port", "Port")
			e.MemoryType = event.MemoryType(pick("type", "semantic", "semantic", "episodic"))
			e.Page = pick("page", "", "", "", "semantic/db.md", "archive/semantic/db.md", "../outside.md")
			e.Supersedes = ids.Draw(t, "supersedes")
			switch pick("detail", "", "", "backdated", "cited", "section", "linked", "version") {
			case "version":
				e.ACM = []byte("{}")
			case "linked":
				e.Links = []event.Link{{Page: pick("link", "semantic/db.md", "semantic/api.md", "semantic/people/al.md")}}
			case "backdated":
				e.ValidFrom, e.SupersededBy = day("valid_from"), ids.Draw(t, "superseded_by")
			case "cited":
				e.Sources = ids.Draw(t, "sources")
			case "section":
				e.Section = &event.Section{Title: pick("title", "One", "Two"), Order: 1, Status: pick("status", "", "deprecated")}
				e.Origin = &event.Origin{Place: pick("place", "a.md#x", "a.md#y")}
			}
		}
		var err error
		if lines[i], err = e.Marshal(); err != nil {
			t.Fatal(err)
		}
	}
	return lines
}

// WithMoves adds events that move or undo some of lines, or of each other.
func WithMoves(t *rapid.T, lines [][]byte) [][]byte {
	for i := range rapid.IntRange(0, 4).Draw(t, "moves") {
		old := rapid.SampledFrom(Events(t, lines)).Draw(t, "moved")
		e := event.Event{Kind: event.Undo, Undoes: old.ID, Targets: old.Targets}
		if old.Kind == event.Fact {
			e = *old
			e.Subject, e.Page, e.MovedBy = rapid.SampledFrom([]string{"api", "db", "ops"}).Draw(t, "to"), "", "al"
			e.Supersedes, e.Rewords, e.SupersededBy, e.ValidFrom = []string{old.ID}, []string{old.ID}, nil, old.Since()
		}
		e.ID, e.Timestamp = fmt.Sprint("m", i), old.Timestamp.Add(time.Hour)
		line, err := e.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

// WithPurges adds tombstones for some of lines, each made by standIn. Those lines
// stay, as they do when an old branch is merged.
func WithPurges(t *rapid.T, lines [][]byte, standIn func(*event.Event) *event.Event) [][]byte {
	for i, e := range rapid.SliceOfN(rapid.SampledFrom(Events(t, lines)), 0, 2).Draw(t, "purged") {
		stone := &event.Event{ID: fmt.Sprint("p", i), Kind: event.Purge, Purged: &event.Remains{}}
		if e.OnPage() || e.IsNote() {
			stone = standIn(e)
			stone.Purged.Retracted = rapid.Bool().Draw(t, "retracted")
		}
		if rapid.Bool().Draw(t, "subject") {
			stone.Subject = e.Subject
		}
		stone.Timestamp, stone.Purged.Lines = e.Timestamp.Add(time.Hour), []string{event.Digest(e.Line)}
		line, err := stone.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

// Events parses lines that are known to be good.
func Events(t rapid.TB, lines [][]byte) []*event.Event {
	events := make([]*event.Event, len(lines))
	for i, line := range lines {
		var err error
		if events[i], err = event.Parse(line); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return events
}
