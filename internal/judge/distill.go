package judge

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/judge/conversation"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/report"
)

// A Distill records the durable things in a conversation.
type Distill struct {
	Talk     conversation.Talk // but for its findings
	Messages []transcript.Message
	Input    input.Conversation // read after Messages, if it has a reader
	Model    model.Model        // that picks them; nil for the built-in rules, which also step in if it fails
}

// Run reads the conversation, and records what is new in it.
func (c Distill) Run(ctx context.Context, call *store.Call) (report.Distilled, error) {
	var distiller distill.Distiller
	var said []transcript.Message // for a model
	add := func(m transcript.Message) {
		if distiller.Add(m); c.Model != nil && !m.Headless {
			if m.Text = distill.Own(m); m.Text != "" {
				said = append(said, m)
			}
		}
	}
	for _, m := range c.Messages {
		add(input.WithoutSecrets(m))
	}
	if c.Input.Reader != nil {
		notices, err := c.Input.Read(distill.Plain, add)
		if err != nil {
			return report.Distilled{}, err
		}
		for _, n := range notices {
			call.Notify(n)
		}
	}
	c.Talk.Findings = distiller.Findings()
	r, err := c.record(ctx, call, said)
	r.Messages = distiller.Messages
	return r, err
}

// record writes what the model draws from said or, failing that, the talk's findings.
func (c Distill) record(ctx context.Context, call *store.Call, said []transcript.Message) (report.Distilled, error) {
	talk := c.Talk
	var read reading
	if len(said) > 0 {
		var err error
		if read, err = readByModel(ctx, call, c.Model, talk, said); ctx.Err() != nil {
			return report.Distilled{}, ctx.Err()
		} else if err != nil {
			read = reading{}
			call.Notify(fault.New("used the built-in rules instead of the model: %w", err).Next("%s", cmp.Or(fault.Hint(err), "distill it again once the model answers")))
		}
	}

	r := report.Distilled{Facts: []string{}, Details: []report.Kept{}, Model: read.Model}
	var kept []conversation.Kept
	var err error
	r.Written, err = Record(ctx, call, func(d *Draft) error {
		if talk.Actor = d.Actor(ctx, talk.Actor); read.Model == "" {
			kept = conversation.Distill(d.Plan, talk)
		} else {
			kept, r.Dropped = read.keep(d.Plan, talk)
		}
		return nil
	})
	noteDropped(call, r.Dropped)
	for _, k := range kept {
		if k.Duplicate {
			r.Duplicates++
			continue
		}
		p := placed(k.Outcome)
		r.Facts, r.Details = append(r.Facts, p.ID), append(r.Details, report.Kept{Placed: p, Kind: string(k.Kind)})
	}
	return r, err
}

// A reading is what the ingest model made of a conversation.
type reading struct {
	id       string // of the conversation, for messages that name none
	messages []conversation.Said
	plan.Proposals
}

// readByModel puts to the ingest model those of messages that it has not had.
func readByModel(ctx context.Context, call *store.Call, m model.Model, talk conversation.Talk, messages []transcript.Message) (r reading, err error) {
	err = call.Read(ctx, func(st *store.Store, tx *cache.Tx) (err error) {
		redact := st.Outgoing()
		r.id = cmp.Or(talk.ID, naming.Hash(redact(opening(messages)), 12))
		clean := slices.Clone(messages)
		for i, m := range clean {
			clean[i].Text, clean[i].Conversation = redact(m.Text), redact(cmp.Or(m.Conversation, r.id))
		}
		r.messages, err = conversation.Unread(tx, clean, talk.Ended)
		return err
	})
	if err != nil {
		return r, err
	}
	notes := make([]agent.Note, len(r.messages))
	for i, m := range r.messages {
		notes[i] = agent.Note{ID: m.Mark, Speaker: string(m.Role), Text: m.Text}
		if !m.Time.IsZero() {
			notes[i].Date = when.LocalDate(m.Time)
		}
	}
	r.Proposals, err = propose(ctx, call, m, notes)
	return r, err
}

// opening returns the start of a conversation, which stays the same as it grows. It goes
// past a greeting or a stock prompt, or all that begin so would share three lessons.
func opening(messages []transcript.Message) (text string) {
	for i, m := range messages {
		if text += m.Text + "\n"; i > 0 && len(text) >= 80 {
			break
		}
	}
	return text
}

// keep plans the model's facts, and of the rules' findings only those that come from
// what a model is not sent: tool calls, and other sessions.
func (r reading) keep(p *plan.Planner, talk conversation.Talk) ([]conversation.Kept, []report.DroppedProposal) {
	talk.ID = r.id
	talk.Findings = slices.DeleteFunc(slices.Clone(talk.Findings), func(f distill.Finding) bool {
		return f.Role != transcript.Tool && f.Kind != distill.Recurring
	})
	kept, rejected := conversation.DistillProposals(p, talk, r.messages, r.Proposals)
	return append(kept, conversation.Distill(p, talk)...), droppedProposals(p, slices.Concat(r.Rejected, rejected))
}
