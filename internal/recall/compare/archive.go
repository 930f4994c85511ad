package compare

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Move is a page that enters the archive, or leaves it.
type Move struct {
	From   string `json:"from"` // relative to wiki/
	To     string `json:"to"`
	Reason string `json:"reason"` // for an archiving
	By     Author `json:"by"`     // likewise
}

// A Refiled is a current fact that is moved to another page.
type Refiled struct {
	Fact
	From string `json:"from_page"`
	By   Author `json:"by"`
}

func (x *comparison) moves(after []*compiler.Belief) {
	seen := make(map[string]bool)
	for _, b := range after {
		was := x.before.find(b)
		if was != nil && was.Home() != b.Home() && b.IsCurrent() && b.Left() != nil {
			mover := b.Statements[len(b.Statements)-1].Event
			by := Author{Actor: mover.MovedBy, Trust: mover.Tier(), Seal: x.seal(mover)}
			by.Via, by.Byline = "", wording.Byline(mover.MovedBy, "", by.SignerName)
			x.Moved = append(x.Moved, Refiled{x.fact(b), was.Path, by})
		}
		if was == nil || was.Path == b.Path || was.Home() != b.Home() || seen[b.Path] {
			continue
		}
		seen[b.Path] = true
		if e := b.Archiving.Reason; e != nil {
			x.Archived = append(x.Archived, Move{was.Path, b.Path, e.Content, x.author(e)})
		} else {
			x.Restored = append(x.Restored, Move{From: was.Path, To: b.Path})
		}
	}
}

func refiledEntry(r Refiled) Entry {
	return Entry{Place: wikiFolder + r.From + " → " + wikiFolder + r.Page, Lines: []Line{quote("", r.Text), byline("moved by", r.ID, r.By)}}
}

func moveEntry(m Move) Entry {
	e := Entry{Place: wikiFolder + m.From + " → " + wikiFolder + m.To}
	if m.By != (Author{}) {
		e.Lines = closing("archived", m.Reason, m.By)
	}
	return e
}

// followMoves files each page that moves under its new path, so that it is
// compared with itself.
func (x *comparison) followMoves(before map[string]*compiler.Page) {
	for _, m := range slices.Concat(x.Archived, x.Restored) {
		if before[m.To] == nil {
			before[m.To] = before[m.From]
			delete(before, m.From)
		}
	}
}

// movablePages returns the pages that may be in the archive, and so decide where a link leads.
func movablePages(log []*event.Event) map[string]bool {
	targets, pages := make(map[string]bool), make(map[string]bool)
	for _, e := range log {
		for _, name := range e.Targets {
			if e.Kind == event.Archive {
				targets[naming.BareID(name)] = true
			}
		}
	}
	for _, e := range log {
		if e.OnPage() && (targets[naming.BareID(e.ID)] || naming.IsArchived(e.Page)) {
			_, page := naming.Home(e)
			pages[naming.Unarchived(page)] = true
		}
	}
	return pages
}
