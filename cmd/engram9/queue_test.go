package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
)

// A queueRig is the program, a data folder and a stand-in model. That makes a fact of each
// note, but refuses "poison", says nothing of "vague", and skips "hello".
type queueRig struct {
	*testing.T
	data, url string
	env       []string
	model     *modeltest.Server
	down      atomic.Bool
	hangAt    atomic.Int32 // the number of a request
}

func newQueueRig(t *testing.T) *queueRig {
	t.Parallel()
	q := &queueRig{T: t, data: filepath.Join(t.TempDir(), "data")}
	q.model = modeltest.New(t, q.answer)
	q.env = []string{"PATH=" + os.Getenv("PATH"), "ENGRAM9_DATA=" + q.data, "ENGRAM9_ADMIN_TOKEN=sesame"}
	for _, vars := range []map[string]string{testenv.Vars(t.TempDir()), q.model.Env()} {
		for name, value := range vars {
			q.env = append(q.env, name+"="+value)
		}
	}
	return q
}

func (q *queueRig) answer(r modeltest.Request) modeltest.Reply {
	if q.down.Load() {
		return modeltest.Reply{Status: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {"3600"}}}
	} else if len(q.model.Requests()) == int(q.hangAt.Load()) {
		return modeltest.Reply{Fault: modeltest.Hang}
	}
	var shown struct{ Notes []struct{ ID, Text string } }
	json.Unmarshal([]byte(r.Turns[0][max(strings.Index(r.Turns[0], "{"), 0):]), &shown)
	var facts, verdicts []string
	for _, n := range shown.Notes {
		switch n.Text {
		case "poison":
			return modeltest.Reply{Fault: modeltest.Refusal}
		case "vague":
		case "hello":
			verdicts = append(verdicts, fmt.Sprintf(`{"note":%q,"verdict":"skipped","reason":"a greeting"}`, n.ID))
		default:
			facts = append(facts, fmt.Sprintf(`{"note":%q,"text":%[2]q,"quote":%[2]q,"subject":"fleet","type":"semantic"}`, n.ID, n.Text))
		}
	}
	return modeltest.Reply{Text: `{"facts":[` + strings.Join(facts, ",") + `],"verdicts":[` + strings.Join(verdicts, ",") + `]}`}
}

func (q *queueRig) command(args ...string) *exec.Cmd {
	cmd := exec.Command("engram9", args...)
	cmd.Env, cmd.Dir = q.env, filepath.Dir(q.data)
	return cmd
}

func (q *queueRig) has(text string, wanted ...string) string {
	q.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			q.Errorf("no %s in %s", want, text)
		}
	}
	return text
}

func (q *queueRig) run(args string, wanted ...string) string {
	q.Helper()
	out, err := q.command(strings.Split(args, "|")...).CombinedOutput()
	if q.Logf("%s\n%.600s", args, out); err != nil {
		q.Errorf("%s: %v", args, err)
	}
	return q.has(string(out), wanted...)
}

// serve returns a function that kills the server.
func (q *queueRig) serve(args ...string) (kill func()) {
	cmd := q.command(append(args, "--addr", "127.0.0.1:0", "--batch-delay", "60ms", "--compile-interval", "100ms")...)
	cmd.Stderr = q.Output()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		q.Fatal(err)
	}
	kill = sync.OnceFunc(func() { cmd.Process.Kill(); cmd.Wait() })
	q.Cleanup(kill)
	line, _ := bufio.NewReader(out).ReadString('\n')
	_, q.url, _ = strings.Cut(strings.TrimSpace(line), " at ")
	return kill
}

// ask returns a reply's code and body. The text is both the body and the admin token.
func (q *queueRig) ask(route, text string) string {
	method, path, _ := strings.Cut(route, " ")
	r, _ := http.NewRequest(method, q.url+path, strings.NewReader(text))
	r.Header.Set("X-Admin-Token", text)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		q.Fatal(err)
	}
	defer response.Body.Close()
	var body json.RawMessage
	json.NewDecoder(response.Body).Decode(&body)
	return fmt.Sprintf("HTTP %d %s", response.StatusCode, body)
}

func (q *queueRig) await(route, want string) (reply string) {
	q.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(reply, want); time.Sleep(30 * time.Millisecond) {
		if reply = q.ask(route, ""); time.Now().After(deadline) {
			q.Fatalf("no %s in %s", want, reply)
		}
	}
	return reply
}

// inherit writes an earlier engram9's log, with an event a day from 1 January 2026.
func (q *queueRig) inherit(texts ...string) {
	var log strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&log, `{"id":"evt_%d","timestamp":%q,"content":%q}`+"\n", i, time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.RFC3339), text)
	}
	testenv.Write(q, q.data, "raw/events.jsonl", log.String())
}

func hosts(n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprintf("Host h%d stands in rack %d", i, i))
	}
	return texts
}

func TestQueueResumesAfterAKill(t *testing.T) {
	q := newQueueRig(t)
	q.inherit(hosts(45)...)
	q.hangAt.Store(2)
	kill := q.serve("serve")
	q.has(q.await("GET /status", `"index":2`), `"health":"in_progress"`, `"pending":5,"in_progress":20,"integrated":20`, `"llm_model":"stand-in"`, `"ingest_backend":"llm"`)
	q.has(q.ask("GET /events/evt_20", ""), `"status":"in_progress"`)
	for len(q.model.Requests()) < 2 {
		time.Sleep(10 * time.Millisecond)
	}
	kill()

	q.serve("serve")
	q.serve("serve")
	q.run("compile")
	q.has(q.await("GET /status", `"health":"healthy"`), `"integrated":45`, `"facts":45`)
	if n := len(q.model.Requests()); n != 4 {
		t.Errorf("%d requests, want three batches and the one that was cut short", n)
	}
	q.run("verify")
}

