package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// groupOffers returns each offer by itself, but all credit together: it adds no text, so one answer does.
func groupOffers(offers []fact.Offer) (groups [][]fact.Offer) {
	var credit []fact.Offer
	for _, o := range offers {
		if o.Why == fact.Credited {
			credit = append(credit, o)
		} else {
			groups = append(groups, []fact.Offer{o})
		}
	}
	if credit != nil {
		groups = append(groups, credit)
	}
	return groups
}

// describeOffers shows all that sharing a group would tell the team, or so many lines of its text.
func describeOffers(out *printer, group []fact.Offer, most int) {
	o := group[0]
	if o.Why == fact.Credited {
		out.wrapped(bold, "", "Credit for "+wording.Count(len(group), "fact")+" of the team's, as bare counts")
		for _, o := range group {
			out.fact(fmt.Sprintf("  worked %d of %d:", o.Wins, o.Uses), fact.Ref{ID: o.ID, Text: o.Text})
		}
		return
	}
	// The bar keeps an item's text from passing for what is said about it.
	lines := strings.Split(strings.Join(append([]string{o.Text}, o.With...), "\n"), "\n")
	for _, line := range lines[:min(len(lines), most)] {
		out.wrapped(bold, "│ ", line)
	}
	say := func(s style, label, text string) {
		if text != "" {
			out.wrapped(s, "  ", label+text)
		}
	}
	if len(lines) > most {
		say(yellow, "and ", wording.Count(len(lines)-most, "more line")+`, which "engram9 share" shows`)
	}
	say(plain, "due: ", o.Trigger)
	say(plain, "about: ", strings.Join(o.Paths, ", "))
	for _, r := range o.Replaces {
		if o.Editable || o.Why == fact.Discarded { // a retraction quotes its own
			say(plain, "would replace: ", r.Text)
		}
	}
	say(yellow, "", o.Caution)
	if o.To == fact.Global {
		say(yellow, "", "for your global memory, in every project, and not for the team")
	}
	for _, r := range o.Repeats {
		say(faint, "also said as: ", r.Text)
	}
	say(faint, "", strings.Join(particulars(o), " · "))
}

func particulars(o fact.Offer) []string {
	parts := []string{naming.Brief(o.ID), map[fact.Why]string{
		fact.Proposed: "proposed by " + o.Actor, fact.Learned: "learned from " + o.Actor, fact.Discarded: "discarded: no branch has it any more",
	}[o.Why], strings.TrimSuffix(o.Subject+", "+o.Key, ", "), day(o.At)}
	add := func(wanted bool, part string) {
		if wanted {
			parts = append(parts, part)
		}
	}
	add(!o.Until.IsZero(), "until "+day(o.Until))
	add(o.Pinned, "pinned")
	add(cmp.Or(o.Source, "mcp") != "mcp", "from "+o.Source)
	add(o.Uses > 0, fmt.Sprintf("worked %d of %d", o.Wins, o.Uses))
	return slices.DeleteFunc(parts, func(s string) bool { return s == "" })
}

// wrapped prints a line of text, broken between words to fit a terminal, each piece after a margin.
func (p *printer) wrapped(s style, margin, text string) {
	room := math.MaxInt
	if f, ok := p.w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			room = max(width-1-utf8.RuneCountInString(margin), 1)
		}
	}
	rest := []rune(wording.Visible(text))
	for len(rest) > room {
		end := room
		for end > 0 && rest[end] != ' ' {
			end--
		}
		next := end + 1
		if end == 0 {
			end, next = room, room
		}
		p.line("%s%s", margin, p.paint(s, string(rest[:end])))
		rest = rest[next:]
	}
	p.line("%s%s", margin, p.paint(s, string(rest)))
}
