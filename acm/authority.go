package acm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
)

// An Authority is the mandates of the scopes in force, highest first. The zero
// Authority is ungoverned, and permits everything.
type Authority struct {
	Mandates []Mandate
}

// Governed reports whether any scope is in force.
func (a Authority) Governed() bool { return len(a.Mandates) > 0 }

// Digest names the text of all the mandates, in order. It is "" if ungoverned.
func (a Authority) Digest() string {
	if !a.Governed() {
		return ""
	}
	var list strings.Builder
	for _, m := range a.Mandates {
		fmt.Fprintln(&list, m.Digest)
	}
	return textDigest(list.String())
}

// Permits reports whether every scope allows an effect, in any letter case, and none
// denies it. An authority that does not count permits nothing.
func (a Authority) Permits(effect string) bool {
	return a.Err() == nil && !slices.ContainsFunc(a.Mandates, func(m Mandate) bool { return !m.permits(effect) })
}

// Err says why the authority does not count: the first error of [Authority.Check].
func (a Authority) Err() error {
	for i := range a.Mandates {
		if err := a.Check(i); err != nil {
			return err
		}
	}
	return nil
}

// Check says why the mandate at an index does not count, if it does not. The error names
// the file, and wraps ErrNoMandate, ErrMalformed, ErrUnconfirmed or ErrUncommitted.
func (a Authority) Check(i int) error {
	m := a.Mandates[i]
	principals := a.Principals(i)
	confirmed := len(principals) == 0 || Lists(principals, m.Signer)
	switch {
	case m.Problem != nil:
		return m.Problem
	case m.signed && m.Signer == "": // even with no principals, since the edit may have taken them out
		return unconfirmed(m, ": it has changed since it was signed")
	case !confirmed && m.signed:
		return unconfirmed(m, ": "+m.Signer+" signed it, and is not a principal")
	case !confirmed:
		return unconfirmed(m, "")
	case !m.Committed && !m.Unversioned:
		return fault.New("%w as it stands", ErrUncommitted).At(m.Path(), 0).Next("a principal commits it, or undoes the edit")
	}
	return nil
}

func unconfirmed(m Mandate, why string) error {
	return fault.New("%w%s", ErrUnconfirmed, why).At(m.Path(), 0).Next(`a principal reads it and runs "engram9 acm confirm"`)
}

// Principals returns who may confirm the mandate at an index: those of the highest
// scope, at or above it, that lists any.
func (a Authority) Principals(i int) []Principal {
	for _, m := range a.Mandates[:i+1] {
		if len(m.Principals) > 0 {
			return m.Principals
		}
	}
	return nil
}

// ErrUnauthorised is wrapped by every refusal of the gate, beside its cause: one of those
// below, which the agent mends by beginning, or else that of [Authority.Err], which it cannot mend.
var ErrUnauthorised = errors.New("not authorised")

// Why an agent must begin. Each surface has its own way to say how.
var (
	ErrNotBegun = errors.New("has not begun under the mandate in force")
	// ErrWrongDigest refuses an interpretation that is not bound to the mandates in force.
	ErrWrongDigest = errors.New("the digest is not that of the mandates in force")
)

// Interpret returns the entry for an interpretation of the mandates that digest names.
// It fails with ErrWrongDigest unless those are a's.
func (a Authority) Interpret(digest string) (Entry, error) {
	hex := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(digest)), digestPrefix)
	if a.Digest() != digestPrefix+hex {
		return Entry{}, ErrWrongDigest
	}
	return a.Entry(Interpretation), nil
}

// Entry returns an entry for the trail of the nearest scope.
func (a Authority) Entry(step Step) Entry {
	entry := Entry{Step: step}
	if a.Err() == nil {
		entry.Digest = a.Digest()
	}
	for _, m := range a.Mandates {
		entry.Scope, entry.Revision = m.Scope, cmp.Or(m.Commit, entry.Revision)
		if !step.isWork() {
			entry.Mandates = append(entry.Mandates, MandateRef{Scope: m.Scope, Digest: m.Digest, Commit: m.Commit})
		}
	}
	return entry
}

// Begun returns an agent's newest interpretation of a's mandates, unless that has been
// reversed. trail is oldest first, and only the events that sealed accepts count.
func (a Authority) Begun(agent string, trail []*event.Event, sealed func(*event.Event) bool) (Entry, bool) {
	digest, agent := a.Digest(), strings.TrimSpace(agent)
	for _, e := range slices.Backward(trail) {
		if agent == "" || !strings.EqualFold(e.Actor, agent) {
			continue
		}
		entry, _ := EntryOf(e)
		if entry.Step != Interpretation || entry.Digest != digest || len(entry.Mandates) != len(a.Mandates) || !sealed(e) {
			continue
		}
		reverses := func(other *event.Event) bool {
			r, _ := EntryOf(other)
			return r.Step == Reversal && r.Reverses == e.ID && sealed(other)
		}
		return entry, !slices.ContainsFunc(trail, reverses)
	}
	return Entry{}, false
}
