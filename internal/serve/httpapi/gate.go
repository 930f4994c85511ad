package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
)

// sessionHeader carries the token that /acm/begin gave.
const sessionHeader = "Engram9-Session"

// gate refuses a write by an agent that has not begun, if there is a mandate.
func (s *Server) gate(rt route, r *http.Request) error {
	if rt.ungated {
		return nil
	}
	agent, err := rt.agent(r)
	if err != nil {
		return err
	}
	return surface.Advise(s.Store.Gate(r.Context(), agent),
		`POST /acm/begin with no body to read the mandate, then with {"actor": %q, "digest": "…", "interpretation": "…"}, and send this again with the reply's session in the %s header`, agent, sessionHeader)
}

// actorOf reads who a body says it is from. What else is wrong with it is for its route to say.
func actorOf(r *http.Request) (string, error) {
	var in struct {
		Actor   string            `json:"actor"`
		Context map[string]string `json:"context"`
	}
	data, err := body(r)
	json.Unmarshal(data, &in)
	return cmp.Or(in.Actor, in.Context["actor"], unnamed), err
}

type beginRequest struct {
	Interpretation string `json:"interpretation"`
	Digest         string `json:"digest"`
	Actor          string `json:"actor"`
}

// begin serves the mandates, or records what an agent makes of them.
func (s *Server) begin(ctx context.Context, in beginRequest) (any, error) {
	switch {
	case in.Interpretation == "" && in.Digest == "":
		return s.Store.Mandates(ctx)
	case in.Interpretation == "":
		return nil, fault.Usage("interpretation is required").Next("say in your own words what the mandate asks of you")
	}
	begun, err := s.Store.Begin(ctx, memory.Interpretation{Agent: cmp.Or(in.Actor, unnamed), Text: in.Interpretation, Digest: in.Digest})
	return begun, surface.Advise(err, "POST /acm/begin with no body, read the mandate, and send the digest that comes with it")
}

type logRequest struct {
	Text     string   `json:"text"`
	Reverses string   `json:"reverses"`
	Evidence []string `json:"evidence"`
	Actor    string   `json:"actor"`
}

func (s *Server) log(ctx context.Context, in logRequest) (any, error) {
	return s.Store.Log(ctx, memory.LogEntry{Agent: cmp.Or(in.Actor, unnamed), Text: in.Text, Reverses: in.Reverses, Evidence: in.Evidence})
}
