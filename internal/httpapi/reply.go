package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/timeline"
	"github.com/engram9/engram9/memory"
)

// A statusError is a failure whose status code is settled.
type statusError struct {
	code int
	error
}

func (e statusError) Unwrap() error { return e.error }

// A success is a result, which is an object with some keys, and the notices that
// getting it gave rise to.
type success struct {
	result  any
	notices []notice
}

type notice struct {
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

func (s *success) note(n memory.Notice) { s.notices = append(s.notices, notice(n)) }

func (s success) MarshalJSON() ([]byte, error) {
	object, err := json.Marshal(s.result)
	if err != nil || len(s.notices) == 0 {
		return object, err
	}
	notices, err := json.Marshal(s.notices)
	return fmt.Appendf(object[:len(object)-1], `,"notices":%s}`, notices), err
}

// A failure is the body of every reply but 200.
type failure struct {
	Error string `json:"error"`
	Hint  string `json:"hint"`

	Current event.Result `json:"current_status,omitempty"` // of a note
}

const tooLate = `{"error":"the store did not answer in time","hint":"another write may be holding it; try again"}`

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	code := statusOf(r.Context(), err)
	switch _, settled := errors.AsType[statusError](err); {
	case code == http.StatusServiceUnavailable && !settled:
		send(w, code, json.RawMessage(tooLate))
		return
	case code == http.StatusInternalServerError:
		s.Failed(fmt.Errorf("%s: %w", r.URL.Path, err))
	}
	refusal, _ := errors.AsType[triageError](err)
	send(w, code, failure{err.Error(), fault.Hint(err), refusal.current})
}

func statusOf(ctx context.Context, err error) int {
	if settled, ok := errors.AsType[statusError](err); ok {
		return settled.code
	}
	switch problem, known := errors.AsType[*fault.Error](err); {
	case errors.Is(err, cache.ErrUnknownID), errors.Is(err, timeline.ErrUnknown):
		return http.StatusNotFound
	case known && problem.Usage:
		return http.StatusBadRequest
	case known && problem.Refused:
		return http.StatusConflict
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func send(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	json.NewEncoder(w).Encode(body) // if this fails, the client has gone
}
