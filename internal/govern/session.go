package govern

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// MaxIdle is how long a session lasts after it last passed the gate.
const MaxIdle = 8 * time.Hour

type sessionKey struct{}

// WithSession says which session calls belong to: a connection's id, or a token from [Begin].
func WithSession(ctx context.Context, session string) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

func sessionOf(ctx context.Context) string {
	session, _ := ctx.Value(sessionKey{}).(string)
	return session
}

// sessionHash is what the log has of a session, since whoever knows a token can use it.
func sessionHash(session string) string { return naming.Hash(session, 32) }

// Sessions remembers when each interpretation last opened the gate. A process that
// has not seen one goes by the time of its event. The zero value is ready.
type Sessions struct {
	mu   sync.Mutex
	uses map[string]use // by the event's id
}

type use struct {
	at      time.Time
	carried bool // a call has carried its token, so the agent's name alone no longer does
}

// holds reports whether an interpretation is that of a session which has not lapsed.
// A call that names no session can only be of one that has never been named.
func (s *Sessions) holds(session string, e *event.Event, entry acm.Entry, now time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.uses[e.ID]
	switch {
	case now.Sub(e.Timestamp) > MaxIdle && now.Sub(last.at) > MaxIdle:
		return false
	case session == "":
		return !entry.Bound && !last.carried
	}
	return entry.Session == sessionHash(session)
}

func (s *Sessions) renew(session, id string, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uses == nil {
		s.uses = make(map[string]use)
	} else if _, known := s.uses[id]; !known {
		maps.DeleteFunc(s.uses, func(_ string, u use) bool { return now.Sub(u.at) > MaxIdle })
	}
	s.uses[id] = use{now, session != ""}
}
