// Package modeltest stands in for a model: a loopback server that speaks OpenAI's
// chat-completions format and Anthropic's Messages format, and says what a test tells it to.
package modeltest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Request is what the server was sent.
type Request struct {
	Model     string
	System    string
	Turns     []string // the client's and the model's, by turns
	MaxTokens int
	Header    http.Header
}

// Last returns the turn that is to be answered.
func (r Request) Last() string { return r.Turns[len(r.Turns)-1] }

// Text returns all that was sent for the model to read.
func (r Request) Text() string { return r.System + "\n" + strings.Join(r.Turns, "\n") }

// A Reply is what the server is to do. With only Text, it answers in the ordinary way.
type Reply struct {
	Text   string
	Status int // of an error, whose message is Text
	Fault  Fault
	Header http.Header
	Body   string // sent in place of the format's own
}

// A Fault is a way for a reply to go wrong.
type Fault int

const (
	Refusal Fault = iota + 1
	CutOff        // by the limit on tokens
	TooLong       // for the context
	Hang          // until the client gives up
	Garbage       // a body that is not JSON
	Drop          // the connection, in mid-reply
)

// The tokens that every completion reports.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// A Server lasts as long as its test.
type Server struct {
	URL string // ends in /v1

	answer   func(Request) Reply
	mu       sync.Mutex
	requests []Request
}

// New starts a server. Concurrent requests call answer concurrently.
func New(t testing.TB, answer func(Request) Reply) *Server {
	s := &Server{answer: answer}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.handler(openAI))
	mux.Handle("POST /v1/messages", s.handler(anthropic))
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// InTurn answers with each reply once, and with the last from then on.
func InTurn(replies ...Reply) func(Request) Reply {
	var mu sync.Mutex
	return func(Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return reply
	}
}

// Env returns the variables that choose this server for every job, as "openai/stand-in".
func (s *Server) Env() map[string]string {
	return map[string]string{"LLM_PROVIDER": "openai", "OPENAI_BASE_URL": s.URL, "ENGRAM9_MODEL": "stand-in"}
}

// Setenv sets Env for the rest of a test.
func (s *Server) Setenv(t testing.TB) {
	for name, value := range s.Env() {
		t.Setenv(name, value)
	}
}

// Requests returns those that have come so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}
