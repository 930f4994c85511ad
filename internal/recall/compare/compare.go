package compare

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// A Change is the difference between the base and the result of a merge.
type Change struct {
	Kept, Removed, Added []*event.Event
	Files                []FileChange
	Seal                 func(*event.Event) Seal
	Outdates             func([]event.Code) string // says how the change moves code away from some ties, if it does

	// Unsays returns the file, if any, that the change leaves no longer saying what an event copied from it.
	Unsays func(e *event.Event, added bool) *Outdated
}

// A FileChange is two versions of a file outside the log. Nil is no file.
type FileChange struct {
	Path     string // within the store
	Old, New []byte
}

// Of returns what c does. It folds only the events that c can affect.
func Of(c Change) *Report {
	z := newCensor(c)
	c = z.apply(c)
	kept := related(c.Kept, slices.Concat(c.Removed, c.Added), c.Files)
	return of(c, z, compiler.Fold(slices.Concat(kept, c.Removed)), compiler.Fold(slices.Concat(kept, c.Added)))
}

func of(c Change, z *censor, before, after []*compiler.Belief) *Report {
	x := comparison{Report: newReport(), seal: c.Seal, censor: z, before: index(before), after: index(after)}
	x.beliefs(before, after)
	x.conflicts(after)
	x.objections(c.Added, after)
	x.Drifted, x.Outdated = x.drifted(c), x.outdated(c)
	x.moves(after)
	for _, stone := range z.fresh {
		x.Purged = append(x.Purged, Purge{stone.ID, stone.Purged.Reason, x.author(stone)})
	}
	x.pages(byPath(before), byPath(after))
	merged := make(map[string][]*compiler.Belief)
	for _, b := range after {
		merged[naming.Unarchived(b.Path)] = append(merged[naming.Unarchived(b.Path)], b)
	}
	for _, f := range c.Files {
		x.file(f, merged)
	}
	return x.Report
}

type comparison struct {
	*Report
	censor        *censor
	seal          func(*event.Event) Seal
	before, after beliefIndex
}

// A beliefIndex finds beliefs by id and text. A name will not do: it changes when
// a merge brings in another text with the same id.
type beliefIndex map[[2]string]*compiler.Belief

func index(beliefs []*compiler.Belief) beliefIndex {
	ix := make(beliefIndex, len(beliefs))
	for _, b := range beliefs {
		for _, s := range b.Statements {
			ix[[2]string{s.ID, s.Content}] = b
		}
	}
	return ix
}

// find returns the belief that shares a statement with b, or nil.
func (ix beliefIndex) find(b *compiler.Belief) *compiler.Belief {
	for _, s := range b.Statements {
		if same := ix[[2]string{s.ID, s.Content}]; same != nil {
			return same
		}
	}
	return nil
}

func (x *comparison) beliefs(before, after []*compiler.Belief) {
	heirs, named := make(map[*compiler.Belief]bool), make(map[string]*compiler.Belief)
	for _, b := range after {
		for _, s := range b.Statements {
			named[s.Name] = b
		}
		x.credit(b)
		switch was := x.before.find(b); {
		case was == nil || was.Status == b.Status || b.StandsIn():
		case b.Status == compiler.Current:
			x.Revived = append(x.Revived, x.fact(b))
		case b.Status == compiler.Retracted:
			x.Retracted = append(x.Retracted, x.closure(b))
		case b.Status == compiler.Ended:
			x.Ended = append(x.Ended, x.closure(b))
		case b.Status == compiler.Superseded:
			heir := b.Successor
			for heir.Successor != nil {
				heir = heir.Successor
			}
			// A section that only moved in its file is issued again word for word.
			if heirs[heir] = true; !b.Is(event.ShapeSection) || b.Content != heir.Content || b.Home() != heir.Home() {
				x.Superseded = append(x.Superseded, Replacement{x.fact(b), x.fact(heir)})
			}
		}
	}
	for _, b := range after {
		switch {
		case x.before.find(b) != nil || heirs[b] || b.Status == compiler.Extracted || b.StandsIn():
		case b.Status != compiler.Current, b.IsNote() && b.Integration() == event.Skipped: // no compile will take that up
			x.History = append(x.History, x.fact(b))
		case b.IsNote():
			x.Notes = append(x.Notes, x.fact(b))
		default:
			added := x.fact(b)
			for _, p := range compiler.Pairs(b.Guesses(), func(name string) *compiler.Belief { return named[name] }) {
				if p.Probable && p.Older.IsCurrent() {
					added.Was = append(added.Was, fact.Dated{ID: p.Older.Name, Text: p.Older.Content, ValidFrom: p.Older.From, From: fact.Team})
				}
			}
			x.Added = append(x.Added, added)
		}
	}
	for _, b := range before {
		if x.after.find(b) == nil && !b.StandsIn() {
			x.Removed = append(x.Removed, x.fact(b))
		}
	}
}

