package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/naming"
)

// unique numbers the repeats of a place within one input.
func (in *ingestion) unique(place string) string {
	if in.repeats[place]++; in.repeats[place] > 1 {
		return place + "~" + strconv.Itoa(in.repeats[place])
	}
	return place
}

const digestDigits = 16

func (in *ingestion) records(s Source) {
	events := make([]*event.Event, 0, len(s.Records))
	seen := make(map[*event.Event]*event.Event) // the latest event from each record's place
	for _, r := range s.Records {
		e := &r.Event
		in.scrub(e)
		if err := fits(e); err != nil {
			in.Bad = append(in.Bad, err.At(cmp.Or(s.Name, "stdin"), r.Line))
			continue
		}
		line, err := e.Marshal()
		in.check(err)
		e.Turn = e.SessionID != "" && e.Subject == "" && e.Key == "" && !e.Ephemeral()
		// A record is known by its id within its file, and otherwise by what it says.
		digest := naming.Hash(string(line), digestDigits)
		file, part := s.Name+"#", digest
		if e.ID != "" && s.Name != "" {
			part = e.ID
		} else if e.Turn {
			file = "session:" + e.SessionID + "#"
		}
		e.Origin = &event.Origin{Place: in.unique(file + part), Digest: digest}
		if prior := in.traceAt(e.Origin.Place).latest(e.Origin.Place); prior != nil {
			seen[e] = prior
		}
		e.Actor = cmp.Or(e.Actor, in.Writer.Actor)
		e.Trust = cmp.Or(e.Trust, in.Writer.Trust, defaultTrust(e.SourceType))
		if e.Source == "" && s.Name != "" {
			e.Source = fmt.Sprintf("%s:%d", s.Name, r.Line)
		}
		events = append(events, e)
	}
	r := &reading{again: len(seen) > 0, passed: make(map[string]bool)}
	for _, e := range events {
		in.progress()
		in.record(e, seen[e], r)
	}
}

// A reading follows one input through, in case the log has had it before.
type reading struct {
	again  bool            // some of it is in the log
	passed map[string]bool // the ids of its records so far
}

// record plans one record, given the latest event from its place.
func (in *ingestion) record(e, prior *event.Event, r *reading) {
	var explicit []*compiler.Belief
	switch {
	case prior != nil && prior.Origin.Digest == e.Origin.Digest:
		r.passed[prior.ID] = true
		in.Duplicates++
		return
	case prior != nil:
		e.ID = "" // the id stays with the text that it was first given to
		if b := in.beliefOf(prior); b != nil {
			explicit = append(explicit, b)
		}
	case e.ID != "" && !in.claim(e):
		r.passed[e.ID] = true
		in.Duplicates++
		return
	}
	for _, name := range e.Supersedes {
		if b := in.belief(name); b != nil {
			explicit = append(explicit, b)
		}
	}
	switch {
	case e.Ephemeral():
		in.prepare(e, event.Note)
		in.emit(e)
		in.Added++
	case e.Turn:
		in.turn(e, explicit)
	default:
		in.count(in.restate(in.draft(e, explicit), r))
	}
	r.passed[e.ID] = true
}

// claim notes that e's text goes by its id, and reports whether that is news.
func (in *ingestion) claim(e *event.Event) bool {
	texts, known := in.given[e.ID]
	if !known {
		logged, err := in.tx.WithID(e.ID)
		in.check(err)
		for _, l := range logged {
			texts = append(texts, l.Content)
		}
	}
	if slices.Contains(texts, e.Content) {
		return false
	}
	if len(texts) == 1 {
		in.Clashes = append(in.Clashes, e.ID)
	}
	in.given[e.ID] = append(texts, e.Content)
	return true
}

// restate is state for what comes from a file. A record that repeated a current
// fact left no trace, so on a second reading it must not bring that fact back
// from the past: only a later date, or its place after the fact that took over,
// shows that it is meant anew.
func (in *ingestion) restate(d draft, r *reading) Outcome {
	if len(d.equal) > 0 && len(d.explicit) == 0 && last(d.equal, isCurrent) == nil {
		past := d.equal[len(d.equal)-1]
		stale := r.again && (past.Successor == nil || !r.passed[past.Successor.ID])
		if !d.ValidFrom.IsZero() {
			stale = d.ValidFrom.Before(past.To) && !d.ValidFrom.Before(past.From)
		}
		if stale {
			return Outcome{Belief: past, Duplicate: true}
		}
	}
	return in.state(d)
}

// turn plans a turn of a conversation. All of one conversation share a page,
// dated by its first turn.
func (in *ingestion) turn(e *event.Event, explicit []*compiler.Belief) {
	in.prepare(e, event.Fact)
	e.Subject, e.MemoryType = e.SessionID, event.Episodic
	if lower := strings.ToLower(e.SessionID); !strings.HasPrefix(lower, "session") && !strings.HasPrefix(lower, "conversation") {
		e.Subject = "Conversation " + e.SessionID
	}
	if in.sessions[e.Subject] == "" {
		in.sessions[e.Subject] = naming.Page(event.Episodic, e.Subject, e.Since())
		if b := last(in.subject(naming.Slug(e.Subject)).beliefs, func(b *compiler.Belief) bool { return b.Turn }); b != nil {
			in.sessions[e.Subject] = b.Path
		}
	}
	e.Page = in.sessions[e.Subject]
	replaced := filter(explicit, isCurrent)
	in.count(Outcome{Belief: in.assert(e, explicit), Replaced: replaced})
}
