// Package sources plans the events for what is read from files: documents, records,
// commits and code maps. Each event records its place in its file, so that a second
// reading writes only what has changed.
package sources

import (
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/report"
)

// A Batch is the inputs of one ingest.
type Batch struct {
	Sources []input.Source
	Folders []string          // the names of folders that were read whole
	Exists  func(string) bool // whether a file of that name is still there
	Writer  event.Event       // the actor and trust of whatever states none
}

// A Tally counts what became of a batch's records and sections.
type Tally struct {
	report.Ingested
	Clashes    []string // ids that now stand for more than one text
	PassedOver []string // files in its folders that have facts, and were passed over
	Bad        []error
}

// Count adds the outcome of a statement.
func (t *Tally) Count(o plan.Outcome) {
	if o.Duplicate {
		t.Duplicates++
		return
	}
	t.Added++
	t.Superseded += len(o.Replaced)
	t.Conflicts += min(1, len(o.Rivals))
}

// An ingestion is the planning of one batch.
type ingestion struct {
	Batch
	Tally
	p       *plan.Planner
	beliefs *plan.Beliefs
	facts   *plan.Facts
	log     *cache.Log

	progress func()
	echoes   []echo
	formerly map[string]string // the file that each source was moved from
	repeats  plan.Repeats
	sessions map[string]string // the page of each conversation
}

func newIngestion(p *plan.Planner, b Batch) *ingestion {
	return &ingestion{Batch: b, p: p, beliefs: p.Beliefs, facts: p.Facts, log: p.Cache.Log, sessions: make(map[string]string)}
}

// Ingest plans a batch. What the log has already seen adds nothing, what has been
// edited supersedes, and what has gone from a document ends.
func Ingest(p *plan.Planner, b Batch, progress func(done, total int)) Tally {
	defer p.Facts.BeginInput()()
	in, done, total := newIngestion(p, b), 0, 0
	for _, s := range b.Sources {
		in.expect(s)
		total += len(s.Records) + len(s.Sections) + len(s.Commits)
	}
	in.progress = func() {
		done++
		progress(done, total)
	}
	in.formerly = in.findMoves()
	var documents []*document
	for _, s := range b.Sources {
		file := s.Name
		if file == "" && s.Format.HasSections() {
			file = in.unnamedFile(&s)
		}
		s = in.withoutPurged(s, file)
		in.repeats = make(plan.Repeats)
		switch s.Format {
		case ingest.Markdown, ingest.RST, ingest.AsciiDoc:
			documents = append(documents, &document{Source: s, file: file})
		case ingest.Text:
			in.text(s)
		case ingest.GitLog:
			in.commits(s)
		default:
			in.records(s)
		}
	}
	in.foreignRecords()
	in.documents(documents)
	in.endDeleted(documents)
	in.restateEchoes()
	return in.Tally
}

// A trace is what the log holds from one file, by place, oldest first.
type trace map[string][]*event.Event

func (in *ingestion) trace(prefix string) trace {
	events, err := in.log.From(prefix)
	in.p.Check(err)
	t := make(trace)
	for _, e := range events {
		t[e.Origin.Place] = append(t[e.Origin.Place], e)
	}
	return t
}

// traceAt is trace for one place, where the rest of its file does not matter.
func (in *ingestion) traceAt(place string) trace {
	events, err := in.log.At(place)
	if in.p.Check(err); len(events) == 0 {
		return nil
	}
	return trace{place: events}
}

// latest returns the last event from a place, or nil.
func (t trace) latest(place string) *event.Event {
	if events := t[place]; len(events) > 0 {
		return events[len(events)-1]
	}
	return nil
}

// isUnchanged reports whether prior, the log's last word on a place, had the very text that e has.
func isUnchanged(e, prior *event.Event) bool {
	return prior != nil && prior.Origin.Digest == e.Origin.Digest
}

// expect tells the planner of the values of s, before any is judged.
func (in *ingestion) expect(s input.Source) {
	for i := range s.Records {
		in.facts.Expect(&s.Records[i].Event)
	}
	if s.Format == ingest.Text {
		for _, paragraph := range s.Sections {
			in.facts.Expect(&event.Event{Content: paragraph.Text})
		}
	}
}

// withoutPurged returns s without its purged records and sections, which count as duplicates.
// The places of its sections begin with file.
func (in *ingestion) withoutPurged(s input.Source, file string) input.Source {
	if in.beliefs.Tombstones().Empty() {
		return s
	}
	in.Duplicates += len(s.Records) + len(s.Sections)
	s.Records = slices.DeleteFunc(slices.Clone(s.Records), func(r ingest.Record) bool {
		e := r.Event
		e.Content, _ = in.p.Redactor.Field(e.Key, e.Content)
		return r.Tool == "" && in.beliefs.WasPurged(e, s.Name, "session:"+e.SessionID) // foreignRecord checks the rest
	})
	s.Sections = slices.DeleteFunc(slices.Clone(s.Sections), func(section ingest.Section) bool {
		e := event.Event{Content: section.Text}
		return in.beliefs.WasPurged(e, s.Name) || s.Name == "" && in.beliefs.WasPurged(e, file, input.Stdin+naming.Slug(s.Subject))
	})
	in.Duplicates -= len(s.Records) + len(s.Sections)
	return s
}
