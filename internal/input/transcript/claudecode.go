package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

// claudeAsides are the types of record that are no turn of the talk. What hooks inject is among them.
const claudeAsides = `system attachment progress summary queue-operation file-history-snapshot custom-title ai-title
	last-prompt permission-mode mode agent-name pr-link relocated worktree-state`

type claudeCode struct {
	*reading
	seen    map[string]bool   // resuming and compacting write records again
	prompts map[string]*entry // what a person said in answer to each record
	queue   queue
}

type claudeRecord struct {
	item
	sender
	UUID, ParentUUID, SessionID string
	PromptSource, Entrypoint    string
	IsAPIErrorMessage           bool
	Operation, Reason           string // of a "queue-operation"
	ToolUseResult               value
	Attachment                  struct {
		sender
		Type, CommandMode string
		Prompt            value
	}
	Loglines []value
}

// A sender holds the marks that show a message not to be a person's.
type sender struct {
	IsSidechain, IsMeta, IsCompactSummary bool
	Origin                                struct{ Kind string }
}

func (s sender) isPerson() bool {
	return !s.IsSidechain && !s.IsMeta && !s.IsCompactSummary && among(cmp.Or(s.Origin.Kind, "human"), "human user cli")
}

// byPerson reports whether the text of a "user" record, or of a queued command, is a person's.
func (r *claudeRecord) byPerson() bool {
	return r.isPerson() && r.Attachment.isPerson() && cmp.Or(r.Attachment.CommandMode, "prompt") == "prompt"
}

// headless reports whether r came from a program, or down a pipe. Older releases mark neither that nor a person.
func (r *claudeRecord) headless() bool {
	return r.Origin.Kind+r.Attachment.Origin.Kind == "" && (r.PromptSource == "sdk" || strings.HasPrefix(r.Entrypoint, "sdk"))
}

func (c *claudeCode) record(data []byte) bool {
	r, ok := decode[claudeRecord](data)
	if ok && r.Loglines == nil {
		c.add(&r)
	}
	for _, line := range r.Loglines {
		c.add(new(as[claudeRecord](line)))
	}
	return ok
}

func (c *claudeCode) add(r *claudeRecord) {
	r.Type = folded(r.Type)
	id := r.UUID
	if r.Type == "queue-operation" && !r.time().IsZero() {
		id = r.time().String() + r.Operation + string(r.Content) // it has none of its own
	}
	it := r.talk()
	if it == nil || id != "" && c.seen[id] {
		return
	}
	c.seen[id] = true
	if r.SessionID != "" && r.SessionID != c.session {
		c.end()
		c.session = r.SessionID
	}
	at := Message{Conversation: c.session, ID: r.UUID, Time: r.time(), Headless: r.headless()}
	switch r.Type {
	case "queue-operation", "attachment":
		c.addQueued(at, r, strings.TrimSpace(textOf(it.Content)))
	case "user":
		c.addUser(at, r, it)
	default:
		c.talk.delegated = !r.byPerson()
		c.take(at, it, r.Type)
	}
}

// talk returns what is said in r, or nil.
func (r *claudeRecord) talk() *item {
	switch {
	case (r.Type == "user" || r.Type == "assistant") && starts(r.Message, '{'):
		message := as[struct {
			Model   string
			Content value
		}](r.Message)
		if r.IsAPIErrorMessage || message.Model == "<synthetic>" {
			return nil
		}
		return &item{Role: r.Type, Content: message.Content}
	case r.Attachment.Type == "queued_command":
		return &item{Content: r.Attachment.Prompt}
	case r.Type != "queue-operation" && among(r.Type, claudeAsides):
		return nil
	}
	return &r.item
}

func (c *claudeCode) addUser(at Message, r *claudeRecord, it *item) {
	if len(c.queue.byText) > 0 && c.queue.repeats(r, strings.TrimSpace(textOf(it.Content))) {
		return
	}
	replies, before := c.replies(r, it.Content), len(c.talk.entries)
	c.talk.delegated = !r.byPerson()
	c.take(at, it, r.Type)
	if added := c.talk.entries[before:]; len(added) == 1 && added[0].Role == User && r.ParentUUID != "" {
		// Parallel tools and hooks fork the graph of records too, but only a rewind
		// gives one record a second answer from a person.
		if earlier := c.prompts[r.ParentUUID]; earlier != nil && c.talk.withdraw(earlier) {
			c.talk.entries = append(c.talk.entries, added[0])
		}
		c.prompts[r.ParentUUID] = added[0]
	}
	c.talk.interject(at, replies...) // a subagent's dialogs are answered by a person too
}

