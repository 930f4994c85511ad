package memory

import (
	"context"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/timeline"
)

// A History is how belief about something has changed.
type History struct {
	Subject     string       `json:"subject"`
	Entries     []Entry      `json:"entries"`     // oldest first
	Transitions []Transition `json:"transitions"` // oldest first
}

// An Entry is one belief, and the proof of who recorded it.
type Entry struct {
	Fact
	Status    compiler.Status `json:"status"` // current, superseded, ended, retracted or purged
	ValidFrom time.Time       `json:"valid_from"`
	ValidTo   *time.Time      `json:"valid_to"`
	Actor     string          `json:"actor"`
	Trust     event.Trust     `json:"trust_tier"`
	Heading   string          `json:"heading"`
	Conflict  bool            `json:"conflict"`
	Proof
	Closed *Closure `json:"closed"` // set if it was retracted, ended or purged
}

// A Closure is the retraction, end or purge of a belief.
type Closure struct {
	ID     string    `json:"id"`
	Reason string    `json:"reason"`
	Actor  string    `json:"actor"`
	At     time.Time `json:"at"` // when it was recorded
	Proof
}

// A Proof ties an event to a key and a commit.
type Proof struct {
	Commit string `json:"commit"` // that added its log file; "" until there is one
	Signed bool   `json:"signed"` // its log file's seal holds

	Seal            Verdict `json:"seal"`
	Signer          string  `json:"signer"`        // the fingerprint of the key behind a good seal
	SignerListed    bool    `json:"signer_listed"` // that key is in the store's signers/
	CommitSignature Verdict `json:"commit_signature"`
	Shallow         bool    `json:"shallow"` // the clone's history begins at Commit, so the true one may be older
}

// A Verdict is the result of checking a signature.
type Verdict string

const (
	Good     Verdict = "good"
	Bad      Verdict = "bad"
	Unsigned Verdict = "unsigned"
)

// A Transition is one belief giving way to another.
type Transition struct {
	From      string    `json:"from"` // the old text
	To        string    `json:"to"`   // the new text
	ChangedAt time.Time `json:"changed_at"`
	FromID    string    `json:"from_id"`
	ToID      string    `json:"to_id"`
}

// History returns every belief about a subject or, given an id or a unique suffix
// of one, that fact with what it replaced and what replaced it.
func (s *Store) History(ctx context.Context, subjectOrID string) (History, error) {
	var h History
	err := s.read(ctx, store.Quick, func(tx *cache.Tx) error {
		subject, beliefs, err := timeline.Of(tx, subjectOrID)
		if err != nil {
			return err
		}
		var events []*event.Event
		for _, b := range beliefs {
			if events = append(events, b.Event); b.Closer != nil {
				events = append(events, b.Closer)
			}
		}
		proofs, err := s.store.Proofs(ctx, tx, events)
		h = history(subject, beliefs, proofs)
		return err
	})
	return h, err
}

func history(subject string, beliefs []*compiler.Belief, proofs map[*event.Event]store.Proof) History {
	h := History{Subject: subject, Entries: []Entry{}, Transitions: []Transition{}}
	for _, b := range beliefs {
		e := Entry{
			Fact: factOf(b), Status: b.Status, ValidFrom: b.From, ValidTo: optional(b.To), Actor: b.Actor, Trust: b.Best,
			Heading: heading(b.Event), Conflict: b.Conflict != nil, Proof: proofOf(proofs[b.Event]),
		}
		if c := b.Closer; c != nil {
			e.Closed = &Closure{ID: c.ID, Reason: c.Content, Actor: c.Actor, At: c.Timestamp, Proof: proofOf(proofs[c])}
		}
		if b.Status == compiler.Purged { // who stated it went with its text
			e.Actor, e.Closed = "", &Closure{ID: b.ID, Reason: b.Purged.Reason, Actor: b.Actor, At: b.Timestamp, Proof: e.Proof}
		}
		h.Entries = append(h.Entries, e)
		if next := b.Successor; next != nil {
			h.Transitions = append(h.Transitions, Transition{From: b.Content, To: next.Content, ChangedAt: b.To, FromID: b.Name, ToID: next.Name})
		}
	}
	slices.SortStableFunc(h.Transitions, func(a, b Transition) int { return a.ChangedAt.Compare(b.ChangedAt) })
	return h
}

func proofOf(p store.Proof) Proof {
	return Proof{
		Commit: string(p.Commit.ID), Signed: p.Seal.Good, Seal: verdict(p.Seal), Signer: p.Seal.Signer, SignerListed: p.Seal.Listed,
		CommitSignature: verdict(p.CommitSigned), Shallow: p.Commit.Truncated,
	}
}

func verdict(s store.Signature) Verdict {
	switch {
	case s.Good:
		return Good
	case s.Present:
		return Bad
	}
	return Unsigned
}
