package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// anthropicModel speaks the Messages format. It does without Anthropic's SDK, which
// every build and every command would pay for, to make this one kind of request.
type anthropicModel struct{ *endpoint }

func newAnthropic(e *endpoint) Model { return anthropicModel{e} }

// thinkingTokens is added to a reply's limit, since models think unasked and max_tokens counts that too.
const thinkingTokens = 16000

type anthropicRequest struct {
	Model     string          `json:"model"`
	MaxTokens int             `json:"max_tokens"`
	System    string          `json:"system,omitempty"`
	Messages  []anthropicTurn `json:"messages"`
}

type anthropicTurn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type anthropicReply struct {
	Content []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
	StopReason string `json:"stop_reason"`
	Usage      struct {
		Input      int `json:"input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		Output     int `json:"output_tokens"`
	} `json:"usage"`
}

func (m anthropicModel) Complete(ctx context.Context, r Request) (Reply, error) {
	request, err := m.request(ctx, r)
	if err != nil {
		return Reply{}, err
	}
	response, err := m.Do(request)
	if err != nil {
		return Reply{}, err
	}
	var message anthropicReply
	if json.NewDecoder(response.Body).Decode(&message) != nil || message.StopReason == "" {
		return Reply{}, m.garbled()
	}
	u := message.Usage
	reply := Reply{Usage: Usage{u.Input + u.CacheWrite + u.CacheRead, u.Output}}
	switch message.StopReason {
	case "refusal":
		return reply, fault.New("%w", ErrRefused).Next(reword)
	case "max_tokens", "model_context_window_exceeded", "pause_turn":
		return reply, fault.New("%w", ErrCutOff).Next(sendLess)
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			reply.Text += block.Text
		}
	}
	return reply, nil
}

func (m anthropicModel) request(ctx context.Context, r Request) (*http.Request, error) {
	// The API requires a limit, and rejects a turn that is blank.
	message := anthropicRequest{Model: m.model, MaxTokens: cmp.Or(r.MaxTokens, 8192) + thinkingTokens, System: r.System}
	for i, turn := range r.Turns {
		if strings.TrimSpace(turn) == "" {
			turn = "(nothing)"
		}
		message.Messages = append(message.Messages, anthropicTurn{role(i), turn})
	}
	body, _ := json.Marshal(message) // strings and numbers cannot fail
	root := *m.base
	root.Path = strings.TrimSuffix(root.Path, "/v1") // which OPENAI_BASE_URL has, so people add it here
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, root.JoinPath("v1/messages").String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", "2023-06-01")
	if m.key != "" {
		request.Header.Set("X-Api-Key", m.key)
	}
	return request, nil
}
