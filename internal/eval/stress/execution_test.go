package stress

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/acm/execution"
)

// A step of the loop, as the command line, HTTP and MCP name it.
type step struct{ command, route, tool string }

var (
	record    = step{"record", "/v1/executions/complete", "record_complete_execution"}
	recall    = step{"recall", "/v1/memories/recall", "recall_applicable_memory"}
	influence = step{"influence", "/v1/influence/requests", "request_influence"}
	evaluate  = step{"evaluate", "/v1/outcome-evaluations", "submit_outcome_evaluation"}
)

// A worker starts a process for every call, so it knows nothing that the store does not.
type worker struct {
	*project
	name string
	send func(p *project, s step, request []byte) (reply []byte, refusal string)
}

func byCommand(p *project, s step, request []byte) ([]byte, string) {
	cmd := p.command("execution", s.command, "-", "--json")
	cmd.Stdin = strings.NewReader(string(request))
	stdout, _, _ := output(cmd)
	return []byte(stdout), decoded[struct{ Code string }]([]byte(stdout)).Code
}

func byHTTP(p *project, s step, request []byte) ([]byte, string) {
	server := p.serve("serve")
	defer server.stop(p.T, os.Interrupt)
	r := must(http.NewRequest(http.MethodPost, server.URL+s.route, strings.NewReader(string(request))))
	r.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {rand.Text()}}
	response := must(server.client.Do(r))
	defer response.Body.Close()
	envelope := decoded[struct {
		Data  json.RawMessage
		Error struct{ Code string }
	}](must(io.ReadAll(response.Body)))
	return envelope.Data, envelope.Error.Code
}

// byMCP makes each call on a new connection, which first begins as an agent unless that is "".
func byMCP(agent string) func(*project, step, []byte) ([]byte, string) {
	return func(p *project, s step, request []byte) ([]byte, string) {
		transport := &mcp.CommandTransport{Command: p.command("mcp", "--tools", "execution")}
		session := must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(p.Context(), transport, nil))
		defer session.Close()
		call := func(tool string, arguments any) []byte {
			return must(json.Marshal(must(session.CallTool(p.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})).StructuredContent))
		}
		if agent != "" {
			mandate := decoded[struct{ Digest string }](call("acm_begin", struct{}{}))
			call("acm_begin", map[string]string{"agent": agent, "digest": mandate.Digest, "interpretation": "I am to get the report"})
		}
		reply := call(s.tool, json.RawMessage(request))
		return reply, decoded[struct{ Code string }](reply).Code
	}
}

func decoded[T any](data []byte) (value T) {
	if err := json.Unmarshal(data, &value); err != nil {
		panic(fmt.Sprintf("%v: %s", err, data))
	}
	return value
}

func ask[Reply any](w worker, s step, request any) Reply {
	w.Helper()
	reply, refusal := w.send(w.project, s, must(json.Marshal(request)))
	if refusal != "" {
		w.Fatalf("%s: %s %s", s.command, refusal, reply)
	}
	return decoded[Reply](reply)
}

func (w worker) learn(id, subject string, outcome execution.Outcome, fields string) string {
	outcome.EvidenceState = execution.Observed
	return ask[execution.RecordReply](w, record, execution.RecordRequest{
		Execution: execution.Execution{ID: id, AgentID: w.name, WorkflowType: "work", Context: execution.Object(`{"task":"report"}`), CompletedAt: time.Now()},
		Events:    []execution.Event{{EventType: "NOTE", Payload: execution.Object(`{"text":"private reasoning"}`)}},
		Outcome:   outcome, Subject: subject, Fields: execution.Object(fields), Confidence: new(0.85),
	}).IDs.ExecutionMemoryID
}

func (w worker) recalling(run string) execution.RecallRequest {
	return execution.RecallRequest{ConsumerAgentID: w.name, ConsumerExecutionID: run, Context: execution.Object(`{"task":"report"}`)}
}

// refusal returns why a proposal is refused, or "".
func (w worker) refusal(g *execution.Grant, effects ...string) string {
	_, refusal := w.send(w.project, influence, must(json.Marshal(execution.InfluenceRequest{
		InfluenceGrantID: g.ID, ConsumerAgentID: w.name,
		Proposal: execution.Proposal{ExecutionID: g.ConsumerExecutionID, MemorySliceIDs: []string{g.MemorySliceID}, RequestedEffects: effects},
	})))
	return refusal
}

func (w worker) judge(g *execution.Grant, effect execution.Effect, d execution.Directive) execution.EvaluateReply {
	return ask[execution.EvaluateReply](w, evaluate, execution.EvaluateRequest{Evaluation: execution.Evaluation{
		ExecutionMemoryID: g.MemoryIDs()[0], InfluenceGrantID: g.ID, Effect: effect, UpdateDirective: d, Rationale: "so it went", EvidenceState: execution.Observed,
	}})
}

func (p *project) mandate(text string) {
	p.write(".acm/destination.md", text)
	p.git("add", ".acm")
	p.git("commit", "-m", "Set the mandate", ".acm")
}

func (w worker) begin() {
	stdout, _ := w.run("acm", "begin", "--json")
	w.run("acm", "begin", "--agent", w.name, "--digest", decoded[struct{ Digest string }]([]byte(stdout)).Digest, "I am to get the report")
}

