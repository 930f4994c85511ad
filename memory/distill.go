package memory

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/distill"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/plan"
	"github.com/engram9/engram9/internal/textfile"
	"github.com/engram9/engram9/internal/transcript"
)

// A Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"` // "user" if empty; nothing is kept from a role other than that and "assistant"
	Content string `json:"content"`
}

// A Conversation is messages that are about to be dropped.
type Conversation struct {
	ID       string // for messages whose transcript names no conversation
	Messages []Message
	Reader   io.Reader   // a transcript or plain text, read after Messages; may be nil
	Ended    bool        // it is over, so lessons may be drawn from it
	Trust    event.Trust // the highest tier that anything gets; T1 if zero
	Actor    string      // who the user is; git's user name if empty
}

// Distilled says what [Store.Distill] kept.
type Distilled struct {
	Messages   int      `json:"messages"`   // how many were read
	Facts      []string `json:"facts"`      // the ids in Details
	Duplicates int      `json:"duplicates"` // durable things that the store had already
	Written
	Details []Kept `json:"details"` // one for each new fact
}

// Kept is a new fact from a conversation.
type Kept struct {
	Placed
	Kind string `json:"kind"` // decision, preference, correction, constraint, procedure or lesson
}

// Distill records the durable things in a conversation, with any secrets in them
// redacted, and nothing else of it. Reading it again adds only what is new.
func (s *Store) Distill(ctx context.Context, c Conversation) (Distilled, error) {
	if c.Trust < 0 || c.Trust > event.T3 {
		return Distilled{}, fault.Usage("trust tier %d is not 1, 2 or 3", c.Trust)
	}
	var d distill.Distiller
	for _, m := range c.Messages {
		d.Add(transcript.Message{Role: distill.ParseRole(m.Role), Text: m.Content})
	}
	if c.Reader != nil {
		if err := s.readConversation(c.Reader, d.Add); err != nil {
			return Distilled{}, err
		}
	}
	talk := plan.Talk{Findings: d.Findings(), ID: strings.ToValidUTF8(strings.TrimSpace(c.ID), ""), Ended: c.Ended, Trust: c.Trust}
	s.mu.Lock()
	defer s.mu.Unlock()
	var kept []plan.Kept
	w, err := s.write(ctx, func(p *plan.Planner) error {
		talk.Actor = cmp.Or(c.Actor, s.store.User(ctx))
		kept = p.Distill(talk)
		return nil
	})
	result := Distilled{Messages: d.Messages, Facts: []string{}, Written: w, Details: []Kept{}}
	for _, k := range kept {
		if k.Duplicate {
			result.Duplicates++
			continue
		}
		placed := remembered(nil, []plan.Outcome{k.Outcome}).Details[0]
		result.Facts, result.Details = append(result.Facts, placed.ID), append(result.Details, Kept{placed, string(k.Kind)})
	}
	return result, err
}

func (s *Store) readConversation(r io.Reader, visit func(transcript.Message)) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return fault.Usage("%w", err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return fault.Usage("%w", err)
	}
	for _, m := range distill.Plain(text) {
		visit(m)
	}
	return nil
}
