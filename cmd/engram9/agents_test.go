package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
)

func TestServeAnswersWithAModel(t *testing.T) {
	q := newQueueRig(t)
	id := regexp.MustCompile(`evt_\w+`).FindString(q.run("remember|The port is 80|--subject|api|--json"))
	query := modeltest.New(t, modeltest.InTurn(
		modeltest.Reply{Text: `{"tool": "history", "input": "api"}`},
		modeltest.Reply{Text: fmt.Sprintf(`{"answer": [{"text": "Eighty.", "cites": [%q]}]}`, id)},
		modeltest.Reply{Status: http.StatusUnauthorized},
		modeltest.Reply{Text: `{"answer": [{"text": "Ninety.", "cites": ["invented"]}]}`},
	))
	q.env = append(q.env, "OPENAI_BASE_URL="+query.URL)
	q.serve("serve")
	const question = `{"question": "What is the port?"}`
	q.has(q.ask("POST /recall", question), "HTTP 200", `"result":"Eighty. [1]"`, `"citations":["`+id, `"model":"openai/stand-in"`)
	for _, failure := range []string{"a refused key", "an invented citation"} {
		if reply := q.has(q.ask("POST /recall", question), "HTTP 200", `"result":"The port is 80 [1]"`); strings.Contains(reply, `"model"`) {
			t.Errorf("after %s, quotations are credited to the model: %s", failure, reply)
		}
	}
}

func TestSyncWithAModel(t *testing.T) {
	q := newQueueRig(t)
	remote := t.TempDir()
	testenv.Git(t, remote, "init", "--bare")
	q.run("remember|The gateway is in Oslo", "Noted")
	testenv.Git(t, q.data, "remote", "add", "origin", remote)
	pushed := func() string { return testenv.Git(t, remote, "log", "--all", "--format=%s", "--name-only") }

	q.down.Store(true)
	q.run("sync", "1 note left pending", "Synced")
	if log := q.has(pushed(), "remember: 1 note"); strings.Contains(log, "fleet.md") {
		t.Errorf("a fact was made while the model was down: %s", log)
	}
	q.down.Store(false)
	q.run("sync", "Synced")
	q.has(pushed(), "wiki/semantic/fleet.md")
	asked := len(q.model.Requests())
	if q.run("sync", "Up to date"); len(q.model.Requests()) != asked {
		t.Error("the model was asked with no note pending")
	}
	q.run("verify")
}

func TestFallbackNamesAnAgentOnce(t *testing.T) {
	q := newQueueRig(t)
	q.run("remember|The port is 80|--subject|api")
	q.env = append(q.env, "QUERY_BACKEND=acp", "ACPMUX_COMMAND=git") // which ends at once, as it has no --provider
	if out := q.run("recall|port|--answer", "did not answer", "The port is 80 [1]"); strings.Count(out, "acp/claude") != 1 {
		t.Errorf("got %s", out)
	}
}
