// Package plan collects the events of one write, and judges its statements: where
// a fact belongs, what it replaces, and whether it is new at all. The packages
// beside it plan the other kinds of write with the same [Planner].
package plan

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/topic"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/redact"
)

// A Planner redacts, stamps and collects the events of one write. Its parts judge
// them, and each judgement sees the events before it.
type Planner struct {
	Events   []*event.Event
	Redacted []string  // the rule behind each removal
	Via      event.Via // what the caller came over; each event planned meanwhile records it

	Now      time.Time // in UTC
	Zone     *time.Location
	Redactor *redact.Redactor
	Cache    *cache.Tx // the log as it was before this write

	Tie      func(text string) []event.Code // finds the code that a statement names; nil to tie none
	Outdated func(*compiler.Belief) bool    // reports whether a copy's file no longer says it; may be nil
	Owns     func(*compiler.Belief) bool    // reports whether the layer being written is a belief's own; nil if it is every one's

	Beliefs *Beliefs
	Placer  *Placer
	Facts   *Facts
	Meaning *Meaning

	err error
}

// New returns a planner for a write at the given time, in its zone.
func New(tx *cache.Tx, redactor *redact.Redactor, now time.Time) *Planner {
	p := &Planner{Now: now.UTC(), Zone: now.Location(), Redactor: redactor, Cache: tx}
	p.Beliefs = newBeliefs(tx.Beliefs, tx.Log, p.Check)
	p.Meaning = &Meaning{p: p, vectors: make(map[string]embedding.Vector)}
	p.Placer = &Placer{
		pages: tx.Pages, matches: tx.Matches, meaning: p.Meaning, beliefs: p.Beliefs, check: p.Check,
		byName: make(map[string][]cache.Page), listed: make(map[string]bool), words: make(map[string]topic.Words),
	}
	p.Facts = &Facts{p: p, beliefs: p.Beliefs, placer: p.Placer, matches: tx.Matches, mentions: make(map[string][]string)}
	p.Facts.pairs, p.Facts.claims = &Pairs{Beliefs: p.Beliefs, own: &p.Events}, make(map[string]alike.Claim)
	return p
}

// Err returns the failure, if any, that makes the plan worthless.
func (p *Planner) Err() error { return p.err }

// Check keeps the first failure of the cache for [Planner.Err], so that look-ups need
// return none: they find nothing instead.
func (p *Planner) Check(err error) {
	if p.err == nil {
		p.err = err
	}
}

// Stamp gives e its time, and the id that other events of the write may need.
func (p *Planner) Stamp(e *event.Event, kind event.Kind) {
	e.Kind, e.Timestamp, e.Via = kind, p.Now.Truncate(time.Second), cmp.Or(p.Via, e.Via)
	// An event takes longer than a microsecond to write, so no two writes overlap.
	e.Seq = int64(p.Now.Nanosecond()/1000 + len(p.Events))
	// What is drawn from a note keeps the note's zone, so that compile needs none.
	if (kind == event.Fact || kind == event.Note) && len(e.Sources) == 0 {
		_, offset := e.Since().In(p.Zone).Zone()
		e.UTCOffset = offset / 60
	}
	if e.ID == "" {
		e.ID = event.NewID(p.Now)
	}
}

// Add stamps e and emits it.
func (p *Planner) Add(e *event.Event, kind event.Kind) {
	p.Stamp(e, kind)
	p.Emit(e)
}

// Emit adds a stamped event to the write.
func (p *Planner) Emit(e *event.Event) { p.Events = append(p.Events, e) }

// Pages returns the pages that the write adds facts to.
func (p *Planner) Pages() []string {
	var pages []string
	for _, e := range p.Events {
		if e.Kind == event.Fact {
			pages = append(pages, e.Page)
		}
	}
	slices.Sort(pages)
	return slices.Compact(pages)
}

// DigestDigits is the length of the digest in an event's origin.
const DigestDigits = 16

// ProsePlace begins the origin of a page's own text.
const ProsePlace = "page:"

// Repeats counts how often each place has occurred in one input.
type Repeats map[string]int

// Unique returns place, numbered if it has occurred before.
func (r Repeats) Unique(place string) string {
	if r[place]++; r[place] > 1 {
		return place + "~" + strconv.Itoa(r[place])
	}
	return place
}
