// Package briefing packs facts into a text that fits an agent's budget, and says
// which intentions are due. It is pure.
package briefing

import (
	"fmt"
	"slices"
	"strings"
)

// BytesPerToken is how a budget in tokens is counted.
const BytesPerToken = 4

// The headings of a briefing, in their order.
const (
	Pinned    = "Pinned"
	Due       = "Due"
	AboutCode = "About this code"
	Relevant  = "Relevant"
	Known     = "Known"
	RuleFiles = "From rule files"
	Imported  = "Imported"
	Fixed     = "This error has been seen before"
)

// headings is a regular expression for any of them.
const headings = Pinned + "|" + Due + "|" + AboutCode + "|" + Relevant + "|" + Known + "|" + RuleFiles + "|" + Imported + "|" + Fixed

// A Group is lines under a heading, in the order to show them.
type Group struct {
	Heading   string
	Lines     []Line
	Mandatory bool // cut its lines short rather than leave one out
}

// A Briefing is what fitted.
type Briefing struct {
	Text    string
	IDs     []string
	Omitted int
}

// Pack fits groups into budget bytes. Room goes to the mandatory lines, then to the early
// ones, and then to the rest. An id is shown once. unlisted counts further facts that were
// candidates, and are left out in any case.
func Pack(groups []Group, unlisted, budget int) Briefing {
	entries := entriesOf(groups)
	b := pack(entries, unlisted, budget)
	if b.Omitted == 0 {
		return b
	}
	// The count of what is left out must fit too, unless it would displace the first item.
	if short := pack(entries, unlisted, budget-len(leftOut(b.Omitted*10))); len(b.IDs) == 0 || len(short.IDs) > 0 && short.IDs[0] == b.IDs[0] {
		b = short
	}
	if note := leftOut(b.Omitted); len(b.Text)+len(note) <= budget {
		b.Text += note
	}
	return b
}

func leftOut(n int) string { return fmt.Sprintf("(%d more left out)\n", n) }

// entriesOf gives a line that several groups have to the first.
func entriesOf(groups []Group) (entries []*entry) {
	seen := make(map[string]*entry)
	for i := range groups {
		for _, l := range groups[i].Lines {
			if e := seen[l.ID]; e != nil {
				e.Early, e.Best = e.Early || l.Early, e.Best || l.Best
				continue
			}
			seen[l.ID] = newEntry(l, &groups[i])
			entries = append(entries, seen[l.ID])
		}
	}
	return entries
}

// A layout is the entries that have been given room so far.
type layout struct {
	shown  map[*entry]string
	headed map[*Group]bool
	left   int // bytes
}

// room returns the most bytes that e could take.
func (l *layout) room(e *entry) int {
	if l.headed[e.group] {
		return l.left + len(l.shown[e])
	}
	return l.left - len(e.group.Heading+":\n")
}

// put shows e as text, if that fits.
func (l *layout) put(e *entry, text string) bool {
	left := l.room(e) - len(text)
	if left >= 0 {
		l.shown[e], l.headed[e.group], l.left = text, true, left
	}
	return left >= 0
}

func pack(entries []*entry, unlisted, budget int) Briefing {
	l := layout{make(map[*entry]string), make(map[*Group]bool), budget}
	var mandatory, early, rest []*entry
	for _, e := range entries {
		switch {
		case e.group.Mandatory:
			mandatory = append(mandatory, e)
		case e.Early:
			early = append(early, e)
		default:
			rest = append(rest, e)
		}
	}
	limit := evenShare(mandatory, budget)
	for _, e := range mandatory {
		if !l.put(e, e.within(min(limit, l.room(e)))) {
			early, rest = nil, nil // nothing takes the place of what is mandatory
		}
	}
	optional := append(early, rest...)
	for _, e := range optional {
		if !l.put(e, e.whole) && e.Best {
			l.put(e, e.within(l.room(e)/2)) // the other half is for what fits whole
		}
	}
	if i := slices.IndexFunc(optional, func(e *entry) bool { return l.shown[e] == "" }); i >= 0 && l.left > budget/2 {
		l.put(optional[i], optional[i].within(l.room(optional[i]))) // part of it is better than half an empty budget
	}
	b := Briefing{IDs: []string{}}
	var text strings.Builder
	var group *Group
	for _, e := range entries {
		if l.shown[e] == "" {
			continue
		} else if l.shown[e] != e.whole {
			l.put(e, e.within(l.room(e))) // with what nothing else could use
		}
		if e.group != group {
			group = e.group
			text.WriteString(group.Heading + ":\n")
		}
		text.WriteString(l.shown[e])
		b.IDs = append(b.IDs, e.ID)
	}
	b.Text, b.Omitted = text.String(), unlisted+len(entries)-len(b.IDs)
	return b
}

// evenShare returns the most bytes that each of entries may take if all are to fit.
func evenShare(entries []*entry, budget int) (limit int) {
	for limit = budget; limit > 0; limit = limit * 3 / 4 {
		size := 0
		for i, e := range entries {
			if size += len(e.within(limit)); i == 0 || e.group != entries[i-1].group {
				size += len(e.group.Heading + ":\n")
			}
		}
		if size <= budget {
			break
		}
	}
	return limit
}
