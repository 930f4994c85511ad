package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestEarlierClients(t *testing.T) {
	s := start(t, Server{})
	id := s.ok("POST /remember", `{"text": "Alice prefers dark mode", "context": {"project": "ui"}}`)["event_id"]
	s.has(s.events()[0], fmt.Sprintf(`{"id": %q, "actor": "", "source": "", "durability": "long-term", "actionability": "informational",
		"source_type": "user", "evidence_kind": "user_statement", "trust_tier": 1, "context": {"project": "ui"}}`, id))

	const copied = `{"actor": "bo", "source": "chat", "session_id": "s1", "active_project": "shop", "active_task": "launch"}`
	const given = `"source_type": "tool", "evidence_kind": "inferred", "trust_tier": 3`
	reply := s.ok("POST /remember", `{"text": "Bob prefers tabs. Carol lives in Oslo.", "colour": 1, "context": `+copied+`, `+given+`}`)
	s.has(reply, `{"ignored_fields": ["colour"]}`)
	events := s.events()[1:]
	if len(events) != 3 || events[0]["id"] != reply["event_id"] {
		t.Errorf("want a note and two facts, got %v", events)
	}
	for _, e := range events {
		s.has(e, copied)
		s.has(e, "{"+given+"}")
	}

	found := s.ok("POST /recall", `{"question": "What are Alice's UI preferences?"}`)
	s.has(found, `{"result": "Alice prefers dark mode [1]"}`)
	s.has(list(found, "hits")[0], fmt.Sprintf(`{"id": %q}`, id))
	s.has(s.ok("POST /recall", `{"question": "zebras"}`), `{"result": "Memory has no answer to that.", "hits": []}`)
	s.has(s.ok("POST /compile", `not even JSON`), `{"result": "Made facts of 0 notes and updated 0 pages."}`)
	s.has(s.ok("GET /status", ""), `{"event_count": 4, "uncompiled_count": 0, "wiki_page_count": 3, "pending_integrations": 0, "query_backend": "builtin"}`)
}

func TestTheLifeOfAFact(t *testing.T) {
	s := start(t, Server{})
	old := s.ok("POST /remember", `{"text": "The port is 80", "subject": "api", "key": "port", "at": "2025-01-01"}`)["event_id"]
	reply := s.ok("POST /remember", `{"text": "The port is 8080", "subject": "api", "key": "port", "at": "2025-06-01"}`)
	s.has(reply, `{"op": "superseded"}`)
	id := reply["event_id"]
	s.has(s.ok("POST /recall", `{"question": "api port", "as_of": "2025-03-01", "k": 1}`), fmt.Sprintf(`{"citations": [%q]}`, old))
	s.has(s.ok("POST /context", `{"question": "api port"}`), fmt.Sprintf(`{"facts": [%q]}`, id))
	s.has(list(s.ok("GET /history?subject=api", ""), "transitions")[0], `{"from": "The port is 80", "to": "The port is 8080"}`)
	s.has(list(s.ok("POST /outcome", fmt.Sprintf(`{"facts": [%q], "success": true}`, id)), "facts")[0], `{"uses": 1, "wins": 1}`)
	s.want(http.StatusConflict, "POST /forget", fmt.Sprintf(`{"id": %q, "ended": true}`, old))
	s.has(list(s.ok("POST /forget", fmt.Sprintf(`{"id": %q}`, id)), "revived")[0], `{"text": "The port is 80"}`)

	kept := s.ok("POST /distill", `{"messages": [{"content": "Thanks!"}, {"role": "user", "content": "We decided to use Postgres for the billing service."}]}`)
	if len(list(kept, "facts")) != 1 {
		t.Errorf("distilled %v", kept)
	}
}

func TestANoticeGoesToItsOwnRequest(t *testing.T) {
	s := start(t, Server{})
	var all sync.WaitGroup
	for i := range 16 {
		all.Go(func() {
			key := []string{"colour", "password"}[i%2]
			reply := s.ok("POST /remember", fmt.Sprintf(`{"text": "hunter2hunter2", "subject": "db%d", "key": %q}`, i, key))
			if notices := list(reply, "notices"); len(notices) != i%2 || i%2 == 1 && !strings.Contains(fmt.Sprint(notices), "redacted 1 value") {
				t.Errorf("the %s has the notices %v", key, notices)
			}
		})
	}
	all.Wait()
}

func TestEncodingsGiveTheSameFact(t *testing.T) {
	s := start(t, Server{})
	const clean = `{"text": "The API speaks JSON"}`
	s.ok("POST /remember", clean)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, body := range []string{"\ufeff" + clean, "\r\n" + clean + "\r\n\r\n", utf16, `{"Text": "The API speaks JSON", "Source_Type": "USER"}`} {
		s.has(s.ok("POST /remember", body), `{"op": "duplicate", "ignored_fields": null}`)
	}
}

