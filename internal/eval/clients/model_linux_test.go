package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

// A step is one reply of the model: a call of the tool whose name ends in tool, or else text.
type step struct {
	tool   string
	args   any
	text   string
	before func() // what happens while the model thinks
}

// A model answers each request that offers tools with the next step of its script.
type model struct {
	mu       sync.Mutex
	script   []step
	requests []string // the bodies of those
}

func (m *model) seen() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *model) next(body string) step {
	m.mu.Lock()
	defer m.mu.Unlock()
	aside := !offersTools.MatchString(body) || strings.Contains(body, `"format":{"type":"json_schema"`) // such as a request for a title
	if aside || len(m.requests) == len(m.script) {
		return step{text: "Done."}
	}
	s := m.script[len(m.requests)]
	if m.requests = append(m.requests, body); s.before != nil {
		s.before()
	}
	if name := regexp.MustCompile(`"name":"(\w*` + s.tool + `)"`).FindStringSubmatch(body); s.tool != "" && name != nil {
		s.tool = name[1]
	}
	return s
}

var offersTools = regexp.MustCompile(`"tools":\[\{[^}]`)

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	id := fmt.Sprint(time.Now().UnixNano())
	var events []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages"):
		events = anthropicEvents(m.next(string(body)), id)
	case strings.HasSuffix(path, "/responses"):
		events = openAIEvents(m.next(string(body)), id)
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = []object{geminiReply(m.next(string(body)))}
	case strings.HasSuffix(path, ":generateContent"):
		io.WriteString(w, encoded(geminiReply(step{text: "{}"})))
		return
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, e := range events {
		if kind, named := e["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encoded(e))
	}
}

func encoded(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func anthropicEvents(s step, id string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.text}, "end_turn"
	if s.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": s.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encoded(s.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

// openAIEvents calls tools as Codex's default model does, from JavaScript.
func openAIEvents(s step, id string) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": s.text}}}
	if s.tool != "" {
		code := fmt.Sprintf("const {name} = ALL_TOOLS.find(t => t.name.endsWith(%q)); text(await tools[name](%s))", s.tool, encoded(s.args))
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": "exec", "input": code}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

func geminiReply(s step) object {
	part := object{"text": s.text}
	if s.tool != "" {
		part = object{"functionCall": object{"name": s.tool, "args": s.args}}
	}
	return object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}
}
