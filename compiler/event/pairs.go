package event

// Pairing is the kind of event that judges two facts after both were written. Its Targets
// are the older and the newer, and its Result is one of those below.
const Pairing Kind = "pairing"

const (
	MayReplace Result = "may-replace" // the newer probably replaces the older
	Resembles  Result = "resembles"   // they are about the same thing
	Apart      Result = "apart"       // neither bears on the other
)

// A Guess is what an event records of how a fact bears on an older one.
type Guess struct {
	Older, Newer string // names
	Degree       Result
	By           *Event
}

// Guesses returns those that e records.
func (e *Event) Guesses() (all []Guess) {
	switch {
	case e.Kind == Pairing && len(e.Targets) == 2:
		all = append(all, Guess{e.Targets[0], e.Targets[1], e.Result, e})
	case e.Kind == Fact:
		for _, older := range e.MayReplace {
			all = append(all, Guess{older, e.ID, MayReplace, e})
		}
		for _, older := range e.Resembles {
			all = append(all, Guess{older, e.ID, Resembles, e})
		}
	}
	return all
}
