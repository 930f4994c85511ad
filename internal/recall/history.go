package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/recall/timeline"
	"github.com/engram9/engram9/internal/store/signers"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// A History is memory.History, which documents its fields.
type History struct {
	Subject     string
	Entries     []fact.Entry
	Transitions []fact.Transition
	Summary     string
	Arcs        []fact.Arc
	Chosen      *fact.Choice
	Lineage     []fact.Stage
}

// A story is what one source has under a name.
type story struct {
	timeline.Story
	source *snapshot
}

// stories returns what each source has under a name. If any knows the name itself, what
// its words only seem to describe elsewhere is left out.
func stories(sources []snapshot, name string, now time.Time) (all []story, err error) {
	var unknown error
	for i := range sources {
		switch s, err := timeline.Of(sources[i].tx, name, now); {
		case errors.Is(err, timeline.ErrUnknown):
			unknown = cmp.Or(unknown, err)
		case err != nil:
			return nil, err
		default:
			all = append(all, story{s, &sources[i]})
		}
	}
	if len(all) == 0 {
		return nil, unknown
	}
	if slices.ContainsFunc(all, func(s story) bool { return !s.Loose }) {
		all = slices.DeleteFunc(all, func(s story) bool { return s.Loose })
	}
	return all, nil
}

// History returns every belief about a subject, or one fact with what it replaced and what replaced it.
func (r Reader) History(ctx context.Context, name string) (History, error) {
	return read(ctx, r.Sources, func(sources []snapshot) (History, error) {
		all, err := stories(sources, name, time.Now())
		if err != nil {
			return History{}, err
		}
		h := History{Subject: all[0].Subject, Entries: []fact.Entry{}, Transitions: []fact.Transition{}, Arcs: []fact.Arc{}, Lineage: []fact.Stage{}}
		if all[0].Loose {
			if h.Chosen = new(fact.Choice); all[0].Fact != nil {
				h.Chosen.Fact = new(fact.RefOf(all[0].Fact))
			}
		}
		for _, s := range all {
			if err := h.add(ctx, s); err != nil {
				return History{}, err
			}
		}
		slices.SortStableFunc(h.Entries, func(a, b fact.Entry) int { return a.ValidFrom.Compare(b.ValidFrom) })
		slices.SortStableFunc(h.Transitions, func(a, b fact.Transition) int { return a.ChangedAt.Compare(b.ChangedAt) })
		return h, nil
	})
}

func (h *History) add(ctx context.Context, s story) error {
	records, err := s.executionRecords()
	if err != nil {
		return err
	}
	proofs, err := signers.Proofs(ctx, s.source.store.Folder, s.source.tx, append(eventsOf(s.Beliefs), records...))
	if err != nil {
		return err
	}
	entries, err := s.source.entries(s.Beliefs, proofs)
	h.Entries = append(h.Entries, entries...)
	for _, b := range s.Beliefs {
		if next := b.Successor; next != nil {
			h.Transitions = append(h.Transitions, fact.Transition{
				From: b.Content, To: next.Content, ChangedAt: b.To, FromID: b.Name, ToID: next.Name, Reason: timeline.Reason(b.Content, next.Content),
			})
		}
	}
	for _, arc := range timeline.Arcs(s.Beliefs) {
		h.Arcs, h.Summary = append(h.Arcs, arc), strings.TrimPrefix(h.Summary+"\n"+arc.Summary, "\n")
	}
	elsewhere := func(id string) bool {
		return !slices.ContainsFunc(entries, func(e fact.Entry) bool { return e.ID == id })
	}
	for _, e := range records {
		h.Lineage = append(h.Lineage, fact.Stage{
			ID: e.ID, Kind: e.Kind, Text: e.Content, Actor: e.Actor, At: e.Timestamp,
			Memories: slices.DeleteFunc(slices.Clone(e.Targets), elsewhere), Proof: proofOf(e, proofs),
		})
	}
	return err
}

// executionRecords returns the records about those beliefs that are execution memories, oldest first.
func (s story) executionRecords() (records []*event.Event, err error) {
	for _, b := range s.Beliefs {
		if b.ACM == nil {
			continue
		}
		on, err := s.source.tx.Log.RecordsOn(b.ID)
		if err != nil {
			return nil, err
		}
		records = append(records, on...)
	}
	slices.SortFunc(records, event.Compare)
	return slices.CompactFunc(records, func(a, b *event.Event) bool { return a.ID == b.ID }), nil
}

// eventsOf returns what stated some beliefs, and what closed them.
func eventsOf(beliefs []*compiler.Belief) (events []*event.Event) {
	for _, b := range beliefs {
		if events = append(events, b.Event); b.Closer != nil {
			events = append(events, b.Closer)
		}
	}
	return events
}

func (s *snapshot) entries(beliefs []*compiler.Belief, proofs map[*event.Event]signers.Proof) ([]fact.Entry, error) {
	items, err := check(s.lookedUp(beliefs...), purpose{now: time.Now()})
	entries := make([]fact.Entry, len(items))
	for i, it := range items {
		b := it.belief
		e := fact.Entry{Item: it.Item, Conflict: it.Flagged("conflict"), Proof: proofOf(b.Event, proofs)}
		if c := b.Closer; c != nil {
			e.Closed = &fact.Closure{ID: c.ID, Reason: c.Content, Actor: c.Actor, At: c.Timestamp, Proof: proofOf(c, proofs)}
		}
		if b.Status == compiler.Purged { // who stated it went with its text
			e.Actor, e.Closed = "", &fact.Closure{ID: b.ID, Reason: b.Purged.Reason, Actor: b.Actor, At: b.Timestamp, Proof: e.Proof}
		}
		entries[i] = e
	}
	return entries, err
}

func proofOf(e *event.Event, proofs map[*event.Event]signers.Proof) fact.Proof {
	p := proofs[e]
	return fact.Proof{
		Via: e.Via, SignerName: p.Seal.Name, Byline: wording.Byline(e.Actor, string(e.Via), p.Seal.Name),
		Commit: string(p.Commit.ID), Signed: p.Seal.Good, Seal: verdict(p.Seal), Signer: p.Seal.Signer, SignerListed: p.Seal.Listed,
		CommitSignature: verdict(p.CommitSigned), Shallow: p.Commit.Truncated,
	}
}

func verdict(s signers.Signature) fact.Verdict {
	switch {
	case s.Good:
		return fact.Good
	case s.Unchecked:
		return fact.Unchecked
	case s.Present:
		return fact.Bad
	}
	return fact.Unsigned
}
