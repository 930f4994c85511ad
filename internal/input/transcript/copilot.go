package transcript

import "cmp"

const copilotTypes = "session.start session.resume user.message assistant.message"

// copilot reads the events of a session of Copilot CLI.
type copilot struct{ *reading }

type copilotRecord struct {
	Type, ID, AgentID string
	Timestamp         moment
	Data              struct {
		SessionID, Source, ParentToolCallID string
		ToolCallID, ToolName                string
		Content, Arguments                  value // a prompt as typed; what hooks added is in another member
		Success                             *bool
		Result                              struct{ Content string }
		Error                               struct{ Message string }
	}
}

func (c copilot) record(data []byte) bool {
	r, ok := decode[copilotRecord](data)
	at, d := Message{Conversation: c.session, ID: r.ID, Time: r.Timestamp.Time}, &r.Data
	own := r.AgentID+d.ParentToolCallID == "" // and not a subagent's
	switch {
	case r.Type == "session.start":
		c.session = cmp.Or(c.session, d.SessionID)
	case r.Type == "user.message" && own && cmp.Or(d.Source, "user") == "user":
		c.talk.add(at, &item{Role: "user", Content: d.Content})
	case r.Type == "assistant.message" && own:
		c.talk.add(at, &item{Role: "assistant", Content: d.Content})
	case r.Type == "tool.execution_start":
		c.talk.call(at, &item{CallID: d.ToolCallID, Name: d.ToolName, Arguments: d.Arguments})
	case r.Type == "tool.execution_complete":
		c.talk.result(&item{CallID: d.ToolCallID, Text: d.Result.Content + d.Error.Message, IsError: d.Success != nil && !*d.Success})
	}
	return ok
}
