package plan

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Move says where facts are to go, and on whose word.
type Move struct {
	Subject string
	Type    event.MemoryType // each fact's own if empty
	Page    string           // that of the subject and type if empty
	By      string

	undoes *event.Event // the copy that it takes back, if any
}

// Move plans the move of b, a current statement, with the earlier values that it replaced.
// It keeps all that is known of them. The result is b in its new place, or b itself if it
// is there already. After an error, nothing has been planned.
func (f *Facts) Move(b *compiler.Belief, to Move) (*compiler.Belief, error) {
	id := naming.Brief(b.Name)
	switch {
	case !b.IsCurrent() && !b.IsNote():
		return nil, fault.New("%s is %s, and only a current fact can be moved", id, b.Status).Next("%q shows what is current", wording.Command("history", id))
	case !b.Plain() || b.ACM != nil:
		return nil, fault.New("%s is a note, or part of a document, a conversation or an execution, and cannot be moved by itself", id).
			Next("remember what it says under the other subject")
	case !f.p.owns(b):
		return nil, fault.Usage("%s is in another layer of memory than this write", id).Next("move the facts of one layer at a time")
	}
	to.Subject, to.By = f.p.RedactText(to.Subject), cmp.Or(f.p.RedactText(to.By), "unknown")
	e := f.moved(b, b.Statement, to)
	if err := Fits(e); err != nil {
		return nil, err
	}
	slug, page := naming.Home(e)
	if slug == b.Slug && page == b.Home() {
		return b, nil
	}
	for _, holder := range Current(f.beliefs.WithKey(slug, b.Key)) {
		if holder.Slug != b.Slug && naming.Gist(holder.Content) != naming.Gist(b.Content) &&
			!slices.ContainsFunc(b.Conflict, func(rival *compiler.Belief) bool { return slices.Contains(holder.Rewords, rival.Name) }) {
			return nil, fault.New("%s has another value for %q, so %s would be in conflict with it", e.Subject, b.Key, id).
				Next("choose another subject, or first %q", wording.Command("forget", naming.Brief(holder.Name)))
		}
	}
	earlier := make(map[*compiler.Belief][]*compiler.Belief)
	for _, old := range f.beliefs.Of(b.Slug) {
		// One that the new subject has too would take it into the past.
		if old.Successor != nil && old.Is(event.ShapeStatement) && f.p.owns(old) && (slug == b.Slug || LastCurrent(f.beliefs.Saying(slug, old.Content)) == nil) {
			earlier[old.Successor] = append(earlier[old.Successor], old)
		}
	}
	return f.moveWithPast(b, to, earlier), nil
}

// moveWithPast copies each statement of b, after those of what it replaced.
func (f *Facts) moveWithPast(b *compiler.Belief, to Move, earlier map[*compiler.Belief][]*compiler.Belief) (moved *compiler.Belief) {
	var replaced []*compiler.Belief
	for _, old := range earlier[b] {
		replaced = append(replaced, f.moveWithPast(old, to, earlier))
	}
	var copies []*event.Event
	for _, s := range b.Statements {
		// An undo leaves the twin that was here before the move.
		if native := s.MovedBy == "" && s.Undoes == ""; b.WasMoved(s) || to.undoes != nil && native && b.Left() != nil {
			continue
		}
		e := f.moved(b, s, to)
		f.stampCopy(e)
		same := f.Assert(e, slices.Concat(replaced, Filter(f.pastEquals(e), func(old *compiler.Belief) bool { return old != b })))
		if moved == nil || s.Name == b.Name {
			moved = same
		}
		copies = append(copies, e)
	}
	f.mergeAgain(copies)
	return cmp.Or(moved, b)
}

// mergeAgain keeps the copies of a merged belief together.
func (f *Facts) mergeAgain(copies []*event.Event) {
	e, differ := Automatic("They were merged before they were moved."), false
	for _, c := range copies {
		e.Targets, differ = append(e.Targets, c.ID), differ || naming.Gist(c.Content) != naming.Gist(copies[0].Content)
	}
	if differ {
		f.p.Add(&e, event.Merge)
	}
}

// moved returns the copy of s, a statement of b, in its new place.
func (f *Facts) moved(b *compiler.Belief, s compiler.Statement, to Move) *event.Event {
	e := copyOf(b, s)
	e.Subject, e.MemoryType, e.MovedBy = to.Subject, cmp.Or(to.Type, e.MemoryType, event.Semantic), to.By
	if to.By != Consolidator { // whose choice is one more guess
		e.Confidence = event.High
	}
	e.Page = cmp.Or(to.Page, naming.Page(e.MemoryType, e.Subject, e.Day()))
	f.placer.PreferAuthored(e, to.Type != "")
	if to.undoes != nil {
		e.Undoes = to.undoes.ID
	}
	return e
}

// copyOf returns s, a statement of b, as a new event that rewords it.
func copyOf(b *compiler.Belief, s compiler.Statement) *event.Event {
	e := *s.Event
	e.ID, e.Line, e.MovedBy, e.Undoes, e.ValidFrom, e.Code = "", nil, "", "", s.Since(), b.Ties()
	e.Supersedes, e.Rewords, e.SupersededBy = []string{s.Name}, []string{s.Name}, nil
	e.MayReplace, e.Resembles = nil, nil // on a new event, they would overrule later verdicts
	return &e
}

// stampCopy stamps e, and leaves it its speaker's protocol and zone.
func (f *Facts) stampCopy(e *event.Event) {
	via, offset := e.Via, e.UTCOffset
	f.p.Stamp(e, cmp.Or(e.Kind, event.Note))
	e.Via, e.UTCOffset = via, offset
}

// pastEquals returns what e must descend from, lest it fold into one of them and share its fate.
func (f *Facts) pastEquals(e *event.Event) []*compiler.Belief {
	if e.IsNote() {
		return nil
	}
	slug, _ := naming.Home(e)
	c := contentOf(e, e.Content, e.Page)
	same := f.beliefs.subject(slug).byContent[c]
	if !e.Is(event.ShapeStatement) {
		same = Filter(f.beliefs.Of(slug), func(b *compiler.Belief) bool {
			return !b.IsCurrent() && b.Origin != nil && e.Origin != nil && b.Origin.Place == e.Origin.Place && naming.Gist(b.Content) == c.gist
		})
	}
	return Heads(Filter(same, func(b *compiler.Belief) bool { return !b.IsCurrent() }))
}

// follow sends a placed statement after the fact that it repeats, or whose key it has, if that was moved.
func (f *Facts) follow(e *event.Event) {
	b := Last(f.beliefs.subject(naming.Slug(e.Subject)).movedAway, func(b *compiler.Belief) bool {
		return b.IsCurrent() && (e.Key != "" && naming.Key(e.Key) == naming.Key(b.Key) || e.MemoryType != event.Episodic && naming.Gist(e.Content) == naming.Gist(b.Content))
	})
	if b != nil && (e.Key == "" || LastCurrent(f.beliefs.WithKey(naming.Slug(e.Subject), e.Key)) == nil) {
		e.Subject, e.MemoryType, e.Page = b.Subject, b.MemoryType, b.Home()
	}
}

func (p *Planner) owns(b *compiler.Belief) bool { return p.Owns == nil || p.Owns(b) }
