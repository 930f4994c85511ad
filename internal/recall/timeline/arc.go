package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/memory/fact"
)

// Arcs returns an arc for each thing in s that has changed. A retracted
// belief was never a value, and a purged one is a gap.
func (s Story) Arcs() []fact.Arc {
	var arcs []fact.Arc
	for _, c := range chains(s.Beliefs) {
		c = c.where(func(b *compiler.Belief) bool {
			return answerable(b) || b.Status == compiler.Purged && b.Successor != nil
		})
		c = c.oneEach(func(*compiler.Belief) float64 { return 0 })
		if last := len(c) - 1; last >= 0 && inReplacedDocument(c[last]) && answerable(c[last].Successor) {
			c = append(c, c[last].Successor)
		}
		if slices.ContainsFunc(c, func(b *compiler.Belief) bool { return b.Status != compiler.Current || b.Successor != nil }) && len(c.where(answerable)) > 0 {
			arcs = append(arcs, s.arcOf(c))
		}
	}
	return arcs
}

func (s Story) arcOf(c chain) (a fact.Arc) {
	named, old, label := values(c.where(answerable)), "", ""
	guessed := slices.ContainsFunc(c, func(b *compiler.Belief) bool { return s.Guesses[b] != "" })
	documents := slices.ContainsFunc(c, inReplacedDocument)
	for i, b := range c {
		step := fact.Step{Value: "(purged)", At: b.From, ID: b.Name}
		if answerable(b) {
			step.Value, named = named[0], named[1:]
		}
		if guessed && answerable(b) { // the reader needs the whole of each to judge
			step.Value = markdown.Summary(b.Content, valueLength)
		}
		if i > 0 {
			step.Reason, step.Guess = Reason(old, b.Content), s.Guesses[c[i-1]]
		}
		if label = cmp.Or(b.Key, label); b.Is(event.ShapeSection) && documents {
			step.Value = b.Section.Title
		} else if b.Is(event.ShapeSection) {
			label = cmp.Or(strings.Join(b.Section.Headings, " › "), b.Section.Title)
		}
		// Rivals did not follow one another.
		if last := len(a.Steps) - 1; i > 0 && slices.Contains(b.Conflict, c[i-1]) {
			a.Steps[last].Value = strings.TrimSuffix(a.Steps[last].Value, disputed) + " or " + step.Value + disputed
			continue
		}
		a.Steps, old = append(a.Steps, step), b.Content
		if b.Status == compiler.Ended && b.Successor == nil {
			a.Steps = append(a.Steps, fact.Step{Value: "(ended)", Reason: b.Closer.Content, At: b.To, ID: b.Closer.ID})
		}
	}
	shown := make([]string, len(a.Steps))
	for i, step := range a.Steps {
		shown[i] = step.Value + guessNotes[step.Guess]
	}
	a.Summary = strings.TrimPrefix(label+": ", ": ") + strings.Join(shown, " → ")
	return a
}

const disputed = " (in conflict)"

var guessNotes = map[fact.Guess]string{fact.Probable: " (a guess)", fact.Possible: " (a guess; both may hold)"}
