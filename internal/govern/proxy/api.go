package proxy

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/evidence"
	"github.com/engram9/engram9/internal/text/lazy"
)

// An api is one vendor's way of talking to a model.
type api struct {
	system, messages string // the keys of the prompt in a request

	// read adds a whole reply, or one event of a stream, to r. It reports whether
	// that was mere prose: no tool call, no end, and nothing unknown.
	read func(r *reply, data []byte) (prose bool, err error)
}

var (
	openAI    = api{"system", "messages", readOpenAI}
	responses = api{"instructions", "input", readResponses}
	anthropic = api{"system", "messages", readAnthropic}
	gemini    = api{"systemInstruction", "contents", readGemini}
)

var geminiRoute = lazy.Regexp(`^/v1(?:beta)?/models/([\w.-]+):(?:generateContent|streamGenerateContent)$`)

// apiOf returns the API in which r asks for a reply, if it does, and the model
// if the path names it.
func apiOf(r *http.Request) (_ *api, model string) {
	switch m := geminiRoute().FindStringSubmatch(r.URL.Path); {
	case r.Method != http.MethodPost:
	case r.URL.Path == "/v1/chat/completions":
		return &openAI, ""
	case r.URL.Path == "/v1/responses":
		return &responses, ""
	case r.URL.Path == "/v1/messages":
		return &anthropic, ""
	case m != nil:
		return &gemini, m[1]
	}
	return nil, ""
}

// harmlessRoute matches the requests that only list models or count tokens.
var harmlessRoute = lazy.Regexp(`^(GET /v1(beta)?/models(/\w[\w.-]*)?|POST /v1/messages/count_tokens|POST /v1/responses/input_tokens|POST /v1(beta)?/models/[\w.-]+:countTokens)$`)

// prompt returns the model that a request names, and the hash of what it asks.
func (a *api) prompt(body []byte) (model, hash string, err error) {
	var request map[string]json.RawMessage
	if json.Unmarshal(body, &request) != nil || request == nil {
		return "", "", errors.New("it is not a JSON object")
	}
	json.Unmarshal(request["model"], &model) // a bad one is for the upstream to refuse
	part := func(key, absent string) string { return cmp.Or(string(request[key]), absent) }
	system := part(a.system, part("system_instruction", "null")) // Gemini takes both spellings
	hash, err = evidence.Hash(respell([]byte(`{"system":` + system + `,"messages":` + part(a.messages, "[]") + `,"tools":` + part("tools", "[]") + "}")))
	return model, hash, err
}

// A reply is what a model has said so far, in whichever API.
type reply struct {
	model       string
	text, think passages
	calls       []*call
	items       int // that a stream of the Responses API has finished
	ended       bool
	failure     string // the upstream's own report of one
}

// passages are texts that grow side by side: a reply's blocks, or its alternatives.
type passages map[int][]byte

func (p *passages) add(index int, text string) {
	if text == "" {
		return
	}
	if *p == nil {
		*p = passages{}
	}
	(*p)[index] = append((*p)[index], text...)
}

func (p passages) String() string {
	var texts []string
	for _, index := range slices.Sorted(maps.Keys(p)) {
		texts = append(texts, string(p[index]))
	}
	return strings.Join(texts, "\n\n")
}

// A call is a tool call, which a stream delivers in pieces.
type call struct {
	place    place
	id, name string
	input    []byte // JSON, unless the model erred or was cut short
}

// A place is how a stream says which call a piece belongs to.
type place struct{ choice, index int }

func (r *reply) callAt(p place) *call {
	for _, c := range slices.Backward(r.calls) {
		if c.place == p {
			return c
		}
	}
	return nil
}

// note takes the two fields that every API may have beside its content.
func (r *reply) note(model string, failure json.RawMessage) {
	r.model = cmp.Or(model, r.model)
	if len(failure) > 0 && string(failure) != "null" {
		r.failure = string(failure)
	}
}
