// Package httpapi serves a store over HTTP. openapi.json describes its routes.
package httpapi

import (
	"context"
	_ "embed"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory"
)

// How long a request may take to be answered. A write that has begun is finished
// whatever the time.
const (
	requestTimeout = 2 * time.Minute
	compileTimeout = 30 * time.Minute
)

//go:embed openapi.json
var openAPI []byte

// A Server is the API of one store.
type Server struct {
	Store        *memory.Store
	Token        string        // that every request must bear; none is needed if empty
	MCP          http.Handler  // mounted at /mcp, if not nil
	CompileEvery time.Duration // never if zero
	Failed       func(error)   // is told of failures that are not a client's fault
	AdminToken   string        // that /admin needs as well; it is closed if empty
	BatchDelay   time.Duration // how long a batch that is not full waits; the default if zero

	queueing bool  // a coordinator is running
	queueOff error // why one could not start
}

// A route is an operation of the API. Its result is sent as JSON.
type route struct {
	method, path string
	timeout      time.Duration
	answer       func(*http.Request) (any, error)
}

// match reports whether path is the route's, and gives r the id in it, if any.
func (rt route) match(r *http.Request, path string) bool {
	before, after, hasID := strings.Cut(rt.path, "{id}")
	if !hasID {
		return path == rt.path
	}
	rest, begins := strings.CutPrefix(path, before)
	id, ends := strings.CutSuffix(rest, after)
	r.SetPathValue("id", id)
	return begins && ends && id != ""
}

func (s *Server) routes() []route {
	return []route{
		{http.MethodPost, "/remember", requestTimeout, s.remember},
		{http.MethodPost, "/recall", requestTimeout, s.recall},
		{http.MethodPost, "/context", requestTimeout, s.context},
		{http.MethodGet, "/history", requestTimeout, s.history},
		{http.MethodPost, "/outcome", requestTimeout, s.outcome},
		{http.MethodPost, "/forget", requestTimeout, s.forget},
		{http.MethodPost, "/distill", requestTimeout, s.distill},
		{http.MethodPost, "/compile", compileTimeout, s.compile},
		{http.MethodGet, "/status", requestTimeout, s.status},
		{http.MethodGet, "/events/{id}", requestTimeout, s.note},
		{http.MethodPost, "/admin/events/{id}/reset", requestTimeout, s.triage(event.Reset)},
		{http.MethodPost, "/admin/events/{id}/confirm", requestTimeout, s.triage(event.Integrated)},
		{http.MethodGet, "/openapi.json", requestTimeout, describe},
	}
}

// handler returns the routes behind their guards.
func (s *Server) handler() http.Handler {
	routes := s.routes()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		allowReply(w, requestTimeout)
		if err := s.admit(w, r); err != nil {
			s.fail(w, r, err)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		path := strings.TrimSuffix(r.URL.Path, "/")
		switch i := slices.IndexFunc(routes, func(rt route) bool { return rt.match(r, path) }); {
		case path == "/mcp" && s.MCP != nil:
			s.serveMCP(w, r)
		case i < 0:
			s.fail(w, r, statusError{http.StatusNotFound, fault.New("no such route").Next("GET /openapi.json lists them")})
		case r.Method != routes[i].method && (r.Method != http.MethodHead || routes[i].method != http.MethodGet):
			w.Header().Set("Allow", routes[i].method)
			s.fail(w, r, statusError{http.StatusMethodNotAllowed, fault.New("%s takes %s", path, routes[i].method)})
		default:
			s.serveRoute(routes[i], w, r)
		}
	})
}

// serveRoute answers on time even if the store does not, as when a compile has it.
func (s *Server) serveRoute(rt route, w http.ResponseWriter, r *http.Request) {
	allowReply(w, rt.timeout)
	w.Header().Set("Content-Type", "application/json")
	http.TimeoutHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var reply success
		var err error
		r = r.WithContext(memory.WithNotices(r.Context(), reply.note))
		if reply.result, err = rt.answer(r); err != nil {
			s.fail(w, r, err)
		} else {
			send(w, http.StatusOK, reply)
		}
	}), rt.timeout, tooLate).ServeHTTP(w, r)
}

// allowReply bounds how long a client that does not read can hold a connection.
func allowReply(w http.ResponseWriter, work time.Duration) {
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(work + transferTimeout))
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	s.MCP.ServeHTTP(w, r.WithContext(ctx))
}
