package plan

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// yields reports whether e must leave b as it is. An agent's word never displaces a
// person's: it becomes an objection, which waits for one. Files that a person chose
// to ingest still tell their own history.
func yields(e *event.Event, b *compiler.Belief) bool {
	return byAgent(e) && byPerson(b) && !(fromFile(e) && fromFile(b.Event))
}

// Yields reports whether next must leave old as it is, being an agent's word against a person's.
func Yields(next, old *compiler.Belief) bool { return !byPerson(next) && yields(next.Event, old) }

// byAgent reports whether e is the word of an agent or a tool. At the command line,
// what is second-hand is still a person's to pass on.
func byAgent(e *event.Event) bool {
	return e.Tier() == event.T2 || e.Tier() == event.T3 && (e.Via != "" || e.Model != "")
}

func byPerson(b *compiler.Belief) bool { return b.Best == event.T1 || b.Confirmed != nil }

func fromFile(e *event.Event) bool { return e.Origin != nil && e.SourceType != naming.Compaction }

// Judge plans a draft, as far as its writer may.
func (f *Facts) Judge(d Draft) Outcome {
	if !byAgent(d.Event) {
		return f.apply(d)
	}
	pinRefused := d.Pin && !fromFile(d.Event)
	d.Pin = d.Pin && !pinRefused
	o := f.stateForAgent(d)
	o.PinRefused = pinRefused
	return o
}

func (f *Facts) stateForAgent(d Draft) (o Outcome) {
	twin, opposed := LastCurrent(d.Equal), f.opposedBy(d)
	d.Explicit = Filter(d.Explicit, func(b *compiler.Belief) bool { return !yields(d.Event, b) && !passesOn(b) })
	if twin != nil && yields(d.Event, twin) {
		d.ValidFrom, d.ValidTo, d.Code = twin.From, twin.To, nil // it may join the person's fact, but not amend it
	}
	// To say again what was retracted is to replace once more what that had replaced.
	if revived := Filter(f.revivedUnder(d.Equal), d.yieldsTo); twin == nil && len(revived) > 0 {
		o = Outcome{Belief: d.Equal[len(d.Equal)-1], Duplicate: true}
		opposed = append(opposed, revived...)
	} else if o = f.apply(d); o.Later != nil {
		return o
	}
	opposed = append(opposed, f.objectedToBy(o.Replaced)...)
	objection := event.Event{Actor: d.Actor, Via: d.Via, Trust: d.Trust, Result: event.Result(event.End), Content: d.Content}
	if own := Last([]*compiler.Belief{o.Belief, twin}, func(b *compiler.Belief) bool { return b != nil && b.IsCurrent() }); own != nil && !byPerson(own) {
		objection.Content, objection.Sources = "", []string{own.Name}
	}
	for _, b := range opposed {
		if !slices.Contains(o.ObjectedTo, b) {
			f.object(objection, b)
			o.ObjectedTo = append(o.ObjectedTo, b)
		}
	}
	return o
}

// objectedToBy returns the people's facts that some replaced facts were waiting on. An
// agent that rewords a waiting fact must go on waiting.
func (f *Facts) objectedToBy(replaced []*compiler.Belief) (theirs []*compiler.Belief) {
	for _, old := range replaced {
		if byPerson(old) {
			continue
		}
		logged, err := f.beliefs.log.RecordsOn(naming.BareID(old.Name))
		f.p.Check(err)
		for _, e := range slices.Concat(logged, f.objections) {
			if e.Kind != event.Objection || len(e.Targets) == 0 || !slices.Contains(e.Sources, old.Name) {
				continue
			}
			if b := objectedTo(e, f.beliefs); b != nil && b.IsCurrent() {
				theirs = append(theirs, b)
			}
		}
	}
	return theirs
}

// objectedTo returns an objection's target, or what that was issued again as, as to be pinned.
func objectedTo(objection *event.Event, beliefs *Beliefs) *compiler.Belief {
	b := beliefs.Named(objection.Targets[0])
	for b != nil && b.Successor != nil && naming.Gist(b.Successor.Content) == naming.Gist(b.Content) {
		b = b.Successor
	}
	return b
}

func (d Draft) yieldsTo(b *compiler.Belief) bool { return yields(d.Event, b) }

