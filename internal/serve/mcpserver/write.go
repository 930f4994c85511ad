package mcpserver

import (
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

type writeArgs struct {
	Content    string     `json:"content" jsonschema:"one statement that makes sense alone, with its reason if known"`
	Subject    string     `json:"subject,omitempty" jsonschema:"what it is about, such as api or people/alice; reuse those that results show"`
	Key        string     `json:"key,omitempty" jsonschema:"the subject's single-valued attribute that it gives, such as port; a new value replaces the old"`
	Type       memoryType `json:"type,omitempty" jsonschema:"a fact, something that happened, a how-to, or a reminder"`
	Supersedes list       `json:"supersedes,omitempty" jsonschema:"ids of facts that it replaces; a person must agree to lose one of theirs"`
	Path       list       `json:"path,omitempty" jsonschema:"code that it is about: a folder, FILE or FILE#Symbol"`
	When       string     `json:"when,omitempty" jsonschema:"for a reminder: the date, path or situation that brings it up"`
	Pin        bool       `json:"pin,omitempty" jsonschema:"not available: only a person pins"`
	Scope      string     `json:"scope,omitempty" jsonschema:"leave out, or global to propose it for all of the user's projects"`
}

type writeResult struct {
	reply
	Results    []placed `json:"results"`
	MayReplace []string `json:"may_replace"`
	Similar    []item   `json:"similar"`
	written
}

type placed struct {
	Op string `json:"op"`
	item
	Page       string   `json:"page,omitempty"`
	Supersedes []item   `json:"supersedes,omitempty"`
	Conflicts  []item   `json:"conflicts,omitempty"`
	Tied       []string `json:"tied,omitempty"`
}

func (w *writeResult) shrink() bool {
	return dropLast(&w.reply, &w.Results, 1) || dropLast(&w.reply, &w.Similar, 0) ||
		dropLast(&w.reply, &w.Results[0].Supersedes, 0) || dropLast(&w.reply, &w.Results[0].Conflicts, 0)
}

// ops are Helix's names, and one that it lacks.
var ops = map[report.Op]string{report.Added: "ADD", report.Superseded: "SUPERSEDE", report.Duplicate: "NOOP", report.Conflict: "CONFLICT"}

func placedOf(p report.Placed) placed {
	return placed{ops[p.Op], itemOf(p.Ref, shortText), p.Page, itemsOf(p.Supersedes), itemsOf(p.Conflicts), p.Tied[:min(len(p.Tied), maxMentions)]}
}

func write(ctx context.Context, c *call, in writeArgs) (result, error) {
	if err := c.writeIn(in.Scope); err != nil {
		return nil, err
	}
	out := &writeResult{MayReplace: []string{}, Similar: []item{}}
	if echoed := c.echoed(ctx, in.Content); len(echoed) > 0 {
		for _, f := range echoed {
			out.Results = append(out.Results, placedOf(report.Placed{Ref: f, Op: report.Duplicate}))
		}
		out.Next = "that text came from memory, so nothing was written; if it helped, call memory_outcome"
		return out, nil
	}
	trust, err := c.trustOf(ctx, in.Content)
	if err != nil {
		return nil, err
	}
	r, err := c.store.Remember(ctx, memory.Statement{
		Text: in.Content, Subject: in.Subject, Key: in.Key, Type: event.MemoryType(in.Type), Supersedes: in.Supersedes,
		Paths: in.Path, When: in.When, Pin: in.Pin, Trust: trust, Actor: c.actor,
	})
	c.notice(r.Notices...)
	if err != nil {
		return nil, err
	}
	for _, p := range r.Details {
		out.Results = append(out.Results, placedOf(p))
	}
	out.written, out.Similar, out.MayReplace = writtenOf(r.Written), c.similar(ctx, r), r.MayReplace[:min(len(r.MayReplace), maxMentions)]
	if in.Pin {
		c.notice(memory.Notice{Message: "it is not pinned, as only a person pins; the user can, by stating it at the command line with remember --pin"})
	}
	switch {
	case slices.ContainsFunc(r.Details, objected):
		out.Next = awaitsPerson
	case r.Op == report.Pending:
		out.Next = "saved as a note, which search finds now and a model will make facts of; you are done"
	case r.Op == report.Conflict:
		out.Next = "this conflicts with a more trusted fact, which it did not replace: both are current, and flagged for review. " +
			"Ask the user which holds. If yours does, they settle it with the command engram9 review; if not, memory_forget yours"
	case len(out.MayReplace) > 0:
		out.Next = "this probably replaces the facts in may_replace, which are now shown under it as possibly outdated. " +
			"If it does, write it again with those ids in supersedes; if both hold, the user can say so with the command engram9 review keep"
	case len(out.Similar) > 0:
		out.Next = "if this makes a similar fact untrue, write it again with that id in supersedes; otherwise you are done"
	}
	return out, nil
}

func objected(p report.Placed) bool { return len(p.ObjectedTo) > 0 }

const awaitsPerson = "an agent cannot replace or forget a person's fact, so theirs stands and you should go by it. " +
	"Your view is saved and waits for a person: tell the user, who settles it with the command engram9 review"

// similar returns the other current facts that a write may have outdated. The write
// stands whatever happens here.
func (c *call) similar(ctx context.Context, r report.Remembered) []item {
	shown, facts := slices.Clone(r.Facts), slices.Clone(r.Similar)
	for _, f := range facts {
		shown = append(shown, f.ID)
	}
	for _, p := range r.Details[:min(len(r.Details), maxMentions)] {
		for _, rival := range p.Conflicts {
			shown = append(shown, rival.ID)
		}
		hits, err := c.store.Similar(ctx, p.Ref, maxMentions)
		if err != nil {
			c.notice(memory.Notice{Message: "saved, but similar facts could not be listed: " + err.Error()})
		}
		for _, h := range hits {
			if !slices.Contains(shown, h.ID) {
				shown, facts = append(shown, h.ID), append(facts, h.Ref)
			}
		}
	}
	return itemsOf(facts)
}

// trustOf keeps a second-hand fact from gaining trust when an agent repeats it word for word.
func (c *call) trustOf(ctx context.Context, text string) (event.Trust, error) {
	hits, err := c.store.Similar(ctx, memory.Fact{Text: text}, maxMentions)
	for _, h := range hits {
		if h.Trust > agentTrust && strings.EqualFold(squeezed(h.Text), squeezed(text)) {
			return h.Trust, err
		}
	}
	return agentTrust, err
}