type purchase struct {
	provider  string
	prepayBps int
	verified  bool
}

// buy takes the cheapest provider on the usual terms, unless memory shows two breaches by it.
func (w worker) buy(run string, urgent bool) purchase {
	usual := purchase{"atlas", 5000, false}
	r := ask[execution.RecallReply](w, recall, w.recalling(run))
	if r.MemorySlice == nil || len(slices.DeleteFunc(r.MemorySlice.Memories, func(m execution.Claim) bool {
		return m.Subject != usual.provider || m.FailureType != "SLA_BREACH" || m.Confidence < 0.8
	})) < 2 {
		return usual
	}
	wary, effects := purchase{"atlas", 1000, true}, []string{"prepayment_reduction", "verification_policy"}
	if urgent {
		wary, effects = purchase{"beacon", 5000, false}, []string{"provider_selection"}
	}
	if w.refusal(r.InfluenceGrant, effects...) != "" {
		return usual
	}
	return wary
}

func TestProviderContinuity(t *testing.T) {
	w := worker{newProject(t), "buyer", byCommand}
	w.mandate("---\nallowed_effects: [provider_selection, prepayment_reduction, verification_policy]\n---\nGet the report.\n")
	want := func(run string, urgent bool, want purchase) {
		t.Helper()
		if got := w.buy(run, urgent); got != want {
			t.Errorf("%s: got %v, want %v", run, got, want)
		}
	}
	for _, run := range []string{"first", "second"} {
		want(run, true, purchase{"atlas", 5000, false})
		w.learn(run, "atlas", execution.Outcome{Status: execution.Failure, FailureType: "SLA_BREACH", Summary: "Atlas was late"}, "")
	}
	want("urgent", true, purchase{"beacon", 5000, false})
	want("routine", false, purchase{"atlas", 1000, true})
	w.mandate("---\ndenied_effects: [provider_selection]\n---\nGet the report from atlas.\n")
	want("bound", true, purchase{"atlas", 5000, false})
	w.wantSound()
}

func TestToolRecovery(t *testing.T) {
	w := worker{newProject(t), "builder", byHTTP}
	w.mandate("Get the report.\n")
	if _, refusal := w.send(w.project, recall, must(json.Marshal(w.recalling("first")))); refusal != "AGENT_NOT_BEGUN" {
		t.Errorf("before beginning: %q", refusal)
	}
	w.begin()
	w.learn("first", "fetch", execution.Outcome{Status: "COMPENSATED", Summary: "The fetch timed out, and the mirror worked"}, `{"fallback":"mirror"}`)
	r := ask[execution.RecallReply](w, recall, w.recalling("second"))
	if got := r.MemorySlice.Memories[0].Fields.String(); got != "fallback is mirror" || w.refusal(r.InfluenceGrant, "fallback_policy") != "" {
		t.Fatalf("the fallback may not be used: %s", got)
	}
	stronger := w.judge(r.InfluenceGrant, execution.Beneficial, execution.Strengthen).NewMemoryID
	r = ask[execution.RecallReply](w, recall, w.recalling("third"))
	if m := r.MemorySlice.Memories; len(m) != 1 || m[0].ID != stronger || m[0].Confidence != 0.95 || w.refusal(r.InfluenceGrant, "fallback_policy") != "" {
		t.Fatalf("recalled %+v", m)
	}
	w.judge(r.InfluenceGrant, execution.Harmful, execution.Invalidate)
	if r = ask[execution.RecallReply](w, recall, w.recalling("fourth")); r.Status != execution.StatusNoMemory || len(w.ask("recall", "mirror").Hits) > 0 {
		t.Errorf("an invalidated memory is recalled: %+v", r)
	}
	w.wantSound()
}

func TestHandoff(t *testing.T) {
	first := worker{newProject(t), "scout", byMCP("scout")}
	first.mandate("Get the report.\n")
	first.learn("survey", "export", execution.Outcome{Status: "PARTIAL", Summary: "The export works only in pages of 100"}, `{"pageSize":100}`)

	second := worker{&project{T: t, dir: t.TempDir()}, "finisher", byMCP("")}
	second.git("clone", first.dir, ".")
	if _, refusal := second.send(second.project, recall, must(json.Marshal(second.recalling("finish")))); refusal != "AGENT_NOT_BEGUN" {
		t.Errorf("on the scout's authority: %q", refusal)
	}
	second.send = byMCP(second.name)
	r := ask[execution.RecallReply](second, recall, second.recalling("finish"))
	if seen := string(must(json.Marshal(r))); !strings.Contains(seen, `"pageSize":100`) || strings.Contains(seen, "private reasoning") {
		t.Errorf("the slice is %s", seen)
	}
	borrower := worker{second.project, first.name, byMCP(first.name)}
	got := []string{borrower.refusal(r.InfluenceGrant, "retry_policy"), second.refusal(r.InfluenceGrant, "new_signer"), second.refusal(r.InfluenceGrant, "retry_policy")}
	if want := []string{"INFLUENCE_GRANT_NOT_ELIGIBLE", "INFLUENCE_EFFECT_DENIED:new_signer", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	second.judge(r.InfluenceGrant, execution.Beneficial, execution.Strengthen)
	second.run("acm", "check")
	second.run("verify", "--strict")
}