// credit notes the outcomes that b has gained, and a new confirmation.
func (x *comparison) credit(b *compiler.Belief) {
	var credit compiler.Credit
	var confirmed *event.Event
	if was := x.before.find(b); was != nil {
		credit, confirmed = was.Credit, was.Confirmed
	} else if b.Rewords != nil {
		credit, confirmed = inherited(b)
	}
	wins, uses := b.Credit.Wins-credit.Wins, b.Credit.Uses-credit.Uses
	if shared := b.ACM != nil && b.Successor != nil; uses > 0 && !b.StandsIn() && !shared { // a later version shows it
		x.Credited = append(x.Credited, Credit{x.fact(b), wins, uses - wins, b.Credit.Reliability(), x.author(b.Outcomes[len(b.Outcomes)-1])})
	}
	if e := b.Confirmed; e != nil && !b.StandsIn() && (confirmed == nil || event.Compare(e, confirmed) > 0) {
		x.Confirmed = append(x.Confirmed, Closure{x.fact(b), e.Content, x.author(e)})
	}
}

// inherited returns the credit and confirmation that a rewording was written with.
func inherited(b *compiler.Belief) (credit compiler.Credit, confirmed *event.Event) {
	for _, e := range b.Outcomes {
		if event.Compare(e, b.Event) < 0 {
			credit = credit.After(e.Result)
		}
	}
	if b.Confirmed != nil && event.Compare(b.Confirmed, b.Event) < 0 {
		confirmed = b.Confirmed
	}
	return credit, confirmed
}

// objections notes the new objections to facts that stay current.
func (x *comparison) objections(added []*event.Event, after []*compiler.Belief) {
	against := make(map[string][]*event.Event)
	for _, e := range added {
		if e.Kind == event.Objection && len(e.Targets) > 0 {
			against[e.Targets[0]] = append(against[e.Targets[0]], e)
		}
	}
	for _, b := range after {
		for _, e := range against[b.Name] {
			if b.Status == compiler.Current {
				x.Objections = append(x.Objections, Closure{x.fact(b), e.Content, x.author(e)})
			}
		}
	}
}

func (x *comparison) conflicts(after []*compiler.Belief) {
	seen := make(map[*compiler.Belief]bool)
	for _, b := range after {
		if b.Conflict == nil || seen[b] {
			continue
		}
		c := Conflict{Subject: b.Subject, Key: b.Key, Page: b.Path}
		first, known := x.before.find(b), true
		for _, rival := range b.Conflict {
			was, side := x.before.find(rival), "base"
			if was == nil {
				side = "head"
			}
			seen[rival], known = true, known && first != nil && slices.Contains(first.Conflict, was)
			c.Facts = append(c.Facts, Rival{x.fact(rival), side, wording.Command("forget", naming.Brief(rival.Name))})
		}
		if !known {
			x.Conflicts = append(x.Conflicts, c)
		}
	}
}

func (x *comparison) fact(b *compiler.Belief) Fact {
	f := Fact{Ref: fact.RefOf(b), Kind: "fact", Status: b.Status, Author: x.author(b.Stated().Event)}
	f.Ingested = b.Kind == event.Fact && (!b.Is(event.ShapeStatement) || b.Origin != nil && b.SourceType != naming.Compaction)
	switch {
	case b.StandsIn():
		f.Kind, f.Text = "purged", ""
	case b.IsNote():
		f.Kind = "note"
	case b.Is(event.ShapeProse):
		f.Kind, f.Text = "prose", b.Content
	case b.Is(event.ShapeSection):
		f.Kind, f.Heading = "section", strings.Join(b.Section.Headings, " › ")
	case b.Is(event.ShapeTurn):
		f.Kind = "turn"
	}
	return f
}

func (x *comparison) closure(b *compiler.Belief) Closure {
	return Closure{x.fact(b), b.Closer.Content, x.author(b.Closer)}
}

func (x *comparison) author(e *event.Event) Author {
	return Author{e.Actor, e.Tier(), e.Source, x.seal(e)}
}
