package transcript

import (
	"cmp"
	"maps"
	"slices"
)

// chatGPT reads an export, in which each record is a conversation.
type chatGPT struct{ *reading }

type gptConversation struct {
	ID             string
	ConversationID string `json:"conversation_id"`
	CurrentNode    string `json:"current_node"`
	DoNotRemember  bool   `json:"is_do_not_remember"`
	Mapping        map[string]gptNode
}

type gptNode struct {
	Parent   string
	Children []string
	Message  *struct {
		Author    struct{ Role string }
		Recipient string
		Created   moment `json:"create_time"`
		Content   struct {
			Type  string `json:"content_type"`
			Parts value
		}
		Metadata struct {
			Hidden       bool `json:"is_visually_hidden_from_conversation"`
			Instructions bool `json:"is_user_system_message"`
		}
	}
}

func (g chatGPT) record(data []byte) bool {
	c, ok := decode[gptConversation](data)
	if !ok || c.DoNotRemember {
		return ok
	}
	if c.Mapping == nil {
		g.unknown("")
	}
	for _, id := range c.branch() {
		m := c.Mapping[id].Message
		if m == nil || m.Metadata.Hidden || m.Metadata.Instructions || cmp.Or(m.Recipient, "all") != "all" ||
			m.Author.Role == "tool" || !among(m.Content.Type, "text multimodal_text") {
			continue
		}
		at := Message{Conversation: cmp.Or(c.ConversationID, c.ID), ID: id, Time: m.Created.Time}
		g.take(at, &item{Role: m.Author.Role, Content: m.Content.Parts}, m.Author.Role)
	}
	g.end()
	return true
}

// branch returns the nodes from the root to the current one. The others are edits and retries.
func (c *gptConversation) branch() []string {
	if _, ok := c.Mapping[c.CurrentNode]; !ok {
		var latest moment
		for _, id := range slices.Sorted(maps.Keys(c.Mapping)) {
			if n := c.Mapping[id]; len(n.Children) == 0 && n.Message != nil && !n.Message.Created.Before(latest.Time) {
				c.CurrentNode, latest = id, n.Message.Created
			}
		}
	}
	var path []string
	// Parents may dangle, or form a loop.
	for id, seen := c.CurrentNode, make(map[string]bool); !seen[id]; id = c.Mapping[id].Parent {
		if _, ok := c.Mapping[id]; !ok {
			break
		}
		path, seen[id] = append(path, id), true
	}
	slices.Reverse(path)
	return path
}

// claudeAI reads an export, in which each record is a conversation.
type claudeAI struct{ *reading }

func (a claudeAI) record(data []byte) bool {
	c, ok := decode[struct {
		UUID     string
		Messages []struct {
			item
			UUID, Sender string
		} `json:"chat_messages"`
	}](data)
	if ok && c.Messages == nil {
		a.unknown("")
	}
	for _, m := range c.Messages {
		if m.Role = m.Sender; len(blocks(m.Content)) > 0 {
			m.Text = "" // it repeats the blocks, thinking included
		}
		a.take(Message{Conversation: c.UUID, ID: m.UUID, Time: m.time()}, &m.item, m.Sender)
	}
	a.end()
	return ok
}

// plain reads messages as the model APIs take them.
type plain struct{ *reading }

// A plainRecord is a message, or a whole conversation.
type plainRecord struct {
	item
	Messages, History []value
	Session           string `json:"session_id"`
	SessionID         string
	Conversation      string `json:"conversation_id"`
}

func (p plain) record(data []byte) bool {
	r, ok := decode[plainRecord](data)
	if !ok {
		return false
	}
	id := cmp.Or(r.Conversation, r.Session, r.SessionID)
	list := append(r.Messages, r.History...)
	if r.Role != "" || len(list) == 0 {
		if id != "" && id != p.session {
			p.begin(id)
		}
		p.add(&r.item)
		return true
	}
	p.begin(cmp.Or(id, r.ID))
	for _, v := range list {
		if starts(v, '"') {
			v = said(v)
		}
		p.add(new(as[item](v)))
	}
	return true
}

func (p plain) begin(conversation string) {
	p.end()
	p.session = conversation
}

func (p plain) add(it *item) {
	if !p.talk.add(Message{Conversation: p.session, ID: it.ID, Time: it.time()}, it) && it.Type != "reasoning" {
		p.unknown(cmp.Or(it.Role, it.Type))
	}
}
