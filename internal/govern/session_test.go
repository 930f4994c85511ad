package govern

import (
	"testing"
	"time"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
)

func TestASessionLapsesAfterEightIdleHours(t *testing.T) {
	e, entry := &event.Event{ID: "evt_1", Timestamp: time.Now()}, acm.Entry{Session: sessionHash("token")}
	for _, session := range []string{"", "token"} {
		var s Sessions
		now := e.Timestamp
		for _, idle := range []time.Duration{7, 7, 7, 9} {
			now = now.Add(idle * time.Hour)
			if got := s.holds(session, e, entry, now); got != (idle < 8) {
				t.Errorf("%q, after %d idle hours: %v", session, idle, got)
			}
			s.renew(session, e.ID, now)
		}
		if new(Sessions).holds(session, e, entry, e.Timestamp.AddDate(0, 1, 0)) {
			t.Errorf("%q: another process let it in a month later", session)
		}
	}
}
