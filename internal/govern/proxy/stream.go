package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// A stream is a reply in server-sent events, as the agent may read it. Prose
// passes as it comes. From the first event that is anything else, all is held
// until the upstream has finished and the reply is on record.
type stream struct {
	*exchange
	upstream    io.Closer
	lines       *bufio.Reader
	holding     bool
	held, ready bytes.Buffer
	end         error // what follows ready, once the upstream has stopped
}

func (s *stream) Read(p []byte) (int, error) {
	for s.ready.Len() == 0 {
		if s.end != nil {
			return 0, s.end
		}
		if err := s.advance(); err != nil {
			s.finish(err)
		}
	}
	return s.ready.Read(p)
}

// Close records a stream that the agent left.
func (s *stream) Close() error {
	if s.end == nil {
		s.finish(errHungUp)
	}
	return s.upstream.Close()
}

// advance takes one event from the upstream.
func (s *stream) advance() error {
	e, end := readEvent(s.lines)
	if end != nil && end != io.EOF {
		return errCut(end)
	}
	if e.foreign {
		return errUnreadable(errors.New("a line of the stream is no part of an event"))
	}
	if len(e.data) > 0 {
		prose, err := s.api.read(&s.reply, e.data)
		if err != nil {
			return errUnreadable(err)
		}
		s.holding = s.holding || !prose && !e.keepsAlive()
	}
	if s.holding && !e.keepsAlive() {
		s.held.Write(e.raw)
	} else {
		s.ready.Write(e.raw)
	}
	return end
}

// finish records a stream that stopped on err. What was held is released only if
// the upstream stopped by choice and the record is safe.
func (s *stream) finish(err error) {
	if s.end = io.EOF; err == io.EOF {
		err = nil
	}
	cont, failed := "closed", s.failureOf(err)
	if failed == nil && !s.reply.ended {
		failed = &failure{Message: "the stream stopped before the reply's end"}
	}
	if failed != nil {
		cont = "abandoned"
	}
	unrecorded := s.record(http.Header{}, cont, failed)
	if unrecorded == nil && err == nil {
		s.held.WriteTo(&s.ready)
		return
	}
	// Any end but io.EOF breaks the connection, so that no client takes the stream for whole.
	s.end = s.scrub.error(cmp.Or(unrecorded, err))
	fmt.Fprintf(&s.ready, "event: error\ndata: %s\n", errorBody(s.end))
	if unrecorded != nil || s.ctx.Err() == nil && err != errHungUp {
		s.proxy.Failed(s.end)
	}
}

// An event is the lines of a stream up to a blank one.
type event struct {
	raw, data []byte
	name      string
	foreign   bool // a line is neither a field nor a comment
}

// keepsAlive reports whether e only keeps a client from timing out, and so may
// overtake what is held.
func (e event) keepsAlive() bool { return e.name == "ping" || e.name == "" && len(e.data) == 0 }

func readEvent(lines *bufio.Reader) (e event, err error) {
	for {
		raw, err := lines.ReadBytes('\n')
		e.raw = append(e.raw, raw...)
		line := bytes.Trim(raw, "\ufeff\r\n")
		switch field, value, _ := bytes.Cut(line, []byte(":")); string(field) {
		case "data":
			e.data = append(append(e.data, value...), '\n')
		case "event":
			e.name = string(bytes.TrimSpace(value))
		case "", "id", "retry":
		default:
			e.foreign = true
		}
		if err != nil || len(line) == 0 {
			e.data = bytes.TrimSpace(e.data)
			return e, err
		}
	}
}
