package sources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/wiki/naming"
)

func (in *ingestion) records(s input.Source) {
	events := make([]*event.Event, 0, len(s.Records))
	seen := make(map[*event.Event]*event.Event) // the latest event from each record's place
	for _, r := range s.Records {
		if r.Tool != "" {
			continue // see foreignRecords
		}
		e := &r.Event
		if err := in.p.Clean(e); err != nil {
			in.Bad = append(in.Bad, err.At(cmp.Or(s.Name, "stdin"), r.Line))
			continue
		}
		line, err := e.Marshal()
		in.p.Check(err)
		e.Turn = e.SessionID != "" && e.Subject == "" && e.Key == "" && !e.Ephemeral()
		// A record is known by its id within its file, and otherwise by what it says.
		digest := naming.Hash(string(line), plan.DigestDigits)
		file, part := s.Name+"#", digest
		if e.ID != "" && s.Name != "" {
			part = e.ID
		} else if e.Turn {
			file = "session:" + e.SessionID + "#"
		}
		e.Origin = &event.Origin{Place: in.repeats.Unique(file + part), Digest: digest}
		if prior := in.traceAt(e.Origin.Place).latest(e.Origin.Place); prior != nil {
			seen[e] = prior
		}
		e.ValidFrom = r.Since(seen[e] != nil) // after the digest, which has the date as it was written
		e.Actor = cmp.Or(e.Actor, in.Writer.Actor)
		e.Trust = cmp.Or(e.Trust, in.Writer.Trust, defaultTrust(e.SourceType))
		if e.Source == "" && s.Name != "" {
			e.Source = fmt.Sprintf("%s:%d", s.Name, r.Line)
		}
		events = append(events, e)
	}
	chronologically(events)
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
	case isUnchanged(e, prior):
		r.passed[prior.ID] = true
		in.Duplicates++
		return
	case prior != nil:
		e.ID = "" // the id stays with the text that it was first given to
		if b := in.beliefs.Holding(prior); b != nil {
			explicit = append(explicit, b)
		}
	case e.Turn && in.usedByOtherSession(e):
		e.ID = "" // one id and text would be one event, and these are two
	case e.ID != "" && !in.claim(e):
		r.passed[e.ID] = true
		in.Duplicates++
		return
	}
	for _, name := range e.Supersedes {
		b := in.beliefs.Named(name)
		for b != nil && b.Successor != nil && samePlace(b, b.Successor) {
			b = b.Successor // an edited record has a new id, but its file still calls it by the old
		}
		if b != nil {
			explicit = append(explicit, b)
		}
	}
	switch {
	case e.Ephemeral():
		in.p.Add(e, event.Note)
		in.Added++
	case e.Turn:
		in.turn(e, explicit)
	default:
		in.Count(in.restate(in.facts.Draft(e, explicit), r))
	}
	r.passed[e.ID] = true
}

func samePlace(a, b *compiler.Belief) bool {
	return a.Origin != nil && b.Origin != nil && a.Origin.Place == b.Origin.Place
}

// claim notes that e's text goes by its id, and reports whether that is news.
func (in *ingestion) claim(e *event.Event) bool {
	holders := in.beliefs.WithID(e.ID)
	if slices.ContainsFunc(holders, func(h *event.Event) bool { return h.Content == e.Content }) {
		return false
	}
	if len(holders) == 1 {
		in.Clashes = append(in.Clashes, e.ID)
	}
	in.beliefs.GiveID(e)
	return true
}

func (in *ingestion) usedByOtherSession(e *event.Event) bool {
	var sessions []string
	for _, h := range in.beliefs.WithID(e.ID) {
		if h.Content == e.Content {
			sessions = append(sessions, h.SessionID)
		}
	}
	return len(sessions) > 0 && !slices.Contains(sessions, e.SessionID)
}

// restate is [plan.Facts.Judge] for what comes from a file. A record that repeated a current
// fact left no trace, so on a second reading it must not bring that fact back
// from the past: only a later date, or its place after the fact that took over,
// shows that it is meant anew.
func (in *ingestion) restate(d plan.Draft, r *reading) plan.Outcome {
	if len(d.Equal) > 0 && len(d.Explicit) == 0 && plan.LastCurrent(d.Equal) == nil {
		past := d.Equal[len(d.Equal)-1]
		stale := !wasRemoved(past) && (past.Status == compiler.Retracted || r.again && (past.Successor == nil || !r.passed[past.Successor.ID]))
		if !d.ValidFrom.IsZero() {
			stale = d.ValidFrom.Before(past.To) && !d.ValidFrom.Before(past.From)
		}
		if stale {
			return plan.Outcome{Belief: past, Duplicate: true}
		}
	}
	// A record that arrives already over does not displace one that still holds.
	holder := plan.Last(d.Holders(), func(b *compiler.Belief) bool { return b.IsCurrent() && b.To.IsZero() })
	if holder != nil && len(d.Explicit) == 0 && !d.ValidTo.IsZero() && d.ValidTo.Before(in.p.Now) && d.Later() == nil {
		return in.facts.Backdate(d, holder)
	}
	return in.facts.Judge(d)
}

// defaultTrust returns the tier of a record that gives none.
func defaultTrust(sourceType string) event.Trust {
	if sourceType == "" || sourceType == "user" {
		return event.T1
	}
	return event.T2
}

// chronologically puts dated statements in order among themselves. A repeat of
// the current value writes nothing, which is right only if nothing comes between.
func chronologically(events []*event.Event) {
	var slots []int
	var dated []*event.Event
	for i, e := range events {
		if !e.ValidFrom.IsZero() && !e.Turn && len(e.Supersedes) == 0 {
			slots, dated = append(slots, i), append(dated, e)
		}
	}
	slices.SortStableFunc(dated, func(a, b *event.Event) int { return a.ValidFrom.Compare(b.ValidFrom) })
	for i, e := range dated {
		events[slots[i]] = e
	}
}

// turn plans a turn of a conversation. All of one conversation share a page,
// dated by its first turn.
func (in *ingestion) turn(e *event.Event, explicit []*compiler.Belief) {
	in.p.Stamp(e, event.Fact)
	e.Subject, e.MemoryType = e.SessionID, event.Episodic
	if lower := strings.ToLower(e.SessionID); !strings.HasPrefix(lower, "session") && !strings.HasPrefix(lower, "conversation") {
		e.Subject = "Conversation " + e.SessionID
	}
	if in.sessions[e.Subject] == "" {
		in.sessions[e.Subject] = naming.Page(event.Episodic, e.Subject, e.Day())
		if b := plan.Last(in.beliefs.Of(naming.Slug(e.Subject)), func(b *compiler.Belief) bool { return b.Is(event.ShapeTurn) }); b != nil {
			in.sessions[e.Subject] = b.Home()
		}
	}
	e.Page = in.sessions[e.Subject]
	replaced := plan.Current(explicit)
	in.Count(plan.Outcome{Belief: in.facts.Assert(e, explicit), Replaced: replaced})
}
