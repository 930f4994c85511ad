package plan

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// An Undo takes back the events of one write. In the team's log, what is current changes
// only by events that every release reads: a fact is retracted, and a forgotten one is stated again.
type Undo struct {
	Events  []*event.Event
	Copies  map[string][]string // by a statement's name, those that earlier undos wrote in its place
	By      string
	Private bool // the log is read by no older release, so a retraction or an end can simply be voided
}

type undoing struct {
	Undo
	*Facts
	done []report.Reversal
}

// Undo plans u, and says what that does.
func (f *Facts) Undo(u Undo) ([]report.Reversal, error) {
	un := &undoing{Undo: u, Facts: f}
	un.By = f.p.RedactText(u.By)
	for _, e := range slices.Backward(u.Events) { // the facts first, as they may have replaced what is to come back
		if e.MovedBy != "" {
			if err := un.moveBack(e); err != nil {
				return nil, err
			}
		} else if e.IsNote() || e.Kind == event.Fact || e.Kind == event.Prose && e.SourceType == naming.HandEdit {
			un.retract(e)
		}
	}
	slices.Reverse(un.done)
	for _, e := range u.Events {
		if !e.IsNote() && !e.OnPage() && e.Kind != event.Pairing {
			un.unmark(e)
		}
	}
	if !slices.ContainsFunc(f.p.Events, func(e *event.Event) bool { return e.Undoes != "" }) {
		un.emit(event.Undo, u.Events[0], nil) // all of it has been overtaken, and the next undo must go further back
	}
	return un.done, nil
}

func (un *undoing) say(effect report.Effect, beliefs ...*compiler.Belief) {
	for _, b := range beliefs {
		un.done = append(un.done, report.Reversal{Ref: fact.RefOf(b), Effect: effect})
	}
}

// emit plans an event of a kind that takes back another.
func (un *undoing) emit(kind event.Kind, undone *event.Event, targets []string) *event.Event {
	e := &event.Event{Actor: un.By, Content: "Undone.", Trust: event.T1, Targets: targets, Undoes: undone.ID}
	un.p.Add(e, kind)
	return e
}

// holders returns the belief that holds e, and those of the copies that undos have made of it.
func (un *undoing) holders(e *event.Event) (all []*compiler.Belief, names []string) {
	first := un.beliefs.Holding(e)
	if first == nil {
		return nil, nil
	}
	names = []string{e.ID}
	if un.beliefs.Fold.Named(e.ID) == nil {
		names[0] = naming.Clash(e.ID, e.Content)
	}
	for i := 0; i < len(names); i++ {
		names = append(names, un.Copies[names[i]]...)
		if b := un.beliefs.Named(names[i]); b != nil && !slices.Contains(all, b) {
			all = append(all, b)
		}
	}
	return all, names
}

func (un *undoing) moveBack(e *event.Event) error {
	holders, _ := un.holders(e)
	b := LastCurrent(holders)
	if b == nil || len(e.Rewords) == 0 {
		return nil
	}
	for _, was := range un.beliefs.WithID(naming.BareID(e.Rewords[0])) {
		if was.Content == e.Content {
			back, err := un.Move(b, Move{Subject: was.Subject, Type: was.MemoryType, By: un.By, undoes: e})
			if err == nil && back != b {
				un.say(report.MovedBack, back)
			}
			return err
		}
	}
	return nil
}

func (un *undoing) retract(e *event.Event) {
	holders, names := un.holders(e)
	for _, holder := range holders {
		for _, b := range un.beliefs.WithExtracted(holder) {
			if b.Status == compiler.Retracted || b.Status == compiler.Purged {
				continue
			}
			// Another write may have said the same, and is not undone.
			other := slices.IndexFunc(b.Statements, func(s compiler.Statement) bool {
				return b.IsCurrent() && s.MovedBy == "" && !slices.Contains(names, s.Name) && !slices.Contains(s.Sources, holder.Name) && !naming.SameWrite(s.Event, e)
			})
			retraction := un.emit(event.Retract, e, b.Names())
			retraction.Subject, retraction.Key, retraction.Origin = b.Subject, b.Key, un.originBefore(e)
			revived := un.beliefs.Fold.Mark(retraction)
			if other >= 0 {
				revived = []*compiler.Belief{un.Restate(b, b.Statements[other], e)}
			}
			un.say(report.Restored, revived...)
			if len(un.beliefs.WithExtracted(b)) == 1 { // or it is a note, and its facts say it
				un.say(report.Withdrawn, b)
			}
		}
	}
}

// originBefore returns what the log had of e's place in a file before e, so that the file can be
// read again. A conversation is read again unasked, and what was undone must not come back then.
func (un *undoing) originBefore(e *event.Event) *event.Origin {
	if e.Origin == nil || e.SourceType == naming.Compaction {
		return nil
	}
	origin := &event.Origin{Place: e.Origin.Place}
	earlier, err := un.p.Cache.Log.At(origin.Place)
	un.p.Check(err)
	for _, was := range earlier {
		if event.Compare(was, e) < 0 {
			origin.Digest = was.Origin.Digest
		}
	}
	return origin
}

// unmark takes back an event that acts on others.
func (un *undoing) unmark(e *event.Event) {
	var targets []*compiler.Belief
	var statements []string
	for _, name := range e.Targets {
		if b := un.beliefs.Named(name); b != nil {
			if statements = append(statements, name); !slices.Contains(targets, b) {
				targets = append(targets, b)
			}
		}
	}
	switch closes := e.Kind == event.Retract || e.Kind == event.End; {
	case closes && !un.Private:
		for _, b := range Heads(targets) {
			if b.ClosedOnlyBy(e) {
				un.say(report.Restored, un.Restate(b, b.Statement, e))
			}
		}
	case closes:
		un.emit(event.Undo, e, e.Targets)
		un.say(report.Restored, Filter(Heads(targets), func(b *compiler.Belief) bool { return b.ClosedOnlyBy(e) })...)
	case e.Kind == event.Archive:
		un.emit(event.Restore, e, append(statements, e.ID))
		un.say(report.Unarchived, targets...)
	case e.Kind == event.Restore:
		un.emit(event.Archive, e, statements)
		un.say(report.Rearchived, targets...)
	default:
		un.emit(event.Undo, e, e.Targets)
		for _, b := range targets {
			holders, _ := un.holders(b.Event)
			un.say(report.Effect(e.Kind)+report.Voided, cmp.Or(LastCurrent(holders), b))
		}
	}
}

// Restate plans s, a statement of b, once more, with b's place, credit and pairs, in order to take back an event.
func (f *Facts) Restate(b *compiler.Belief, s compiler.Statement, undone *event.Event) *compiler.Belief {
	e := copyOf(b, s)
	e.Subject, e.MemoryType, e.Page, e.Rewords, e.Undoes = b.Subject, b.MemoryType, b.Home(), b.Names(), undone.ID
	f.stampCopy(e)
	pairs := f.pairs.With(b)
	again := f.Assert(e, append(f.pastEquals(e), b))
	for _, p := range pairs {
		g := guess{on: p.Older, probable: p.Probable, later: p.Older == b}
		if g.later {
			g.on = p.Newer
		}
		if g.on.IsCurrent() && (f.p.owns(g.on) || f.placer.Private) {
			f.pairWith(again, g)
		}
	}
	return again
}
