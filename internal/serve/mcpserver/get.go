package mcpserver

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory/fact"
)

type getArgs struct {
	ID     string `json:"id" jsonschema:"an item's id, a subject, or a page's path"`
	Offset int    `json:"offset,omitempty" jsonschema:"next_offset from the last reply, to read on"`
}

type getResult struct {
	reply
	Memory     record `json:"memory"`
	NextOffset int    `json:"next_offset,omitempty"`

	text   string // all of it
	offset int
}

type record struct {
	item
	Scope        fact.Scope      `json:"scope"`
	Status       compiler.Status `json:"status"`
	Heading      string          `json:"heading,omitempty"`
	Flags        []string        `json:"flags,omitempty"`
	Drift        string          `json:"drift,omitempty"`
	AppliesTo    []string        `json:"applies_to,omitempty"`
	SupersededBy string          `json:"superseded_by,omitempty"`
	Conflicts    []item          `json:"conflicts,omitempty"`
	paired
	*provenance
}

// show takes at most size bytes of the text, in whole characters.
func (g *getResult) show(size int) {
	part := portion(g.text, g.offset, size)
	if g.Memory.Content, g.NextOffset = part, 0; g.offset+len(part) < len(g.text) {
		g.NextOffset = g.offset + len(part)
	}
}

func (g *getResult) shrink() bool {
	if len(g.Memory.Content) <= shortText {
		return dropLast(&g.reply, &g.Memory.Conflicts, 0)
	}
	g.show(len(g.Memory.Content) * 3 / 4)
	return true
}

func portion(text string, offset, size int) string {
	end := min(offset+size, len(text))
	for end < len(text) && end > offset && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[offset:end]
}

func get(ctx context.Context, c *call, in getArgs) (result, error) {
	b, err := c.store.Show(ctx, strings.TrimPrefix(strings.TrimSpace(in.ID), pagePrefix))
	if c.notice(b.Notices...); err != nil {
		return nil, err
	}
	g := &getResult{text: b.Text, offset: in.Offset, Memory: record{
		item: itemOf(b.Ref, shortText), Scope: b.From, Status: b.Status, Heading: clip(b.Heading, shortText), Flags: b.Flags, Drift: clip(b.Drift, shortText),
		AppliesTo: b.AppliesTo, SupersededBy: b.SupersededBy, Conflicts: itemsOf(b.Conflicts), paired: pairedOf(b.Item),
	}}
	if !b.IsPage() {
		g.Memory.provenance = provenanceOf(b.Item)
	}
	if b.Flagged(fact.AwaitingReview) {
		g.Memory.Status = fact.AwaitingReview
	}
	if in.Offset < 0 || in.Offset > len(g.text) {
		return nil, fault.Usage("offset %d is outside the text's %d bytes", in.Offset, len(g.text)).Next("leave it out, or give the last reply's next_offset")
	}
	g.show(maxResult)
	return g, nil
}

type historyArgs struct {
	Subject string `json:"subject" jsonschema:"a subject, a fact's id, or words that describe one"`
}

type historyResult struct {
	reply
	Subject     string       `json:"subject"`
	Summary     string       `json:"summary"`
	Changes     int          `json:"changes"`
	Entries     []entry      `json:"entries"`     // oldest first
	Transitions []transition `json:"transitions"` // oldest first
}

type entry struct {
	item
	Status compiler.Status `json:"status"`
	Since  time.Time       `json:"since"`
	Until  *time.Time      `json:"until,omitempty"`
	Actor  string          `json:"actor"`
	Byline string          `json:"byline,omitempty"` // unless the actor is the signer
	Reason string          `json:"reason,omitempty"` // for which it was forgotten
	Commit string          `json:"commit"`
	Signed bool            `json:"signed"`
}

type transition struct {
	From      string     `json:"from"`
	To        string     `json:"to"`
	ChangedAt time.Time  `json:"changed_at"`
	Reason    string     `json:"reason,omitempty"`
	Guess     fact.Guess `json:"guess,omitempty"`
}

// shrink keeps what is newest.
func (s *historyResult) shrink() bool {
	if 2*len(s.Transitions) > len(s.Entries) {
		return dropFirst(&s.reply, &s.Transitions, 0)
	}
	return dropFirst(&s.reply, &s.Entries, 0)
}

func history(ctx context.Context, c *call, in historyArgs) (result, error) {
	h, err := c.store.History(ctx, in.Subject)
	c.notice(h.Notices...)
	s := &historyResult{Subject: clip(h.Subject, shortText), Summary: clip(h.Summary, longText), Changes: len(h.Transitions), Entries: []entry{}, Transitions: []transition{}}
	for _, e := range h.Entries {
		one := entry{item: itemOf(e.Ref, shortText), Status: e.Status, Since: e.ValidFrom, Until: e.ValidTo, Actor: cleanName(e.Actor), Commit: e.Commit, Signed: e.Signed}
		if e.Flagged(fact.AwaitingReview) {
			one.Status = fact.AwaitingReview
		}
		if e.Byline != e.Actor {
			one.Byline = e.Byline
		}
		if e.Closed != nil {
			one.Reason = clip(e.Closed.Reason, shortText)
		}
		s.Entries = append(s.Entries, one)
	}
	for _, t := range h.Transitions {
		s.Transitions = append(s.Transitions, transition{clip(t.From, shortText), clip(t.To, shortText), t.ChangedAt, clip(t.Reason, shortText), t.Guess})
	}
	if h.Chosen != nil {
		s.Next = "no subject or id has that name, so this is the nearest match; check that it is what you meant"
	}
	return s, err
}
