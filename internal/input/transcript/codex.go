package transcript

import (
	"cmp"
	"slices"
)

const (
	// Of these, only response_item and event_msg hold talk: "compacted" repeats it.
	codexTypes = `session_meta response_item event_msg turn_context compacted world_state
		inter_agent_communication inter_agent_communication_metadata`
	codexAsides = `reasoning agent_message web_search_call tool_search_call tool_search_output image_generation_call
		ghost_snapshot compaction compaction_summary context_compaction`
)

// codex reads a rollout. Both history modes write response items, and each repeats
// them as events of its own, which count only for a speaker who has no items.
type codex struct{ *reading }

type codexRecord struct {
	item                // the oldest files have no envelope
	RecordType   string `json:"record_type"`
	Instructions value
	Payload      struct {
		item
		Item         *codexItem
		NumTurns     int    `json:"num_turns"`
		ParentThread string `json:"parent_thread_id"`
		Source       value
	}
}

// A codexItem is a step of a turn that has been completed.
type codexItem struct {
	item
	Command value
	Printed string `json:"aggregated_output"`
	Code    *int   `json:"exit_code"`
}

func (c codex) record(data []byte) bool {
	r, ok := decode[codexRecord](data)
	at, p := Message{Conversation: c.session, Time: r.time()}, &r.Payload
	switch {
	case !ok:
		return false
	case r.Type == "session_meta" || r.Type == "" && r.Instructions != nil:
		if c.session == "" { // a fork goes on to copy its parent's
			c.session = cmp.Or(p.ID, r.ID)
			c.delegated = p.ParentThread != "" || present(as[struct{ Subagent value }](p.Source).Subagent)
			c.talk.delegated, c.headless = c.delegated, among(as[string](p.Source), "exec mcp")
		}
	case r.Type == "response_item":
		c.add(at, &p.item)
	case r.Type != "event_msg":
		if !among(r.Type, codexTypes) && r.RecordType == "" {
			c.add(at, &r.item)
		}
	case p.Type == "thread_rolled_back":
		c.rollBack(p.NumTurns)
	case p.Type == "item_completed" && p.Item != nil && p.Item.Type == "FileChange":
		c.fileChange(at, data)
	case p.Type == "item_completed" && p.Item != nil:
		c.completed(at, p.Item)
	default:
		c.echo(at, &p.item)
	}
	return true
}

func (c codex) add(at Message, it *item) {
	if at.ID = it.ID; it.Type == "web_search_call" {
		c.talk.call(at, &item{Name: it.Type})
	} else if !among(it.Type, codexAsides) {
		c.take(at, it, cmp.Or(it.Role, it.Type))
	}
}

// completed takes in a step. A command that the model ran from a script has no other record.
func (c codex) completed(at Message, it *codexItem) {
	if it.Type == "WebSearch" {
		c.talk.call(at, &item{Name: it.Type})
	}
	if it.Type != "CommandExecution" {
		c.echo(at, &it.item)
		return
	}
	line, recent := commandLine(it.Command), c.talk.entries[max(0, len(c.talk.entries)-maxOpen):]
	if slices.ContainsFunc(recent, func(e *entry) bool { return e.call == it.ID && e.Command != "" }) ||
		slices.ContainsFunc(c.talk.open, func(e *entry) bool { return e.Command == line }) {
		return // the model called the shell itself
	}
	e := &entry{Message: at, call: it.ID, hidden: isOurs("", line)}
	e.Role, e.ID, e.Command, e.Text, e.Fetched = Tool, it.ID, line, clip(it.Printed), fetches("", line)
	if it.Code != nil {
		if e.Result = Failed; *it.Code == 0 {
			e.Result = Succeeded
		}
	}
	c.talk.entries = append(c.talk.entries, e)
}

func (c codex) echo(at Message, it *item) {
	switch it.Type {
	case "user_message", "UserMessage":
		it.Role = "user"
	case "agent_message", "AgentMessage":
		it.Role = "assistant"
	default:
		return
	}
	before := len(c.talk.entries)
	c.talk.add(at, it)
	for _, e := range c.talk.entries[before:] {
		e.echo = true
	}
}

func (c codex) dropEchoes() {
	hasItems := make(map[Role]bool)
	for _, e := range c.talk.entries {
		hasItems[e.Role] = hasItems[e.Role] || !e.echo
	}
	c.talk.entries = slices.DeleteFunc(c.talk.entries, func(e *entry) bool { return e.echo && hasItems[e.Role] })
}

// rollBack withdraws the latest turns, each of which starts with a person's message.
func (c codex) rollBack(turns int) {
	c.dropEchoes()
	for _, e := range slices.Backward(c.talk.entries) {
		if e.Role == User && turns > 0 {
			c.talk.withdraw(e)
			turns--
		}
	}
}

func (c codex) end() {
	c.dropEchoes()
	c.reading.end()
}