// opposedBy returns the people's facts that d would replace if a person had said it,
// and the pinned ones that it seems to update. An unpinned one that only shares its
// key is left to show as a conflict.
func (f *Facts) opposedBy(d Draft) []*compiler.Belief {
	opposed := slices.Concat(d.Explicit, Filter(d.timeline.holders, func(b *compiler.Belief) bool { return b.Pin }))
	if len(d.Explicit) == 0 && LastCurrent(d.Equal) == nil {
		asPerson := Draft{Event: new(*d.Event)}
		asPerson.Trust = event.T1
		opposed = append(opposed, f.retiredBy(asPerson)...)
	}
	for _, g := range d.guesses {
		if g.probable && !g.later && g.on.Pin && !fromFile(d.Event) {
			opposed = append(opposed, g.on)
		}
	}
	return Filter(opposed, func(b *compiler.Belief) bool {
		return b != nil && b.IsCurrent() && d.yieldsTo(b) && !slices.Contains(d.Equal, b)
	})
}

// passesOn reports whether whatever replaces b also replaces what b once had, which
// may be current again.
func passesOn(b *compiler.Belief) bool {
	return b.Status == compiler.Retracted || b.Status == compiler.Purged
}

// revivedUnder returns the current beliefs that would go if something replaced those
// of past that were retracted.
func (f *Facts) revivedUnder(past []*compiler.Belief) (revived []*compiler.Belief) {
	seen := make(map[*compiler.Belief]bool)
	for queue := Filter(past, passesOn); len(queue) > 0; queue = queue[1:] {
		switch b := queue[0]; {
		case b == nil || seen[b]:
		case b.IsCurrent():
			seen[b], revived = true, append(revived, b)
		case passesOn(b):
			seen[b] = true
			for _, s := range b.Statements {
				for _, name := range s.Supersedes {
					queue = append(queue, f.beliefs.Named(name))
				}
				queue = append(queue, Filter(f.beliefs.Of(b.Slug), func(old *compiler.Belief) bool { return slices.Contains(old.SupersededBy, s.Name) })...)
			}
		}
	}
	return revived
}

// objectToKeeping plans an objection in place of e, an agent's retraction or end of
// people's facts.
func (f *Facts) objectToKeeping(theirs []*compiler.Belief, e event.Event) (Forgetting, error) {
	done := Forgetting{ObjectedTo: Current(theirs)}
	if len(done.ObjectedTo) == 0 {
		return done, fault.New("%s is a person's, and is %s, so an agent cannot retract it", theirs[0].Name, theirs[0].Status).
			Next(`"engram9 history %s" shows what is current`, theirs[0].Name)
	}
	e.Result, e.Targets = event.Result(e.Kind), nil
	for _, b := range done.ObjectedTo {
		done.Event = f.object(e, b)
	}
	return done, nil
}

// object emits an objection to b, unless the same one is waiting, and returns it.
func (f *Facts) object(e event.Event, b *compiler.Belief) *event.Event {
	logged, err := f.beliefs.log.RecordsOn(naming.BareID(b.Name))
	f.p.Check(err)
	for _, earlier := range logged {
		if earlier.Kind == event.Objection && earlier.Result == e.Result && naming.Gist(earlier.Content) == naming.Gist(e.Content) &&
			slices.Equal(earlier.Sources, e.Sources) && (len(e.Sources) > 0 || !answered(earlier, b)) {
			return earlier
		}
	}
	e.Subject, e.Targets = b.Subject, []string{b.Name}
	f.p.Add(&e, event.Objection)
	f.objections = append(f.objections, &e)
	return &e
}

// answered reports whether a person has confirmed b since an objection to it.
func answered(objection *event.Event, b *compiler.Belief) bool {
	return b.Confirmed != nil && event.Compare(b.Confirmed, objection) > 0
}

// An Objection is an agent's view that waits for a person.
type Objection struct {
	*event.Event
	To      *compiler.Belief // the person's fact
	Instead *compiler.Belief // the agent's, if it gave one
}

// Objections returns those that wait, oldest first. One that gives a fact waits until
// either fact goes or a person confirms the agent's; any other, until the person's
// fact goes or is confirmed. Only those whose event passes keep are looked into.
func Objections(tx *cache.Tx, keep func(*event.Event) bool) (waiting []Objection, err error) {
	beliefs := newBeliefs(tx.Beliefs, tx.Log, func(failure error) { err = cmp.Or(err, failure) })
	logged, err := tx.Log.Records(event.Objection)
	for _, e := range logged {
		if len(e.Targets) == 0 || !keep(e) {
			continue
		}
		if undone, failure := tx.Log.Undone(e); undone || failure != nil {
			err = cmp.Or(err, failure)
			continue
		}
		o := Objection{Event: e, To: objectedTo(e, beliefs)}
		if len(e.Sources) > 0 {
			o.Instead = beliefs.Named(e.Sources[0])
		}
		switch {
		case o.To == nil || !o.To.IsCurrent():
		case len(e.Sources) == 0 && !answered(e, o.To), o.Instead != nil && o.Instead.IsCurrent() && !byPerson(o.Instead):
			waiting = append(waiting, o)
		}
	}
	return waiting, err
}
