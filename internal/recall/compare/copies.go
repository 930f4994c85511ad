package compare

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/textdiff"
	"github.com/engram9/engram9/internal/text/wording"
)

// An Outdated is a file that, after the change, no longer says what was recorded from it.
type Outdated struct {
	File   string `json:"file"` // from the top of the repository
	Why    string `json:"why"`
	Update string `json:"update"` // the command that brings the log level with it
	Facts  []Fact `json:"facts"`
}

// outdated returns the copies that are current after c, and that c leaves behind.
func (x *comparison) outdated(c Change) []Outdated {
	all := []Outdated{}
	if c.Unsays == nil {
		return all
	}
	unsaid := make(map[*event.Event]*Outdated)
	var suspects []*event.Event
	log := slices.Concat(c.Kept, c.Added)
	for i, e := range log {
		if o := c.Unsays(e, i >= len(c.Kept)); o != nil {
			unsaid[e], suspects = o, append(suspects, e)
		}
	}
	if len(suspects) == 0 {
		return all
	}
	for _, b := range compiler.Fold(related(log, suspects, nil)) {
		if !b.IsCurrent() || slices.ContainsFunc(b.Statements, func(s compiler.Statement) bool { return unsaid[s.Event] == nil }) {
			continue
		}
		o := unsaid[b.Statements[0].Event]
		i := slices.IndexFunc(all, func(other Outdated) bool { return other.File == o.File })
		if i < 0 {
			i, all = len(all), append(all, *o)
		}
		all[i].Facts = append(all[i].Facts, x.fact(b))
	}
	slices.SortFunc(all, func(a, b Outdated) int { return cmp.Compare(a.File, b.File) })
	return all
}

// shownOfAFile is the most outdated copies that are quoted for one file.
const shownOfAFile = 3

func outdatedEntry(o Outdated) Entry {
	e := Entry{Place: o.File, Label: "no longer says " + wording.Count(len(o.Facts), "recorded fact") + ", which agents will not be told"}
	for _, f := range o.Facts[:min(len(o.Facts), shownOfAFile)] {
		e.Lines = append(e.Lines, quote("recorded:", f.Text))
	}
	e.Lines = append(e.Lines, Line{Lead: "to bring the log up to date:", Runs: []textdiff.Run{{Mark: textdiff.Kept, Text: o.Update}}})
	return e
}