func (c *claudeCode) addQueued(at Message, r *claudeRecord, text string) {
	if r.Type == "queue-operation" {
		text = c.queue.apply(r)
	}
	if text == "" || c.queue.repeats(r, text) {
		return
	}
	m := &queued{toldBy: []string{r.Type}}
	if c.queue.byText[text] = m; r.byPerson() {
		m.entry = c.talk.interject(at, text)
	}
}

func (c *claudeCode) end() {
	c.reading.end()
	clear(c.queue.byText)
}

var (
	// Only Claude Code's own words may stand before a person's, lest output that quotes a refusal pass for one.
	refusal = lazy.Regexp(`(?s)^(?:The user doesn['’]t want to|Permission for this tool use was denied)[^\n]*?` +
		`(?:[Tt]he user said|reason for the rejection):(.*?)(?:\n\nNote: The user's next message.*)?$`)
	quotedAnswer = lazy.Regexp(`(?s)"="(.*?)"(?:, "|\. [A-Z]|\.?$| selected preview:| (?:user )?notes:)`)
	answerMark   = lazy.Regexp(`^\(notes only\)$| \(Recommended\)`)
)

// questionTool is the tool with which Claude Code puts questions to a person.
const questionTool = "AskUserQuestion"

// replies returns what a person typed into the dialog of a tool call, which Claude
// Code files as the call's result: the reason for a refusal, or answers to questions.
func (c *claudeCode) replies(r *claudeRecord, content value) (texts []string) {
	for _, b := range blocks(content) {
		if b.Type != "tool_result" {
			continue
		}
		switch text, tool := textOf(b.Content), c.talk.awaited(b.ToolUseID); {
		case b.IsError:
			if m := refusal().FindStringSubmatch(text); m != nil {
				texts = append(texts, m[1])
			}
		case tool == questionTool && !starts(r.ToolUseResult, '{'):
			for _, m := range quotedAnswer().FindAllStringSubmatch(text, -1) {
				texts = append(texts, answerMark().ReplaceAllString(m[1], ""))
			}
		case tool == questionTool || tool == "":
			texts = append(texts, answers(r.ToolUseResult)...)
		}
	}
	return texts
}

// answers returns a person's part of the result of questionTool.
func answers(result value) (texts []string) {
	r := as[struct {
		Questions, AFKTimeoutMS value
		Answers                 map[string]value
		Annotations             map[string]struct{ Notes string }
		Response                string
	}](result)
	if r.Answers == nil && r.Questions == nil || present(r.AFKTimeoutMS) {
		return nil // some other tool's result, or nobody was there
	}
	for _, question := range slices.Sorted(maps.Keys(r.Answers)) {
		texts = append(texts, answerMark().ReplaceAllString(textOf(r.Answers[question]), ""), r.Annotations[question].Notes)
	}
	return append(texts, r.Response)
}

// A queue follows what was typed while the agent was busy. Up to three types of
// record tell of the delivery of one such message.
type queue struct {
	waiting []string // oldest first
	byText  map[string]*queued
}

type queued struct {
	toldBy []string // types of record
	entry  *entry   // nil if it is not a person's
}

// apply takes in a "queue-operation", and returns the text that it delivers, if any.
// A message that leaves the queue for any other reason than to join the running turn
// was withdrawn, or has a record of its own to come.
func (q *queue) apply(r *claudeRecord) (delivered string) {
	text := strings.TrimSpace(textOf(r.Content))
	switch r.Operation {
	case "enqueue":
		q.waiting = append(q.waiting[max(0, len(q.waiting)-maxOpen):], text)
		delete(q.byText, text)
		return ""
	case "popAll":
		q.waiting = nil
		return ""
	}
	if i := slices.IndexFunc(q.waiting, func(s string) bool { return s == text || text == "" }); i >= 0 {
		text = q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	// The queue does not say who sent a message, but notifications and other agents'
	// messages come in a tag, and commands start with a mark.
	if r.Reason != "absorbed_mid_turn" || strings.IndexAny(text, "</!") == 0 || strings.HasPrefix(text, "[SYSTEM") {
		return ""
	}
	return text
}

// repeats reports whether r tells of a message that another type of record has delivered.
func (q *queue) repeats(r *claudeRecord, text string) bool {
	m := q.byText[text]
	if m == nil || slices.Contains(m.toldBy, r.Type) {
		return false
	}
	if m.toldBy = append(m.toldBy, r.Type); m.entry != nil && r.Type == "attachment" && !r.byPerson() {
		m.entry.hidden = true
	}
	return true
}