func TestBadRequestsWriteNothing(t *testing.T) {
	s := start(t, Server{})
	for _, c := range []struct {
		code              int
		route, body, says string
	}{
		{400, "POST /remember", ``, "text is required"},
		{400, "POST /remember", `{"text": " "}`, "text is required"},
		{400, "POST /remember", `text=x`, "not JSON"},
		{400, "POST /remember", `{"text": "x"} {"text": "y"}`, "not JSON"},
		{400, "POST /remember", `["x"]`, "not a JSON object"},
		{400, "POST /remember", `{"text": 1}`, "text: expected string"},
		{400, "POST /remember", `{"text": "x", "trust_tier": 4}`, "tier 4"},
		{400, "POST /remember", `{"text": "x", "source_type": "page-edit"}`, "source type"},
		{400, "POST /remember", `{"text": "x", "type": "odd"}`, "odd"},
		{400, "POST /remember", `{"text": "x", "at": "01/02/2026"}`, "at: "},
		{400, "POST /remember", `{"text": "x", "supersedes": ["nonesuch"]}`, "nonesuch"},
		{400, "POST /remember", `{"text": "x", "context": {"a": "` + strings.Repeat("b ", 40<<10) + `"}}`, "64 KiB"},
		{400, "POST /recall", `{}`, "question is required"},
		{400, "POST /recall", `{"question": "x", "k": -1}`, "k is -1"},
		{400, "POST /context", `{"budget": -1}`, "budget"},
		{400, "POST /outcome", `{"facts": ["x"]}`, "success is required"},
		{404, "POST /outcome", `{"facts": ["nonesuch"], "success": false}`, "nonesuch"},
		{400, "POST /forget", `{"id": "x", "purge": true}`, `unknown field "purge"`},
		{404, "POST /forget", `{"id": "nonesuch"}`, "nonesuch"},
		{400, "POST /distill", `{}`, "required"},
		{400, "GET /history", ``, "required"},
		{404, "GET /history?subject=nonesuch", ``, "nonesuch"},
		{405, "GET /remember", ``, "takes POST"},
		{404, "GET /nonesuch", ``, "no such route"},
	} {
		if message := fmt.Sprint(s.want(c.code, c.route, c.body)["error"]); !strings.Contains(message, c.says) {
			t.Errorf("%s %.80s: %q does not say %q", c.route, c.body, message, c.says)
		}
	}
	if events := s.events(); len(events) > 0 {
		t.Errorf("the log has %v", events)
	}
}

// This is for the race detector. internal/eval/stress has the same at full size.
func TestManyClients(t *testing.T) {
	s := start(t, Server{CompileEvery: 50 * time.Millisecond})
	const clients, rounds = 32, 4
	var all sync.WaitGroup
	for client := range clients {
		all.Go(func() {
			for i := range rounds {
				word := fmt.Sprintf("c%dx%d", client, i)
				id := s.ok("POST /remember", fmt.Sprintf(`{"text": "Job %s runs nightly", "subject": "queue%d"}`, word, client%8))["event_id"]
				s.has(s.ok("POST /recall", fmt.Sprintf(`{"question": %q}`, word)), fmt.Sprintf(`{"citations": [%q]}`, id))
				if other := []string{"GET /status", "POST /compile", "POST /context", "GET /history?id=" + fmt.Sprint(id)}; client%8 == i {
					s.ok(other[i], "")
				}
			}
		})
	}
	all.Wait()
	s.has(s.ok("GET /status", ""), fmt.Sprintf(`{"event_count": %d, "uncommitted_count": 0, "stale": []}`, clients*rounds))
}

func TestAnyWriteIsDoneOnceForAKey(t *testing.T) {
	s := start(t, Server{})
	outcome := `{"success": true, "facts": ["` + s.ok("POST /remember", `{"text": "Retries help"}`)["event_id"].(string) + `"]}`
	for _, key := range []string{"a", "a", "b"} {
		s.want(http.StatusOK, "POST /outcome", outcome, keyHeader, key)
	}
	s.has(list(s.want(http.StatusOK, "POST /recall", `{"question": "retries"}`, keyHeader, "a"), "hits")[0], `{"uses": 2}`)
	s.want(http.StatusConflict, "POST /remember", `{"text": "Waiting helps"}`, keyHeader, "a")
	s.want(http.StatusBadRequest, "POST /outcome", outcome, keyHeader, strings.Repeat("k", maxKey+1))
}
