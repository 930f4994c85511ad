package transcript

import "cmp"

// claudeAsides are the types of record that hold no talk. What hooks inject is among them.
const claudeAsides = `system attachment progress summary queue-operation file-history-snapshot custom-title ai-title
	last-prompt permission-mode mode agent-name pr-link relocated worktree-state`

type claudeCode struct {
	*reading
	talk    talk
	session string
	seen    map[string]bool   // resuming and compacting write records again
	prompts map[string]*entry // what a person said in answer to each record
}

type claudeRecord struct {
	item
	UUID, ParentUUID, SessionID                              string
	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
	Origin                                                   struct{ Kind string }
	Attachment                                               struct {
		Type, CommandMode string
		Prompt            value
	}
	Loglines []value
}

// byPerson reports whether the text of a "user" record is a person's.
func (r *claudeRecord) byPerson() bool {
	return !r.IsSidechain && !r.IsMeta && !r.IsCompactSummary && among(cmp.Or(r.Origin.Kind, "human"), "human user cli")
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
	it := &r.item
	r.Type = folded(r.Type)
	switch {
	case (r.Type == "user" || r.Type == "assistant") && starts(r.Message, '{'):
		message := as[struct {
			Model   string
			Content value
		}](r.Message)
		if r.IsAPIErrorMessage || message.Model == "<synthetic>" {
			return
		}
		it = &item{Role: r.Type, Content: message.Content}
	case r.Attachment.Type == "queued_command" && r.Attachment.CommandMode == "prompt":
		it = &item{Role: "user", Content: r.Attachment.Prompt} // typed while the agent was busy
	case among(r.Type, claudeAsides):
		return
	}
	if r.UUID != "" && c.seen[r.UUID] {
		return
	}
	if r.SessionID != "" && r.SessionID != c.session {
		c.end()
		c.session = r.SessionID
	}
	c.talk.delegated = !r.byPerson()
	before := len(c.talk.entries)
	if !c.talk.add(Message{Conversation: c.session, ID: r.UUID, Time: r.time()}, it) {
		c.unknown(r.Type)
		return
	}
	c.seen[r.UUID] = true
	if added := c.talk.entries[before:]; len(added) == 1 && added[0].Role == User && r.Type == "user" && r.ParentUUID != "" {
		c.prompt(r.ParentUUID, added[0])
	}
}

// prompt notes the latest entry, a person's. Parallel tools and hooks fork the graph
// of records too, but only a rewind gives one record a second answer from a person.
func (c *claudeCode) prompt(parent string, e *entry) {
	if earlier := c.prompts[parent]; earlier != nil && c.talk.withdraw(earlier) {
		c.talk.entries = append(c.talk.entries, e)
	}
	c.prompts[parent] = e
}

func (c *claudeCode) end() { c.flush(&c.talk) }
