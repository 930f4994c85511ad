package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

// unnamed is the actor of an act whose request gives none. Git's user is whoever
// runs the server, and did not do it.
const unnamed = "http_client"

type rememberRequest struct {
	Text         string            `json:"text"`
	Context      map[string]string `json:"context"`
	SourceType   string            `json:"source_type"`
	EvidenceKind string            `json:"evidence_kind"`
	Trust        event.Trust       `json:"trust_tier"`

	Subject    string           `json:"subject"`
	Key        string           `json:"key"`
	Type       event.MemoryType `json:"type"`
	Supersedes []string         `json:"supersedes"`
	At         string           `json:"at"`
	Until      string           `json:"until"`
	Actor      string           `json:"actor"`
	Pin        bool             `json:"pin"`
	When       string           `json:"when"`
	Paths      []string         `json:"paths"`
}

// tier takes a caller at its word that it is no person.
func (in rememberRequest) tier() event.Trust {
	switch source := strings.ToLower(strings.TrimSpace(in.SourceType)); {
	case source == "" || source == "user":
	case in.Trust == 0, in.Trust == event.T1 && source == "assistant":
		return event.T2
	}
	return in.Trust
}

type rememberReply struct {
	report.Remembered
	Ignored []string `json:"ignored_fields,omitempty"`
}

func (s *Server) remember(r *http.Request) (any, error) {
	var in rememberRequest
	ignored, err := decodeLeniently(r, &in)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(in.Text) == "" {
		return nil, fault.Usage("text is required").Next(`send {"text": "The API listens on port 8080"}`)
	}
	if s.queueOff != nil {
		return nil, s.queueOff
	}
	st := memory.Statement{
		Text: in.Text, Subject: in.Subject, Key: in.Key, Type: in.Type, Supersedes: in.Supersedes,
		Trust: in.tier(), Pin: in.Pin, When: in.When, Paths: in.Paths,
		Actor: cmp.Or(in.Actor, in.Context["actor"]), Anonymous: true, Context: in.Context,
		Source: in.Context["source"], SessionID: in.Context["session_id"], Project: in.Context["active_project"], Task: in.Context["active_task"],
		SourceType: cmp.Or(in.SourceType, "user"), EvidenceKind: cmp.Or(in.EvidenceKind, "user_statement"),
		Durability: "long-term", Actionability: "informational",
	}
	if err := cmp.Or(parseTime(&st.At, "at", in.At), parseTime(&st.Until, "until", in.Until), local(in.Paths...)); err != nil {
		return nil, err
	}
	result, err := s.Store.Remember(r.Context(), st)
	if errors.Is(err, memory.ErrUnknownID) {
		err = statusError{http.StatusBadRequest, fmt.Errorf("supersedes: %w", err)}
	}
	return rememberReply{result, ignored}, err
}

type outcomeRequest struct {
	Facts   []string    `json:"facts"`
	Success *bool       `json:"success"`
	Note    string      `json:"note"`
	Actor   string      `json:"actor"`
	Trust   event.Trust `json:"trust_tier"`
}

func (s *Server) outcome(ctx context.Context, in outcomeRequest) (any, error) {
	if in.Success == nil {
		return nil, fault.Usage("success is required").Next("send true or false")
	}
	if err := checkTier(in.Trust); err != nil {
		return nil, err
	}
	return s.Store.Outcome(ctx, memory.Outcome{Facts: in.Facts, Success: *in.Success, Note: in.Note, Actor: cmp.Or(in.Actor, unnamed), Trust: in.Trust})
}

type forgetRequest struct {
	ID     string      `json:"id"`
	Reason string      `json:"reason"`
	Ended  bool        `json:"ended"`
	Actor  string      `json:"actor"`
	Trust  event.Trust `json:"trust_tier"`
}

func (s *Server) forget(ctx context.Context, in forgetRequest) (any, error) {
	if strings.TrimSpace(in.ID) == "" {
		return nil, fault.Usage("id is required").Next("each hit of /recall has one")
	}
	if err := checkTier(in.Trust); err != nil {
		return nil, err
	}
	return s.Store.Forget(ctx, in.ID, memory.ForgetOptions{Reason: in.Reason, Ended: in.Ended, Actor: cmp.Or(in.Actor, unnamed), Trust: in.Trust})
}

type distillRequest struct {
	Messages   []memory.Message `json:"messages"`
	Transcript string           `json:"transcript"`
	SessionID  string           `json:"session_id"`
	Ended      bool             `json:"ended"`
	Actor      string           `json:"actor"`
	Trust      event.Trust      `json:"trust_tier"`
}

func (s *Server) distill(ctx context.Context, in distillRequest) (any, error) {
	c := memory.Conversation{ID: in.SessionID, Messages: in.Messages, Ended: in.Ended, Trust: in.Trust, Actor: cmp.Or(in.Actor, unnamed)}
	if in.Transcript != "" {
		c.Reader = strings.NewReader(in.Transcript)
	} else if in.Messages == nil {
		return nil, fault.Usage("messages or transcript is required").Next(`send {"messages": [{"role": "user", "content": "…"}]}`)
	}
	return s.Store.Distill(ctx, c)
}

type compileReply struct {
	Result string `json:"result"`
	report.Compiled
}

func (s *Server) compile(r *http.Request) (any, error) {
	c, err := s.Store.Compile(r.Context(), memory.CompileOptions{})
	return compileReply{fmt.Sprintf("Made facts of %s and updated %s.", wording.Count(c.Notes, "note"), wording.Count(c.PagesWritten, "page")), c}, err
}

// AdminTokenVariable names the environment variable that holds the token of /admin.
const AdminTokenVariable = "ENGRAM9_ADMIN_TOKEN"

type triageReply struct {
	EventID string       `json:"event_id"`
	Old     event.Result `json:"old_status"`
	New     event.Result `json:"new_status"`
}

// A triageError is a failure whose reply says where the note stands.
type triageError struct {
	error
	current event.Result
}

func (e triageError) Unwrap() error { return e.error }

func (s *Server) triage(to event.Result) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		switch {
		case s.AdminToken == "" || !sameToken(r.Header.Get("X-Admin-Token"), s.AdminToken):
			return nil, statusError{http.StatusForbidden, fault.New("the admin token is missing or wrong").Next("start the server with %s, and send that as X-Admin-Token", AdminTokenVariable)}
		case s.queueOff != nil:
			return nil, s.queueOff
		case !s.queueing:
			return nil, statusError{http.StatusServiceUnavailable, fault.New("there is no queue, as the server has no model").Next(`"engram9 compile --retry" needs none`)}
		}
		was, err := s.Store.Triage(r.Context(), r.PathValue("id"), to)
		if err != nil {
			return nil, triageError{err, was.Status}
		}
		return triageReply{was.EventID, was.Status, to}, nil
	}
}
