package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
)

// A format writes a provider's bodies. They are spelt out, rather than made from a
// client's types, so that a mistake in those types shows.
type format struct {
	completion func(model string, r Reply) string
	failure    func(status int, message string) string
	tooLong    string
	check      func(Request, sent) error // what the provider would answer with 400
}

var openAI = format{
	completion: func(model string, r Reply) string {
		content, refusal, finish := quoted(r.Text), "null", "stop"
		switch r.Fault {
		case Refusal:
			content, refusal = "null", `"I can't help with that."`
		case CutOff:
			finish = "length"
		}
		return fmt.Sprintf(`{"id":"chatcmpl-1","object":"chat.completion","created":1767225600,"model":%s,
			"choices":[{"index":0,"message":{"role":"assistant","content":%s,"refusal":%s},"logprobs":null,"finish_reason":%q}],
			"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`,
			quoted(model), content, refusal, finish, InputTokens, OutputTokens, InputTokens+OutputTokens)
	},
	failure: func(status int, message string) string {
		kind := "invalid_request_error"
		if status >= 500 {
			kind = "server_error"
		}
		return fmt.Sprintf(`{"error":{"message":%s,"type":%q,"param":null,"code":null}}`, quoted(message), kind)
	},
	tooLong: `{"error":{"message":"Your input is too large.","type":"invalid_request_error","param":"messages","code":"context_length_exceeded"}}`,
	check: func(_ Request, body sent) error {
		if body.System != "" {
			return errors.New("unknown parameter: system")
		}
		return nil
	},
}

var anthropic = format{
	completion: func(model string, r Reply) string {
		stop := cmp.Or(map[Fault]string{Refusal: "refusal", CutOff: "max_tokens"}[r.Fault], "end_turn")
		return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":%s,
			"content":[{"type":"thinking","thinking":"Let me see.","signature":"c2ln"},{"type":"text","text":%s}],
			"stop_reason":%q,"stop_sequence":null,"usage":{"input_tokens":%d,"output_tokens":%d}}`,
			quoted(model), quoted(r.Text), stop, InputTokens, OutputTokens)
	},
	failure: func(status int, message string) string {
		kinds := map[int]string{400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error", 529: "overloaded_error"}
		return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s},"request_id":"req_1"}`, cmp.Or(kinds[status], "api_error"), quoted(message))
	},
	tooLong: `{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 200001 tokens > 200000 maximum"}}`,
	check: func(r Request, body sent) error {
		if r.Header.Get("Anthropic-Version") == "" || body.MaxTokens == 0 || len(body.Messages) != len(r.Turns) {
			return errors.New("anthropic-version and max_tokens are required, and there is no system role")
		}
		return nil
	},
}

// sent is the body of a request in either format.
type sent struct {
	Model               string `json:"model"`
	System              string `json:"system"`
	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	Messages            []struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"messages"`
}

func (f format) read(r *http.Request) (Request, error) {
	var body sent
	data, err := io.ReadAll(r.Body) // to its end, or the server would not notice the client leave
	if err = cmp.Or(err, json.Unmarshal(data, &body)); err != nil {
		return Request{}, err
	}
	request := Request{Model: body.Model, System: body.System, MaxTokens: cmp.Or(body.MaxTokens, body.MaxCompletionTokens), Header: r.Header}
	for i, m := range body.Messages {
		switch {
		case i == 0 && m.Role == "system":
			request.System = m.Content
		case m.Role == []string{"user", "assistant"}[len(request.Turns)%2]:
			request.Turns = append(request.Turns, m.Content)
		default:
			return request, fmt.Errorf("message %d is out of turn", i)
		}
	}
	if len(request.Turns)%2 == 0 {
		return request, errors.New("the last message must be the user's")
	}
	return request, f.check(request, body)
}

func (s *Server) handler(f format) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, err := f.read(r)
		if err != nil {
			f.write(w, "", Reply{Status: http.StatusBadRequest, Text: err.Error()})
			return
		}
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if reply := s.answer(request); reply.Fault == Hang {
			<-r.Context().Done()
		} else {
			f.write(w, request.Model, reply)
		}
	}
}

func (f format) write(w http.ResponseWriter, model string, r Reply) {
	status, body := cmp.Or(r.Status, http.StatusOK), f.completion(model, r)
	switch {
	case r.Body != "":
		body = r.Body
	case r.Fault == TooLong:
		status, body = http.StatusBadRequest, f.tooLong
	case r.Fault == Garbage:
		body = "<html>not JSON</html>"
	case status != http.StatusOK:
		body = f.failure(status, cmp.Or(r.Text, http.StatusText(status)))
	}
	maps.Copy(w.Header(), r.Header)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	if r.Fault == Drop {
		body = body[:len(body)/2] // net/http closes a connection whose body falls short
	}
	io.WriteString(w, body)
}

func quoted(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}
