package httpapi

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"strings"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
)

// inV1 reports whether r is for execution memory, whose routes have conventions of their own.
func inV1(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/v1/") }

// An envelope is the body of every reply under /v1.
type envelope struct {
	Data      any                `json:"data,omitempty"`
	Error     *execution.Refusal `json:"error,omitempty"`
	Notices   []memory.Notice    `json:"notices,omitempty"`
	RequestID string             `json:"requestId"`
}

var statusOfClass = map[execution.Class]int{
	execution.Forbidden:   http.StatusForbidden,
	execution.Invalid:     http.StatusBadRequest,
	execution.NotFound:    http.StatusNotFound,
	execution.Conflict:    http.StatusConflict,
	execution.Unavailable: http.StatusServiceUnavailable,
}

// refusalOf gives a failure its status and reason code. What is wrong with a request
// as HTTP is named for its status, as in UNSUPPORTED_MEDIA_TYPE.
func refusalOf(err error) (status int, _ *execution.Refusal) {
	refusal := surface.Refusal(err)
	if settled, ok := errors.AsType[statusError](err); ok {
		refusal.Code = strings.ToUpper(strings.ReplaceAll(http.StatusText(settled.code), " ", "_"))
		return settled.code, refusal
	}
	return statusOfClass[refusal.Class], refusal
}

// executionRoute returns the route for one step of execution memory.
func executionRoute[In, Out any](s *Server, path string, step func(*memory.Store, context.Context, In) (Out, error)) route {
	rt := post(path, func(r *http.Request) (any, error) {
		in, err := decodeV1[In](r)
		if err != nil {
			return nil, err
		}
		return step(s.Store, r.Context(), in)
	})
	rt.agent = func(r *http.Request) (string, error) {
		in, err := decodeV1[In](r)
		if err != nil {
			return "", err
		}
		return surface.Agent(r.Context(), s.Store, in, unnamed)
	}
	return rt
}

func (s *Server) reportRoutes() (routes []route) {
	for _, report := range surface.Reports {
		routes = append(routes, get("/v1/evaluations/"+report.Name, func(r *http.Request) (any, error) {
			var q execution.EvidenceRequest
			if report.OfRun {
				q.RunID = r.URL.Query().Get("runId")
			}
			all, err := s.Store.ExecutionReports(r.Context(), q)
			return report.Part(all), err
		}))
	}
	return routes
}

func decodeV1[In any](r *http.Request) (in In, err error) {
	if err := cmp.Or(wantJSON(r), wantKey(r)); err != nil {
		return in, err
	}
	data, err := body(r)
	if err == nil {
		err = execution.Decode(data, &in)
	}
	return in, err
}

func wantJSON(r *http.Request) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return statusError{http.StatusUnsupportedMediaType, fault.New("the content type is not JSON").Next(`send "Content-Type: application/json"`)}
	}
	return nil
}

type healthReply struct {
	Status string `json:"status"`
}

func (s *Server) health(r *http.Request) (any, error) {
	_, err := s.Store.Pages(r.Context(), "", 1) // the least that needs the whole log
	return healthReply{"ok"}, err
}

type capabilitiesReply struct {
	Routes       []string `json:"routes"`
	Governed     bool     `json:"governed"` // an agent must begin before it writes
	MaxBodyBytes int      `json:"maxBodyBytes"`
}

func (s *Server) capabilities(r *http.Request) (any, error) {
	governed, err := surface.Governed(r.Context(), s.Store)
	c := capabilitiesReply{Governed: governed, MaxBodyBytes: maxV1Body}
	for _, rt := range s.routes() {
		if strings.HasPrefix(rt.path, "/v1/") {
			c.Routes = append(c.Routes, rt.method+" "+rt.path)
		}
	}
	return c, err
}