func TestQueueVerdictsAndRepairs(t *testing.T) {
	q := newQueueRig(t)
	q.inherit("The gateway is in Oslo", "poison", "vague", "hello")
	q.serve("serve")
	q.has(q.await("GET /status", `"health":"degraded"`), `"integrated":1,"skipped":1,"failed":1,"unknown":1`, `"ingest_error_count":2`, `"error_class":"validation"`)
	q.has(q.ask("GET /events/evt_1", ""), `"status":"failed"`, "refused", `"batch_id"`)
	q.run("status", "evt_1 failed", "evt_2 unknown")
	q.run("recall|poison", "evt_1")

	q.has(q.ask("POST /admin/events/none/reset", "wrong"), "HTTP 403")
	q.has(q.ask("POST /admin/events/none/reset", "sesame"), "HTTP 404")
	q.has(q.ask("POST /admin/events/evt_0/reset", "sesame"), "HTTP 409", `"current_status":"integrated"`)
	q.has(q.ask("POST /admin/events/evt_1/confirm", "sesame"), "HTTP 409", `"current_status":"failed"`)
	q.has(q.ask("POST /admin/events/evt_2/confirm", "sesame"), `"old_status":"unknown","new_status":"integrated"`)
	q.down.Store(true)
	q.has(q.ask("POST /admin/events/evt_1/reset", "sesame"), `"old_status":"failed","new_status":"pending"`)
	q.has(q.ask("POST /remember", `{"text":"The relay is in Bergen"}`), `"op":"pending"`)
	q.has(q.await("GET /status", `"health":"stuck"`), `"pending":2`, `"failed":0`)
	q.down.Store(false)
	q.await("GET /status", `"integrated":3,"skipped":1,"failed":1`)
}

func TestQueueInCompile(t *testing.T) {
	q := newQueueRig(t)
	q.run("remember|The gateway is in Oslo", "Noted")
	q.run("remember|vague", "Noted")
	q.run("remember|The port is 80|--subject|api", "Remembered on semantic/api.md")
	q.run("compile|--check")
	if n := len(q.model.Requests()); n > 0 {
		t.Errorf("%d requests before any compile", n)
	}
	q.down.Store(true)
	q.run("compile", "2 notes left pending", "2 still pending")
	q.run("recall|gateway", "Oslo", "pending")
	q.down.Store(false)
	q.run("compile", "1 integrated, 1 with no verdict", "100 in, 10 out")
	q.has(testenv.Git(t, q.data, "log", "--format=%s"), "notes: 2 verdicts, 1 fact", "remember: 1 note")
	q.run("compile", "Nothing to write")
	q.run("compile|--retry|--json", `"unknown"`, `"input"`)
	q.env = append(q.env, "LLM_PROVIDER=", "ENGRAM9_MODEL=")
	q.run("compile|--full", "Nothing to write")
	q.run("compile|--retry", "Made facts of 1 note")
	q.serve("serve")
	q.has(q.ask("POST /admin/events/none/reset", "sesame"), "HTTP 503")
}

func TestQueueGivesUpOnAModelThatHangs(t *testing.T) {
	q := newQueueRig(t)
	q.inherit(hosts(2)...)
	q.hangAt.Store(1)
	q.env = append(q.env, "ENGRAM9_INGEST_TIMEOUT=1s")
	q.run("compile", "2 still pending", "more than 1s")
}

func TestQueueEpoch(t *testing.T) {
	q := newQueueRig(t)
	q.inherit(hosts(3)...)
	kill := q.serve("-data", q.data)
	q.has(q.ask("POST /remember", `{"text":"a"}`), "HTTP 503", "BATCH_INGEST_EPOCH")
	kill()

	q.down.Store(true)
	q.env = append(q.env, "BATCH_INGEST_EPOCH=2026-01-02T00:00:00Z")
	kill = q.serve("-data", q.data)
	q.has(q.ask("GET /events/evt_0", ""), "pre_epoch_bootstrap")
	kill()
	q.env = append(q.env, "BATCH_INGEST_EPOCH=2027-01-01T00:00:00Z")
	q.run("compile", "2 still pending")
}

func TestQueueHonoursAnEarlierStatusFile(t *testing.T) {
	q := newQueueRig(t)
	q.inherit(hosts(3)...)
	testenv.Write(t, q.data, "wiki_integration_status.jsonl", `{"event_id":"evt_0","status":"integrated"}`+"\n"+`{"event_id":"evt_1","status":"failed","reason":"too odd"}`)
	q.run("compile", "model: 1 integrated.")
	q.run("status", "evt_1 failed: too odd")
}

func TestAModelDistilsWhatAHookQueued(t *testing.T) {
	q := newQueueRig(t)
	q.run("init")
	file := filepath.Join(t.TempDir(), "one.jsonl")
	testenv.Write(t, filepath.Dir(file), "one.jsonl", `{"type":"user","sessionId":"one","message":{"content":"The trucks refuel in Ghent."}}
{"type":"user","sessionId":"one","promptSource":"sdk","message":{"content":"This was piped in."}}
`)
	hook := q.command("hook", "session-end")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"one","transcript_path":%q}`, file))
	if out, err := hook.CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("%v: %s", err, out)
	}
	q.run("compile")
	q.run("inbox", "The trucks refuel in Ghent")
	if sent := q.model.Requests(); len(sent) != 1 || strings.Contains(sent[0].Text(), "piped in") {
		t.Errorf("the model was sent %+v", sent)
	}
}
