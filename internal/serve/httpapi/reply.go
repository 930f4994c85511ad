package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/surface"
	"github.com/engram9/engram9/memory"
)

// A statusError is a failure whose status code is settled.
type statusError struct {
	code int
	error
}

func (e statusError) Unwrap() error { return e.error }

// A failure is the body of every reply but 200, outside /v1.
type failure struct {
	Error string `json:"error"`
	Hint  string `json:"hint"`

	Code    string       `json:"code,omitempty"`           // of the gate's refusal
	Current event.Result `json:"current_status,omitempty"` // of a note
}

var errTooLate = statusError{http.StatusServiceUnavailable, fault.New("the store did not answer in time").Next("another write may be holding it; try again")}

// A reply is ready to be sent, and sent again.
type reply struct {
	code     int
	body     []byte
	replayed bool
}

func (r reply) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if r.replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	w.WriteHeader(r.code)
	w.Write(r.body) // if this fails, the client has gone
}

// success sends a result, which is an object with some keys, with the notices that getting it gave rise to.
func (s *Server) success(r *http.Request, result any) reply {
	var notices []memory.Notice
	if n, ok := result.(interface{ Noticed() []memory.Notice }); ok {
		notices = n.Noticed()
	}
	if inV1(r) {
		return s.encode(r, http.StatusOK, envelope{Data: result, Notices: notices, RequestID: uuid.NewString()})
	}
	done := s.encode(r, http.StatusOK, result)
	if done.code == http.StatusOK && len(notices) > 0 {
		list, _ := json.Marshal(notices) // they are text
		done.body = fmt.Appendf(bytes.TrimSuffix(done.body, []byte("}\n")), `,"notices":%s}`+"\n", list)
	}
	return done
}

func (s *Server) failure(r *http.Request, err error) reply {
	code := statusOf(r.Context(), err)
	switch _, settled := errors.AsType[statusError](err); {
	case code == http.StatusServiceUnavailable && !settled:
		err = errTooLate
	case code == http.StatusInternalServerError:
		s.Failed(fmt.Errorf("%s: %w", r.URL.Path, err))
	}
	if inV1(r) {
		code, refusal := refusalOf(err)
		return s.encode(r, code, envelope{Error: refusal, RequestID: uuid.NewString()})
	}
	note, _ := errors.AsType[triageError](err)
	body := failure{Error: err.Error(), Hint: fault.Hint(err), Current: note.current}
	if surface.Barred(err) {
		body.Code = surface.Refusal(err).Code
	}
	return s.encode(r, code, body)
}

func (s *Server) encode(r *http.Request, code int, body any) reply {
	data, err := json.Marshal(body)
	if err != nil {
		return s.failure(r, err)
	}
	return reply{code: code, body: append(data, '\n')}
}

func statusOf(ctx context.Context, err error) int {
	if settled, ok := errors.AsType[statusError](err); ok {
		return settled.code
	}
	switch problem, known := errors.AsType[*fault.Error](err); {
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return http.StatusServiceUnavailable
	case surface.Barred(err):
		return http.StatusForbidden
	case errors.Is(err, acm.ErrUnauthorised): // the gate could not read the store
		return http.StatusInternalServerError
	case errors.Is(err, memory.ErrUnknownID), errors.Is(err, memory.ErrUnknownSubject):
		return http.StatusNotFound
	case known && problem.Usage:
		return http.StatusBadRequest
	case known && problem.Refused:
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}
