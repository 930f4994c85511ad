package transcript

import (
	"bytes"
	"io"
	"strings"
)

// A Format is the product that wrote a transcript.
type Format string

const (
	ClaudeCode Format = "Claude Code"
	Codex      Format = "Codex"
	Gemini     Format = "Gemini CLI"
	Copilot    Format = "Copilot CLI"
	ChatGPT    Format = "ChatGPT"
	ClaudeAI   Format = "Claude.ai"
	Plain      Format = "messages" // a list of {role, content}
)

// A shape holds the members of a record that give its format away.
type shape struct {
	Type, Role, Message, Payload, Content, Text, Parts value
	SessionID, ProjectHash, StartTime, LeafUUID        value
	Instructions, Timestamp, ID, Mapping               value
	Messages, History, Loglines, Operation, Data       value
	ToolCalls                                          value `json:"tool_calls"`
	RecordType                                         value `json:"record_type"`
	ChatMessages                                       value `json:"chat_messages"`
}

func among(word, words string) bool {
	for w := range strings.FieldsSeq(words) {
		if w == word {
			return true
		}
	}
	return false
}

// format returns "" for a record that could be anything.
func (s *shape) format() Format {
	kind := folded(as[string](s.Type))
	// Text at the top is what an event record has, and hardly any product's envelope.
	envelope := !starts(s.Content, '"') && !starts(s.Text, '"')
	switch {
	case s.isMessage():
		return Plain
	case kind == "queue-operation" && either(s.SessionID, s.Operation) != nil:
		return ClaudeCode
	case !envelope:
		return ""
	case starts(s.Data, '{') && among(kind, copilotTypes):
		return Copilot
	case starts(s.Mapping, '{') && hasNodes(s.Mapping):
		return ChatGPT
	case starts(s.ChatMessages, '['):
		return ClaudeAI
	case starts(s.Payload, '{') && among(kind, codexTypes),
		as[string](s.RecordType) == "state",
		s.Instructions != nil && s.ID != nil && s.Timestamp != nil && s.Messages == nil:
		return Codex
	case s.SessionID != nil && (s.ProjectHash != nil || s.StartTime != nil && s.Type == nil && s.Messages == nil):
		return Gemini
	case starts(s.Loglines, '['),
		starts(s.Message, '{') && (kind == "user" || kind == "assistant"),
		among(kind, claudeAsides) && (s.SessionID != nil || s.LeafUUID != nil || kind == "file-history-snapshot"):
		return ClaudeCode
	}
	if list := as[[]value](either(s.Messages, s.History)); len(list) > 0 {
		if first := as[shape](list[0]); first.isMessage() || starts(list[0], '"') && s.Messages != nil {
			return Plain
		}
	}
	return ""
}

func (s *shape) isMessage() bool {
	role := folded(as[string](s.Role))
	return among(role, userRoles+assistantRoles+toolRoles+systemRoles) && either(s.Content, s.Text, s.Parts, s.Message, s.ToolCalls) != nil
}

func hasNodes(mapping value) bool {
	for _, n := range as[map[string]struct{ Message, Children value }](mapping) {
		if n.Message != nil || n.Children != nil {
			return true
		}
	}
	return false
}

// Detect reports whether r holds a transcript rather than some other kind of
// file, and returns a reader of all that r held.
//
// A product's own format shows in one record. A bare list of messages must be read
// to its end: it is not a transcript if any record has text and is either no
// message or, by claimed, somebody else's. Nor is a list of strings.
func Detect(r io.Reader, claimed func(record []byte) bool) (bool, io.Reader) {
	var head bytes.Buffer
	return detect(newSplitter(io.TeeReader(r, &head)), claimed), io.MultiReader(&head, r)
}

// maxUndecided is how many records may pass before one shows the format.
const maxUndecided = 1000

func detect(in *splitter, claimed func([]byte) bool) bool {
	if head, _ := in.in.Peek(4); bytes.Equal(head, zstdMagic) {
		return true // so that Read says what to do
	}
	messages := false
	for n := 0; messages || n < maxUndecided; n++ {
		data, _, err := in.next()
		if err != nil {
			// Whatever is too long for a transcript is too long for an event.
			return messages || err != io.EOF && starts(in.value, '{') && bytes.Contains(in.value[:min(len(in.value), 4096)], []byte(`"role"`))
		}
		s, ok := decode[shape](data)
		if !ok || !starts(data, '{') {
			if !messages && !ok && !starts(in.value, '{') && !bytes.HasSuffix(bytes.TrimSpace(in.value), []byte("}")) {
				return false // prose, though it may quote a transcript
			}
			continue
		}
		switch format := s.format(); {
		case format != "" && format != Plain && !messages:
			return true
		case !starts(s.Content, '"') && !starts(s.Text, '"'):
			messages = messages || format == Plain && !isStrings(s.Messages)
		case format == Plain && !claimed(data):
			messages = true
		case s.SessionID == nil || !among(as[string](s.Type), claudeAsides):
			return false // a few of Claude Code's asides have text too, and later records decide
		}
	}
	return false
}

func isStrings(list value) bool {
	values := as[[]value](list)
	return len(values) > 0 && starts(values[0], '"')
}
