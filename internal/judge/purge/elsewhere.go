package purge

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Trace is how the copies of what was purged in one place are known in another.
type Trace struct {
	Originals []*event.Event // whose words go, as far as they are still known

	stones compiler.Tombstones
	ids    map[string]bool // that they stand for
}

// NewTrace returns the trace of some tombstones, and of the events that they were made for.
func NewTrace(stones, originals []*event.Event) *Trace {
	t := &Trace{Originals: originals, ids: make(map[string]bool)}
	for _, e := range stones {
		t.stones.Add(e)
		t.ids[e.ID] = t.ids[e.ID] || e.StandsIn()
	}
	return t
}

// Learn takes in the words of e, if it is a purged statement.
func (t *Trace) Learn(e *event.Event) {
	if isStatement(e) && t.stones.Hiding(e) != nil {
		t.Originals = append(slices.Clip(t.Originals), e)
	}
}

// Hides reports whether e is a purged event, or says what one did.
func (t *Trace) Hides(e *event.Event) bool {
	return t.stones.Hiding(e) != nil || isStatement(e) && slices.ContainsFunc(t.Originals, func(s *event.Event) bool { return twins(s, e) })
}

// Quotes reports whether e has a purged text among other words, or gives a reason about a purged fact.
func (t *Trace) Quotes(e *event.Event) bool {
	gist := naming.Gist(e.Content)
	return e.Kind != event.Purge && gist != "" && (slices.ContainsFunc(e.Targets, func(name string) bool { return t.ids[naming.BareID(name)] }) ||
		slices.ContainsFunc(t.Originals, func(s *event.Event) bool {
			return compiler.Distinctive(s.Content) && strings.Contains(gist, naming.Gist(s.Content))
		}))
}

// InSessions returns what is to go from the records of sessions.
func (t *Trace) InSessions() sessions.Purged {
	p := sessions.Purged{Stones: &t.stones}
	for _, e := range t.Originals {
		p.Texts = append(p.Texts, e.Content)
	}
	return p
}

// Repeat plans, in a private store, the tombstones for its copies of what t traces, and for what was made from them.
func Repeat(p *plan.Planner, t *Trace, like event.Event, ended bool, log Log) (Result, error) {
	u := newPurge(p, like, ended, log)
	if err := log(func(e *event.Event, _ string) { t.Learn(e) }); err != nil {
		return Result{}, err
	}
	u.elsewhere, u.Originals = t.ids, slices.Clone(t.Originals)
	for _, e := range t.Originals {
		if b := u.beliefs.Holding(e); b != nil {
			u.takeOriginals(b)
		}
	}
	return u.plan()
}

// Undated returns a tombstone that also hides the same words if they were stated after it.
func Undated(stone *event.Event) *event.Event {
	later := *stone
	later.Timestamp = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	return &later
}

// Unlogged returns the tombstone for an event that no store has, such as a discarded one.
func Unlogged(p *plan.Planner, e *event.Event, like event.Event, ended bool) (*event.Event, error) {
	u := newPurge(p, like, ended, nil)
	u.Originals = []*event.Event{e}
	if err := u.checkReason(); err != nil {
		return nil, err
	}
	stone := &event.Event{ID: e.ID, Purged: &event.Remains{}}
	if isStatement(e) {
		stone = compiler.StandIn(e)
	}
	stone.Purged.Retracted = !ended
	u.emitTombstone(stone, []string{event.Digest(e.Line)})
	line, err := stone.Marshal()
	if err != nil {
		return nil, err
	}
	return event.Parse(line)
}
