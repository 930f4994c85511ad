package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
)

type recallRequest struct {
	Question string `json:"question"`
	K        int    `json:"k"`
	Path     string `json:"path"`
	AsOf     string `json:"as_of"`
	KnownAt  string `json:"known_at"`
	Explain  bool   `json:"explain"`
}

type recallReply struct {
	Result string `json:"result"`
	memory.Recalled
	Ignored []string `json:"ignored_fields,omitempty"`
}

// maxHits bounds the work, and the reply, that one question can ask for.
const maxHits = 1000

func (s *Server) recall(r *http.Request) (any, error) {
	var in recallRequest
	ignored, err := decodeLeniently(r, &in)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(in.Question) == "" && in.Path == "":
		return nil, fault.Usage("question is required").Next(`send {"question": "Which port does the API use?"}`)
	case in.K < 0 || in.K > maxHits:
		return nil, fault.Usage("k is %d", in.K).Next("ask for 1 to %d facts", maxHits)
	}
	q := memory.Query{Question: in.Question, Path: in.Path, Limit: in.K, Explain: in.Explain, Answer: true}
	if err := cmp.Or(parseTime(&q.AsOf, "as_of", in.AsOf), parseTime(&q.KnownAt, "known_at", in.KnownAt), local(in.Path)); err != nil {
		return nil, err
	}
	found, err := s.Store.Recall(r.Context(), q)
	if err != nil {
		return nil, err
	}
	return recallReply{found.Answer.Text, found, ignored}, nil
}

type contextRequest struct {
	Question string `json:"question"`
	Path     string `json:"path"`
	Budget   int    `json:"budget"`
}

func (s *Server) context(ctx context.Context, in contextRequest) (any, error) {
	if err := local(in.Path); err != nil {
		return nil, err
	}
	return s.Store.Context(ctx, memory.Task{Question: in.Question, Path: in.Path, Budget: in.Budget})
}

func (s *Server) show(r *http.Request) (any, error) {
	name := r.URL.Query().Get("id")
	if strings.TrimSpace(name) == "" {
		return nil, fault.Usage("id is required").Next("ask for /show?id=api, with an id, a subject or a page's path")
	}
	return s.Store.Show(r.Context(), name)
}

func (s *Server) list(r *http.Request) (any, error) {
	return s.Store.List(r.Context(), strings.TrimSpace(r.URL.Query().Get("subject")))
}

func (s *Server) history(r *http.Request) (any, error) {
	name := cmp.Or(r.URL.Query().Get("subject"), r.URL.Query().Get("id"))
	if strings.TrimSpace(name) == "" {
		return nil, fault.Usage("subject or id is required").Next("ask for /history?subject=api")
	}
	return s.Store.History(r.Context(), name)
}

func (s *Server) note(r *http.Request) (any, error) {
	return s.Store.Note(r.Context(), r.PathValue("id"))
}

func serveOpenAPI(*http.Request) (any, error) { return json.RawMessage(openAPI), nil }

// A statusReply adds the server's settings to the store's status. Without a model,
// the limits on one are zero.
type statusReply struct {
	memory.Status
	GeneratedAt     time.Time `json:"generated_at"`
	CompileInterval string    `json:"compile_interval"`

	PendingIntegrations int    `json:"pending_integrations"`
	IngestErrorCount    int    `json:"ingest_error_count"`
	IngestTimeout       string `json:"ingest_timeout"`
	LLMRetryAttempts    int    `json:"llm_retry_attempts"`
	LLMRetryBackoff     string `json:"llm_retry_backoff"`
	LLMCallTimeout      string `json:"llm_call_timeout"`
	LLMProvider         string `json:"llm_provider,omitempty"`
	LLMModel            string `json:"llm_model,omitempty"`
	LLMBaseURL          string `json:"llm_base_url,omitempty"`
	IngestBackend       string `json:"ingest_backend"`
	CompileBackend      string `json:"compile_backend"`
	QueryBackend        string `json:"query_backend"`
	ACPProvider         string `json:"acp_provider,omitempty"`
}

func (s *Server) status(r *http.Request) (any, error) {
	st, err := s.Store.Status(r.Context())
	m := st.Models
	reply := statusReply{
		Status: st, GeneratedAt: time.Now().UTC().Truncate(time.Second), CompileInterval: s.CompileEvery.String(),
		PendingIntegrations: st.UncompiledCount, IngestErrorCount: len(st.Unsettled),
		IngestTimeout:    requestTimeout.String(),
		LLMRetryAttempts: m.Attempts, LLMRetryBackoff: m.Backoff.String(), LLMCallTimeout: m.Timeout.String(),
	}
	ingest, compile, query := reply.backend(m.Ingest), reply.backend(m.Compile), reply.backend(m.Query)
	reply.IngestBackend, reply.CompileBackend, reply.QueryBackend = ingest, compile, query
	if m.Ingest != "" {
		reply.IngestTimeout = m.BatchTimeout.String()
	}
	if s.queueOff != nil {
		reply.Queue = nil
	}
	return reply, err
}

// backend fills in the keys that describe a model, and returns what kind it is.
func (r *statusReply) backend(model string) string {
	provider, name, _ := strings.Cut(model, "/")
	switch provider {
	case "":
		return "builtin"
	case "acp":
		r.ACPProvider = name
		return "acp"
	}
	r.LLMProvider, r.LLMModel = provider, name
	if base, err := url.Parse(strings.TrimSpace(os.Getenv(strings.ToUpper(provider) + "_BASE_URL"))); err == nil {
		// A password or a query may be a key.
		r.LLMBaseURL = (&url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path}).String()
	}
	return "llm"
}
