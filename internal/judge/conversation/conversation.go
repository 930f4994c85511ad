// Package conversation plans the facts that rules, or a model, have drawn from conversations.
package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Talk is what a [distill.Distiller] found in one or more conversations.
type Talk struct {
	Findings []distill.Finding
	ID       string      // of the conversation, for findings that name none
	Ended    bool        // lessons may be drawn
	Trust    event.Trust // the most that any finding gets; no cap if zero
	Actor    string      // who the user is

	corrects []string // the facts that its findings were said against
}

// A Kept is what became of a finding.
type Kept struct {
	plan.Outcome
	Kind distill.Kind
}

// maxLessons is how many lessons one conversation may ever leave.
const maxLessons = 3

// A distillation is the planning of one talk.
type distillation struct {
	Talk
	p       *plan.Planner
	log     *cache.Log
	matches *cache.Matches // current or not

	repeats plan.Repeats
	lessons map[string]int  // how many each conversation has left
	passed  map[string]bool // the ids of the facts that the talk has stated so far, now or before
}

func newDistillation(p *plan.Planner, t Talk) *distillation {
	return &distillation{
		Talk: t, p: p, log: p.Cache.Log, matches: p.Cache.KnownAt(p.Now).Matches,
		repeats: plan.Repeats{}, lessons: map[string]int{}, passed: map[string]bool{},
	}
}

// Distill plans the facts of a talk. A finding that the log has had, from this
// conversation or from anywhere, writes nothing and is returned as a duplicate.
func Distill(p *plan.Planner, t Talk) []Kept {
	d := newDistillation(p, t)
	var kept []Kept
	for _, f := range t.Findings {
		e := d.event(f)
		if f.Kind == distill.Lesson && !t.Ended || plan.Fits(e) != nil || p.Beliefs.WasPurged(*e, e.Source) {
			continue
		}
		if known := d.known(e, f); known != nil {
			kept = append(kept, Kept{plan.Outcome{Belief: known, Duplicate: true}, f.Kind})
		} else if f.Kind != distill.Lesson || d.admitLesson(e) {
			kept = append(kept, Kept{p.Facts.State(e, nil), f.Kind})
			d.passed[e.ID] = true
		}
	}
	return kept
}

// Correct plans what the user said against a fact as its probable replacement, unless
// that is tentative or the talk has left those words already.
func Correct(p *plan.Planner, t Talk, old *compiler.Belief, remark string) {
	drawn, err := p.Cache.Log.From(naming.Compaction + ":" + t.ID + "#")
	said := strings.ToLower(naming.Gist(remark))
	if p.Check(err); !distill.Tentative(remark) && !slices.ContainsFunc(drawn, func(e *event.Event) bool {
		return e.Is(event.ShapeStatement) && strings.Contains(said, strings.ToLower(naming.Gist(e.Content)))
	}) {
		t.Findings = []distill.Finding{{Kind: distill.Correction, Text: remark, Role: transcript.User, Time: p.Now}}
		t.corrects = []string{old.Name}
		Distill(p, t)
	}
}

func (d *distillation) event(f distill.Finding) *event.Event {
	e := &event.Event{
		Content: f.Text, Subject: f.Subject(), Actor: d.Actor, SessionID: cmp.Or(f.Conversation, d.ID),
		SourceType: naming.Compaction, Trust: max(d.Trust, event.T1), MayReplace: d.corrects,
	}
	if f.Time.Before(d.p.Now) {
		e.ValidFrom = f.Time.UTC().Truncate(time.Second)
	}
	if f.Role != transcript.User {
		e.Actor, e.Trust = string(transcript.Assistant), max(d.Trust, event.T2)
	}
	switch f.Kind {
	case distill.Procedure:
		e.MemoryType = event.Procedural
	case distill.Lesson:
		e.MemoryType = event.Semantic
	}
	d.p.Redact(e)
	digest := naming.Hash(naming.Gist(e.Content), plan.DigestDigits)
	if e.SessionID == "" {
		// A conversation's first finding stays the same as it grows.
		d.ID, e.SessionID = digest, digest
	}
	e.Source = naming.Compaction + ":" + e.SessionID
	e.Origin = &event.Origin{Place: d.repeats.Unique(e.Source + "#" + string(f.Kind) + "-" + digest), Digest: digest}
	return e
}

// admitLesson counts e among its conversation's lessons, if there is room.
func (d *distillation) admitLesson(e *event.Event) bool {
	if _, counted := d.lessons[e.Source]; !counted {
		places, err := d.log.Places(e.Source + "#" + string(distill.Lesson))
		d.p.Check(err)
		d.lessons[e.Source] = len(places)
	}
	d.lessons[e.Source]++
	return d.lessons[e.Source] <= maxLessons
}

// known returns the belief that e only repeats, or nil. Unlike remember, it does
// not let a repeat add trust: the words may be our own, come back.
func (d *distillation) known(e *event.Event, f distill.Finding) *compiler.Belief {
	earlier, err := d.log.At(e.Origin.Place)
	if d.p.Check(err); len(earlier) > 0 {
		d.passed[earlier[0].ID] = true
		if b := d.p.Beliefs.Holding(earlier[0]); b != nil {
			return b
		}
	}
	var same []*compiler.Belief
	f.Text = e.Content // as redacted
	for _, other := range d.resembling(f.Text) {
		if other.OnPage() && !other.Is(event.ShapeTurn) && (f.Repeats(other.Content) || f.Kind != distill.Procedure && alike.Duplicate(f.Text, other.Content)) {
			if b := d.p.Beliefs.Holding(other); b != nil {
				same = append(same, b)
			}
		}
	}
	if b := plan.LastCurrent(same); b != nil {
		return b
	}
	// A user may go back to an old choice, but only a later date, or its place after
	// the fact that took over, tells that from an old message read again.
	return plan.Last(same, func(b *compiler.Belief) bool {
		anew := !b.To.IsZero() && e.ValidFrom.After(b.To) || b.Successor != nil && d.passed[b.Successor.ID]
		return f.Role != transcript.User || b.Status == compiler.Retracted || !anew
	})
}

// resembling returns the statements, current or not, that text could be a repeat of.
func (d *distillation) resembling(text string) []*event.Event {
	events, err := d.log.Stating(text)
	d.p.Check(err)
	matches, err := d.matches.Search(search.Terms(text), cache.Scope{Now: d.p.Now}, plan.MaxMatches)
	d.p.Check(err)
	for _, m := range matches {
		events = append(events, m.Event)
	}
	return slices.Concat(events, d.p.Events[max(0, len(d.p.Events)-plan.MaxMatches):])
}
