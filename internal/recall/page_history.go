package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/signers"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// PageHistories returns every page with all that the log says of it, in order of path.
func (r Reader) PageHistories(ctx context.Context) ([]fact.PageHistory, error) {
	return read(ctx, r.Sources[:1], func(team []snapshot) ([]fact.PageHistory, error) {
		s := &team[0]
		pages, err := s.tx.Pages.All()
		if err != nil {
			return nil, err
		}
		texts, err := s.store.Texts(s.tx, pages)
		if err != nil {
			return nil, err
		}
		beliefs := make([][]*compiler.Belief, len(pages))
		for i, p := range pages {
			around, err := s.tx.Beliefs.On(p.Path)
			if err != nil {
				return nil, err
			}
			beliefs[i] = slices.DeleteFunc(around, func(b *compiler.Belief) bool { return b.Path != p.Path })
		}
		var events []*event.Event
		for _, b := range slices.Concat(beliefs...) {
			events = slices.AppendSeq(events, maps.Keys(changesTo(b)))
		}
		proofs, err := signers.Proofs(ctx, s.store.Folder, s.tx, events)
		all := make([]fact.PageHistory, len(pages))
		for i := 0; i < len(pages) && err == nil; i++ {
			all[i] = historyOf(beliefs[i], proofs)
			all[i].Listing, all[i].Markdown = listingOf(pages[i]), texts[pages[i].Path]
			all[i].Entries, err = s.entries(beliefs[i], proofs)
		}
		return all, err
	})
}

// historyOf returns what has happened to the beliefs of one page.
func historyOf(beliefs []*compiler.Belief, proofs map[*event.Event]signers.Proof) fact.PageHistory {
	h := fact.PageHistory{Successors: map[string]string{}, Changes: []fact.Change{}, Uses: []fact.Use{}, Left: []string{}}
	archivings := make(map[string]bool) // each is told once, and not for every fact
	for _, b := range beliefs {
		if h.Left = append(h.Left, b.Left()...); b.Successor != nil {
			h.Successors[b.Name] = b.Successor.Name
		}
		for _, e := range b.Outcomes {
			h.Uses = append(h.Uses, fact.Use{Outcome: e.ID, Fact: b.Name, Success: e.Result == event.Success, At: e.Timestamp})
		}
		changes := changesTo(b)
		for _, e := range slices.SortedFunc(maps.Keys(changes), event.Compare) {
			if archivings[e.ID] {
				continue
			}
			archivings[e.ID] = changes[e] == fact.Archived
			c := fact.Change{
				ID: e.ID, Kind: changes[e], Fact: b.Name, Recorded: e.Timestamp, Seq: e.Seq,
				Actor: cmp.Or(e.MovedBy, e.Actor), Model: e.Model, Proof: proofOf(e, proofs),
			}
			if e.Is(event.ShapeMark) && e.Undoes == "" {
				c.Reason = e.Content
			} else if e.MovedBy != "" {
				c.Byline = wording.Byline(e.MovedBy, "", c.SignerName)
			}
			h.Changes = append(h.Changes, c)
		}
	}
	h.Left = slices.Compact(slices.Sorted(slices.Values(h.Left)))
	return h
}

// changesTo returns the events that made b what it is.
func changesTo(b *compiler.Belief) map[*event.Event]fact.ChangeKind {
	changes := make(map[*event.Event]fact.ChangeKind)
	for _, s := range b.Statements {
		switch {
		case s.MovedBy != "":
			changes[s.Event] = fact.Moved
		case s.Undoes != "":
			changes[s.Event] = fact.Restored
		default:
			changes[s.Event] = fact.Stated
		}
	}
	switch e := b.Closer; {
	case e == nil:
	case e.Undoes != "":
		changes[e] = fact.Undone
	case e.Kind == event.Retract:
		changes[e] = fact.Retracted
	default:
		changes[e] = fact.Ended
	}
	// A rewording inherits a confirmation, which is told of the text that was checked.
	if e := b.Confirmed; e != nil && slices.ContainsFunc(b.Names(), func(name string) bool { return slices.Contains(e.Targets, name) }) {
		changes[e] = fact.Confirmed
	}
	if e := b.Archiving.Reason; e != nil {
		changes[e] = fact.Archived
	}
	return changes
}
