package memory

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/judge/conversation"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
	"github.com/engram9/engram9/scan"
)

// An Intake is what to ingest.
type Intake struct {
	Paths  []string  // files and folders; for git-log, a folder is a repository, by default the current one
	Reader io.Reader // an input that is no file, such as stdin; may be nil
	Name   string    // of what Reader reads, which replaces an earlier input only under the same name
	Format string    // jsonl, json, helix, git-log, transcript, markdown or text; detected if empty
	// Encoding is the WHATWG or IANA name for input that has no byte-order mark; UTF-8 if empty.
	// Among several files, it applies only to those that are not UTF-8.
	Encoding string
	Since    string      // for git-log: a date, or a revision whose history is left out
	Raw      bool        // keep the turns of a transcript, rather than distil it
	SkipBad  bool        // report bad records and go on, rather than write nothing
	Trust    event.Trust // for whatever states none
	Actor    string      // for whatever states none; git's user name if empty
}

// Ingest records event records, Markdown, plain text and commit messages in one commit,
// with the durable things in transcripts, as [Store.Distill] finds them. Ingesting
// a file again adds only what changed: an edited section supersedes the old one,
// and one that is gone ends.
func (s *Store) Ingest(ctx context.Context, in Intake) (report.Ingested, error) {
	ingest := judge.Ingest{
		Request: input.Request{Paths: in.Paths, Reader: in.Reader, Name: in.Name, Format: in.Format, Encoding: in.Encoding, Since: in.Since},
		Writer:  event.Event{Actor: in.Actor, Trust: in.Trust}, Raw: in.Raw, SkipBad: in.SkipBad, Digests: s.scopes != nil, Work: s.keepsActivity(),
	}
	return acrossLayers(ctx, s, func(stores judge.Stores) (report.Ingested, error) {
		return ingest.Run(ctx, func(usual fact.Scope) (*store.Call, error) { return s.target(ctx, stores, usual) })
	})
}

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
	Name     string      // of what Reader reads, for errors and notices
	Encoding string      // of what Reader reads, if it has no byte-order mark: a WHATWG or IANA name; UTF-8 if empty
	Ended    bool        // it is over, so lessons may be drawn from it
	Trust    event.Trust // the highest tier that anything gets; T1 if zero
	Actor    string      // who the user is; git's user name if empty
}

// Distill records the durable things in a conversation, with any secrets in them
// redacted, and nothing else of it. Reading it again adds only what is new. If the
// store has a model, that picks them, and if it fails the built-in rules do.
func (s *Store) Distill(ctx context.Context, c Conversation) (report.Distilled, error) {
	if c.Trust < 0 || c.Trust > event.T3 {
		return report.Distilled{}, fault.Usage("trust tier %d is not 1, 2 or 3", c.Trust)
	}
	d := judge.Distill{
		Talk:  conversation.Talk{ID: strings.ToValidUTF8(strings.TrimSpace(c.ID), ""), Ended: c.Ended, Trust: c.Trust, Actor: c.Actor},
		Input: input.Conversation{Reader: c.Reader, Name: c.Name, Encoding: c.Encoding}, Model: s.models.Ingest,
	}
	for _, m := range c.Messages {
		d.Messages = append(d.Messages, transcript.Message{Role: transcript.ParseRole(m.Role), Text: m.Content})
	}
	return writeTo(ctx, s, fact.Personal, func(call *store.Call) (report.Distilled, error) { return d.Run(ctx, call) })
}

// A Session is one with an agent, as a hook tells of it.
type Session struct {
	ID, Transcript string
	Ended          bool // so lessons may be drawn from it
	Compacting     bool // the agent is about to lose what has been said
	Headless       bool // no person typed its prompts, whatever the transcript says
}

// Capture is [Store.Distill] for the part of a transcript that has not been read before. It also
// keeps the session's digest, which is private whatever the scope of the write.
func (s *Store) Capture(ctx context.Context, in Session) (report.Distilled, error) {
	c := judge.Capture{Transcript: in.Transcript, Session: in.ID, Ended: in.Ended, Compacting: in.Compacting, Headless: in.Headless, Model: s.models.Ingest}
	c.Work = s.keepsActivity()
	r, err := writeTo(ctx, s, fact.Personal, func(call *store.Call) (report.Distilled, error) { return c.Run(ctx, call) })
	if err == nil {
		err = s.InferCredit(ctx, cmp.Or(in.ID, in.Transcript))
	}
	return r, err
}

// RememberCode records a map of the repository that holds dir, in one commit: each
// package's purpose, public API, imports, dependents and tests. Calling it again
// records only what changed. It compares the commit with the store, so opts.Since
// has no effect, and it reads beyond opts.Scope in order to find dependents.
func (s *Store) RememberCode(ctx context.Context, dir string, opts scan.Options) (report.Mapped, error) {
	return holding(s, func(st *store.Store) (report.Mapped, error) { return judge.MapCode(ctx, st, dir, opts) })
}
