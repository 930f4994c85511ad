// Package httpapi serves a store over HTTP. openapi.json describes its routes.
package httpapi

import (
	"context"
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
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
	replays  *replays
}

// A route is an operation of the API. Its result is sent as JSON.
type route struct {
	method, path string
	timeout      time.Duration
	answer       func(*http.Request) (any, error)

	// agent says whom the gate asks about, or what is wrong with the request.
	agent   func(*http.Request) (string, error)
	ungated bool // any agent may use it, begun or not
	upkeep  bool // what it writes is made from the log and the pages, and is not the caller's word
}

func post(path string, answer func(*http.Request) (any, error)) route {
	return route{method: http.MethodPost, path: path, timeout: requestTimeout, answer: answer, agent: actorOf}
}

func get(path string, answer func(*http.Request) (any, error)) route {
	return route{method: http.MethodGet, path: path, timeout: requestTimeout, answer: answer, ungated: true}
}

func ungated(rt route) route {
	rt.ungated = true
	return rt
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
	return append([]route{
		post("/remember", s.remember),
		ungated(post("/recall", s.recall)),
		ungated(post("/context", strictly(s.context))),
		get("/show", s.show),
		get("/list", s.list),
		get("/history", s.history),
		post("/outcome", strictly(s.outcome)),
		post("/forget", strictly(s.forget)),
		post("/distill", strictly(s.distill)),
		{method: http.MethodPost, path: "/compile", timeout: compileTimeout, answer: s.compile, agent: actorOf, upkeep: true},
		get("/status", s.status),
		get("/events/{id}", s.note),
		post("/admin/events/{id}/reset", s.triage(event.Reset)),
		post("/admin/events/{id}/confirm", s.triage(event.Integrated)),
		ungated(post("/acm/begin", strictly(s.begin))),
		post("/acm/log", strictly(s.log)),
		executionRoute(s, "/v1/executions/complete", (*memory.Store).RecordExecution),
		executionRoute(s, "/v1/memories/recall", (*memory.Store).RecallApplicable),
		executionRoute(s, "/v1/influence/requests", (*memory.Store).RequestInfluence),
		executionRoute(s, "/v1/outcome-evaluations", (*memory.Store).EvaluateOutcome),
		get("/v1/health", s.health),
		get("/v1/capabilities", s.capabilities),
		get("/openapi.json", serveOpenAPI),
	}, s.reportRoutes()...)
}

// handler returns the routes behind their guards.
func (s *Server) handler() http.Handler {
	routes := s.routes()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		allowReply(w, requestTimeout)
		if err := s.admit(w, r); err != nil {
			s.failure(r, err).send(w)
			return
		}
		r = r.WithContext(memory.WithSession(r.Context(), strings.TrimSpace(r.Header.Get(sessionHeader))))
		r.Body = http.MaxBytesReader(w, r.Body, bodyLimit(r))
		path := strings.TrimSuffix(r.URL.Path, "/")
		switch i := slices.IndexFunc(routes, func(rt route) bool { return rt.match(r, path) }); {
		case path == "/mcp" && s.MCP != nil:
			s.serveMCP(w, r)
		case i < 0:
			s.failure(r, statusError{http.StatusNotFound, fault.New("no such route").Next("GET /openapi.json lists them")}).send(w)
		case r.Method != routes[i].method && (r.Method != http.MethodHead || routes[i].method != http.MethodGet):
			w.Header().Set("Allow", routes[i].method)
			s.failure(r, statusError{http.StatusMethodNotAllowed, fault.New("%s takes %s", path, routes[i].method)}).send(w)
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
		s.answer(rt, r).send(w)
	}), rt.timeout, string(s.failure(r, errTooLate).body)).ServeHTTP(w, r)
}

func (s *Server) answer(rt route, r *http.Request) reply {
	if err := s.gate(rt, r); err != nil {
		return s.failure(r, err)
	}
	work := func() reply {
		ctx := r.Context()
		if !rt.upkeep {
			ctx = memory.WithVia(ctx, event.HTTP)
		}
		result, err := rt.answer(r.WithContext(ctx))
		if err != nil {
			return s.failure(r, err)
		}
		return s.success(r, result)
	}
	if !rt.ungated && r.Header.Get(keyHeader) != "" {
		return s.once(r, work)
	}
	return work()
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

const (
	headerTimeout   = 10 * time.Second
	transferTimeout = time.Minute // for a request to arrive, and for its reply to be taken
	idleTimeout     = 2 * time.Minute
	grace           = 30 * time.Second // for the work under way at shutdown
)

// Serve answers requests until ctx ends, and then finishes those that have begun.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	s.replays = &replays{byKey: make(map[string]*replay)}
	server := &http.Server{
		Handler:           s.handler(),
		BaseContext:       func(net.Listener) context.Context { return work },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: transferTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: 64 << 10,
	}
	var tasks sync.WaitGroup
	if wait, err := s.Store.StartQueue(ctx, s.BatchDelay); err != nil { // the rest of the server still runs
		s.queueOff = statusError{http.StatusServiceUnavailable, err}
		s.Failed(err)
	} else if s.queueing = wait != nil; s.queueing {
		tasks.Go(wait)
	}
	tasks.Go(func() { s.compileRegularly(ctx, work) })
	tasks.Go(func() {
		<-ctx.Done()
		time.AfterFunc(grace, abandon)
		if server.Shutdown(work) != nil {
			server.Close()
		}
	})
	err := server.Serve(l)
	stop()
	if tasks.Wait(); err == http.ErrServerClosed {
		return nil
	}
	return err
}

// compileRegularly starts compiles while serving lasts, each under work.
func (s *Server) compileRegularly(serving, work context.Context) {
	for s.CompileEvery > 0 {
		select {
		case <-serving.Done():
			return
		case <-time.After(s.CompileEvery):
		}
		ctx, cancel := context.WithTimeout(work, compileTimeout)
		if _, err := s.Store.CatchUp(ctx); err != nil {
			s.Failed(fmt.Errorf("periodic compile: %w", err))
		}
		cancel()
	}
}
