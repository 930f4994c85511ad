package proxy

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// A response is a whole reply of OpenAI's Responses API. Some events of a stream hold one.
type response struct {
	Model  string            `json:"model"`
	Status string            `json:"status"`
	Error  json.RawMessage   `json:"error"`
	Output []json.RawMessage `json:"output"`
}

// A responseItem is a message, some reasoning, or else the use of a tool.
type responseItem struct {
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	Arguments openAIText      `json:"arguments"`
	Input     openAIText      `json:"input"`
	Content   json.RawMessage `json:"content"`
	Summary   json.RawMessage `json:"summary"`
}

var (
	responseProse = []string{"created", "queued", "in_progress", "output_item", "content_part", "output_text", "refusal",
		"reasoning_text", "reasoning_summary_part", "reasoning_summary_text"}
	responseEnds = []string{"completed", "incomplete", "failed"}
)

func readResponses(r *reply, data []byte) (prose bool, err error) {
	if string(data) == "[DONE]" {
		return false, nil
	}
	var event struct {
		response
		Type     string          `json:"type"`
		Response response        `json:"response"`
		Index    *int            `json:"output_index"`
		Item     json.RawMessage `json:"item"`
		Delta    openAIText      `json:"delta"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return false, err
	}
	kind, step, _ := strings.Cut(strings.TrimPrefix(event.Type, "response."), ".")
	whole, index := event.Response, *cmp.Or(event.Index, &r.items) // some servers number nothing
	if event.Type == "" {
		whole = event.response
	}
	r.note(whole.Model, whole.Error)
	r.ended = r.ended || slices.Contains(responseEnds, kind) || event.Type == "" && whole.Output != nil && whole.Status != "queued" && whole.Status != "in_progress"
	for i, item := range whole.Output {
		err = cmp.Or(err, r.setItem(i, item))
	}
	switch c := r.callAt(place{index: index}); {
	case kind == "error":
		r.failure = string(data)
	case event.Item != nil:
		if err = cmp.Or(err, r.setItem(index, event.Item)); step == "done" {
			r.items++
		}
	case step != "delta":
	case c != nil:
		c.input = append(c.input, event.Delta...)
	case strings.HasPrefix(kind, "reasoning"):
		r.think.add(index, string(event.Delta))
	case kind == "output_text", kind == "refusal":
		r.text.add(index, string(event.Delta))
	}
	return slices.Contains(responseProse, kind) && len(r.calls) == 0 && r.failure == "", err
}

// setItem puts an item in the place of whatever pieces of it have come.
func (r *reply) setItem(index int, data json.RawMessage) error {
	var item responseItem
	if err := json.Unmarshal(data, &item); err != nil {
		return err
	}
	switch item.Type {
	case "message":
		r.text.set(index, partsText(item.Content))
	case "reasoning":
		r.think.set(index, cmp.Or(partsText(item.Content), partsText(item.Summary)))
	case "compaction":
	default: // a built-in tool has no name, and fields of its own
		now := call{place: place{index: index}, name: cmp.Or(item.Name, item.Type), input: []byte(cmp.Or(item.Arguments, item.Input))}
		if item.Name == "" {
			now.input = data
		}
		// A last event that leaves an item out would shift the others.
		if c := r.callAt(now.place); c != nil && c.name == now.name && (item.Name == "" || strings.HasPrefix(string(now.input), string(c.input))) {
			*c = now
		} else if !slices.ContainsFunc(r.calls, func(c *call) bool { return r.ended && c.name == now.name && string(c.input) == string(now.input) }) {
			r.calls = append(r.calls, &now)
		}
	}
	return nil
}

func (p *passages) set(index int, text string) {
	if text != "" {
		delete(*p, index)
		p.add(index, text)
	}
}

func partsText(list json.RawMessage) string {
	var parts []struct{ Text, Refusal string }
	json.Unmarshal(list, &parts) // anything else holds no text
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.Text+part.Refusal)
	}
	return strings.Join(texts, "\n\n")
}
