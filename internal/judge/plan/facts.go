package plan

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Facts judges the statements of one write: what each replaces, whether it is new,
// and whether its writer may say so.
type Facts struct {
	p       *Planner
	beliefs *Beliefs
	placer  *Placer
	matches *cache.Matches

	input      *input              // the values being planned together, if any
	objections []*event.Event      // those of this write
	mentions   map[string][]string // by the name of a thing, the slugs that speak of it

	pairs    *Pairs
	claims   map[string]alike.Claim // by text
	compared int                    // how many statements have been guessed for
	logged   *int                   // how many the log has; nil until needed
	stated   int                    // how many this write adds
}

// Assert emits a stamped fact that replaces some beliefs, and believes it. It judges nothing.
func (f *Facts) Assert(e *event.Event, replaced []*compiler.Belief) *compiler.Belief {
	slug, _ := naming.Home(e)
	f.beliefs.subject(slug)
	b := f.beliefs.Fold.Add(f.emitReplacing(e, replaced))
	f.beliefs.index(b)
	f.placer.add(b)
	return b
}

// Repeat is [Facts.Assert] for a fact that says what twin does, and so only adds its trust or its source.
func (f *Facts) Repeat(e *event.Event, twin *compiler.Belief, replaced []*compiler.Belief) *compiler.Belief {
	// With the same place and ancestors, the fold makes one belief of the two.
	e.Subject, e.Key, e.Page, e.MemoryType = twin.Subject, twin.Key, twin.Home(), twin.MemoryType
	e.Supersedes = append(e.Supersedes, twin.Supersedes...)
	from := twin.From
	b := f.beliefs.Fold.Join(twin, f.emitReplacing(e, replaced))
	if t := f.beliefs.subjects[twin.Slug].byKey[naming.Key(twin.Key)]; t != nil && !twin.From.Equal(from) {
		t.move(twin)
	}
	return b
}

func (f *Facts) emitReplacing(e *event.Event, replaced []*compiler.Belief) compiler.Statement {
	for _, old := range replaced {
		e.Supersedes = append(e.Supersedes, old.Names()...)
	}
	slices.Sort(e.Supersedes)
	e.Supersedes = slices.Compact(e.Supersedes)
	if f.p.Emit(e); e.Is(event.ShapeStatement) {
		f.stated++
	}
	if len(f.beliefs.byID[e.ID]) > 1 {
		return compiler.Statement{Event: e, Name: naming.Clash(e.ID, e.Content)}
	}
	return compiler.Statement{Event: e, Name: e.ID}
}

// End plans the end of a belief whose source is gone or no longer in force.
func (f *Facts) End(b *compiler.Belief, like event.Event, reason string, origin *event.Origin) {
	e := &event.Event{Actor: like.Actor, Content: reason, Trust: like.Trust, Subject: b.Subject, Origin: origin, Targets: b.Names()}
	f.p.Add(e, event.End)
	f.beliefs.Fold.Mark(e)
}

// Consolidator is the name in which consolidation acts.
const Consolidator = "engram9"

// Automatic is the beginning of every event that consolidation writes.
func Automatic(reason string) event.Event {
	return event.Event{Actor: Consolidator, Content: reason, SourceType: event.Consolidation, Trust: event.T2}
}

// Decide emits a decision. It has no word of any fact, so a purge can leave it be.
func (f *Facts) Decide(kind event.Kind, reason string, targets ...*compiler.Belief) {
	e := Automatic(reason)
	for _, b := range targets {
		e.Targets = append(e.Targets, b.Name)
	}
	f.p.Add(&e, kind)
}
