package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

func (s *site) mandate(text string) {
	testenv.Write(s.T, s.repo, ".acm/destination.md", text)
	testenv.Git(s.T, s.repo, "add", ".acm")
	testenv.Git(s.T, s.repo, "commit", "-qm", "Set the mandate")
}

func TestWritesWaitForAnInterpretation(t *testing.T) {
	s := start(t, Server{})
	s.mandate("Keep the API small.\n")
	for _, route := range []string{"/remember", "/outcome", "/forget", "/distill", "/compile", "/acm/log"} {
		if r := s.want(http.StatusForbidden, "POST "+route, `{"actor": "bot"}`); !strings.Contains(fmt.Sprint(r["hint"]), "POST /acm/begin") {
			t.Errorf("%s: %v", route, r)
		}
	}
	s.ok("POST /recall", `{"question": "anything"}`)
	if len(s.events()) > 0 {
		t.Fatal("a refused request wrote")
	}
	digest := s.ok("POST /acm/begin", "")["digest"]
	s.want(http.StatusForbidden, "POST /acm/begin", `{"actor": "bot", "digest": "sha256:00", "interpretation": "Small"}`)
	s.ok("POST /acm/begin", fmt.Sprintf(`{"actor": "bot", "digest": %q, "interpretation": "Small"}`, digest))
	const fact = `{"actor": "bot", "text": "The API has one route"}`
	s.ok("POST /remember", fact)
	s.has(s.ok("POST /acm/log", fact), `{"step": "decision"}`)
	s.want(http.StatusForbidden, "POST /remember", `{"actor": "other", "text": "The API has two routes"}`)
	s.mandate("Keep the API large.\n")
	s.want(http.StatusForbidden, "POST /remember", fact)
}

func TestTheConventionsOfV1(t *testing.T) {
	s := start(t, Server{})
	send := func(code int, path, key, body string) object {
		t.Helper()
		return s.want(code, "POST /v1/"+path, body, "Content-Type", "application/json", keyHeader, key)
	}
	const recall = `{"consumerAgentId": "b", "consumerExecutionId": "y"}`
	s.want(http.StatusUnsupportedMediaType, "POST /v1/memories/recall", recall, keyHeader, "k")
	s.has(send(http.StatusBadRequest, "memories/recall", "", recall)["error"], `{"code": "IDEMPOTENCY_KEY_REQUIRED"}`)
	send(http.StatusBadRequest, "memories/recall", "k", `{"consumer": "b"}`)
	s.has(send(http.StatusOK, "executions/complete", "1", `{"execution": {"id": "x", "agentId": "a", "workflowType": "buy", "completedAt": "2026-03-01"},
		"outcome": {"status": "FAILURE", "summary": "It was late", "evidenceState": "OBSERVED"}}`)["data"], `{"status": "ADMITTED"}`)

	first, logged := send(http.StatusOK, "memories/recall", "2", recall), len(s.events())
	if again := send(http.StatusOK, "memories/recall", "2", recall); fmt.Sprint(again) != fmt.Sprint(first) || len(s.events()) != logged {
		t.Errorf("a repeat got %v", again)
	}
	send(http.StatusConflict, "memories/recall", "2", strings.Replace(recall, `"y"`, `"z"`, 1))

	grant := first["data"].(object)["influenceGrant"].(object)
	const proposal = `{"influenceGrantId": %q, "consumerAgentId": "b", "proposal": {"executionId": "y", "memorySliceIds": [%q], "requestedEffects": ["new_wallet"]}}`
	s.has(send(http.StatusForbidden, "influence/requests", "3", fmt.Sprintf(proposal, grant["id"], grant["memorySliceId"]))["error"], `{"code": "INFLUENCE_EFFECT_DENIED:new_wallet"}`)
	send(http.StatusNotFound, "influence/requests", "4", fmt.Sprintf(proposal, "none", "none"))
	s.has(s.ok("GET /v1/health", "")["data"], `{"status": "ok"}`)
}

func TestATokenKeepsASessionToItself(t *testing.T) {
	s := start(t, Server{})
	s.mandate("Keep the API small.\n")
	begin := fmt.Sprintf(`{"actor": "bot", "digest": %q, "interpretation": "Small"}`, s.ok("POST /acm/begin", "")["digest"])
	token := s.ok("POST /acm/begin", begin)["session"].(string)
	const entry = `{"actor": "bot", "text": "Keep one route"}`
	s.want(http.StatusForbidden, "POST /acm/log", entry, sessionHeader, "another")
	s.want(http.StatusOK, "POST /acm/log", entry, sessionHeader, token)
	s.want(http.StatusForbidden, "POST /acm/log", entry)
	s.want(http.StatusForbidden, "POST /acm/log", `{"actor": "other", "text": "Add a route"}`, sessionHeader, token)
	if strings.Contains(fmt.Sprint(s.events()), token) {
		t.Error("the log has the token")
	}
}
