package plan

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
)

// Vouched plans a redacted statement that a person passes on, with their confirmation. It
// is judged as their own would be, and keeps its trust and its speaker.
func (f *Facts) Vouched(e *event.Event, replaced []*compiler.Belief, person string) Outcome {
	trust := e.Trust
	e.Trust = event.T1
	o := f.State(e, replaced)
	if e.Trust = trust; !o.Duplicate && o.Belief.IsCurrent() {
		f.p.Check(f.mark(&event.Event{Actor: person}, event.Confirm, []*compiler.Belief{o.Belief}))
	}
	return o
}

// ForgetVouched is Vouched for a retraction or an end of its first target.
func (f *Facts) ForgetVouched(e event.Event) error {
	if b := f.beliefs.Named(e.Targets[0]); b == nil || !b.IsCurrent() {
		return nil
	}
	asPerson := e
	asPerson.Trust, asPerson.Targets = event.T1, nil
	done, err := f.Forget(e.Targets[0], asPerson)
	if done.Event != nil {
		done.Event.Trust, done.Event.Via = e.Trust, e.Via
	}
	return err
}

// Credit plans e, an outcome, for a belief that may be of this write.
func (f *Facts) Credit(e event.Event, b *compiler.Belief) error {
	return f.mark(&e, event.Outcome, []*compiler.Belief{b})
}

// RetiredIfVouched returns the current beliefs that e says are over, were it a person's word.
func (f *Facts) RetiredIfVouched(e event.Event) []*compiler.Belief {
	e.Trust, e.ValidFrom = event.T1, e.Since()
	return f.retiredBy(Draft{Event: &e})
}

// OutdatedBy returns the current beliefs that b would have replaced, had its write had them in view.
func (f *Facts) OutdatedBy(b *compiler.Belief) []*compiler.Belief {
	if !b.IsCurrent() {
		return nil
	}
	d := Draft{Event: b.Event}
	return Filter(slices.Concat(b.Conflict, f.retiredBy(d)), func(old *compiler.Belief) bool {
		return old != b && old.IsCurrent() && d.outranks(old) && !old.From.After(b.From)
	})
}
