package recall

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/recall/timeline"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/signers"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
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

// storyOf returns what the layers together have under a name. If that is only words, they
// choose in the widest layer where they describe anything.
func storyOf(sources []snapshot, name string, now time.Time) (timeline.Story, error) {
	var unknown error
	for _, source := range sources {
		s, err := timeline.Of(source.together, name, now)
		if !errors.Is(err, timeline.ErrUnknown) {
			return s, err
		}
		unknown = cmp.Or(unknown, err)
	}
	if naming.IsFollowed(name) {
		unknown = fault.New("%w %q in the log", timeline.ErrUnknown, name).
			Next("such an id is for the repository's own text: %q prints it, and git has its history", wording.Command("show", name))
	}
	return timeline.Story{}, unknown
}

// History returns every belief about a subject, or one fact with what it replaced and what replaced it.
func (r Reader) History(ctx context.Context, name string) (History, error) {
	return read(ctx, r.Sources, func(sources []snapshot) (History, error) {
		s, err := storyOf(sources, name, time.Now())
		if err != nil {
			return History{}, err
		}
		h := History{Subject: s.Subject, Transitions: []fact.Transition{}, Arcs: []fact.Arc{}, Lineage: []fact.Stage{}}
		if s.Loose {
			if h.Chosen = new(fact.Choice); s.Fact != nil {
				h.Chosen.Fact = new(fact.RefOf(s.Fact))
			}
		}
		err = h.tell(ctx, &sources[0], s)
		slices.SortStableFunc(h.Entries, func(a, b fact.Entry) int { return a.ValidFrom.Compare(b.ValidFrom) })
		slices.SortStableFunc(h.Transitions, func(a, b fact.Transition) int { return a.ChangedAt.Compare(b.ChangedAt) })
		return h, err
	})
}

func (h *History) tell(ctx context.Context, source *snapshot, s timeline.Story) error {
	records, err := executionRecords(source.tx.Log, s.Beliefs)
	if err != nil {
		return err
	}
	proofs := make(map[*event.Event]signers.Proof)
	for _, l := range slices.Backward(source.layers) { // so that the widest has the last word
		found, err := signers.Proofs(ctx, l.Store.Folder, l.Tx, append(eventsOf(s.Beliefs), records...))
		if maps.Copy(proofs, found); err != nil {
			return err
		}
	}
	h.Entries, err = source.entries(s.Beliefs, proofs)
	for _, b := range s.Beliefs {
		if next := b.Successor; next != nil {
			h.Transitions = append(h.Transitions, fact.Transition{
				From: b.Content, To: next.Content, ChangedAt: cmp.Or(b.To, next.From), FromID: b.Name, ToID: next.Name,
				Reason: timeline.Reason(b.Content, next.Content), Guess: s.Guesses[b],
			})
		}
	}
	for _, arc := range s.Arcs() {
		h.Arcs, h.Summary = append(h.Arcs, arc), strings.TrimPrefix(h.Summary+"\n"+arc.Summary, "\n")
	}
	elsewhere := func(id string) bool {
		return !slices.ContainsFunc(h.Entries, func(e fact.Entry) bool { return e.ID == id })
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
func executionRecords(log *cache.Log, beliefs []*compiler.Belief) (records []*event.Event, err error) {
	for _, b := range beliefs {
		if b.ACM == nil {
			continue
		}
		on, err := log.RecordsOn(b.ID)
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
		if events = append(events, b.Stated().Event); b.Closer != nil {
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
		e := fact.Entry{Item: it.Item, Conflict: it.Flagged("conflict"), Proof: proofOf(b.Stated().Event, proofs)}
		for _, o := range b.Outcomes {
			if o.Inferred() {
				e.Inferred = append(e.Inferred, fact.Inference{Result: o.Result, Why: o.Content, At: o.Timestamp})
			}
		}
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
