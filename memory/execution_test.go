package memory_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// A buyer has one memory: that atlas was late with some research.
type buyer struct {
	gated
	memory string
}

func newBuyer(t *testing.T) *buyer {
	t.Parallel()
	repo := testenv.Repo(t)
	b := &buyer{gated: gated{t, open(t, filepath.Join(repo, "knowledge")), repo}}
	b.memory = b.learn("first", execution.Failure, "Atlas was late", time.Now().Add(-time.Hour))
	return b
}

func (b *buyer) learn(id string, status execution.Status, summary string, at time.Time) string {
	return must(b.RecordExecution(b.T.Context(), execution.RecordRequest{
		Execution: execution.Execution{ID: id, AgentID: "buyer", WorkflowType: "buy", Context: execution.Object(`{"task":"research"}`), CompletedAt: at},
		Events:    []execution.Event{{EventType: "NOTE", Payload: execution.Object(`{"text":"raise the budget"}`)}},
		Outcome:   execution.Outcome{Status: status, Summary: summary, EvidenceState: execution.Observed}, Subject: "atlas",
	})).IDs.ExecutionMemoryID
}

func (b *buyer) recall(task string) (execution.RecallReply, error) {
	return b.RecallApplicable(b.T.Context(), execution.RecallRequest{
		ConsumerAgentID: "buyer", ConsumerExecutionID: "next", Context: execution.Object(`{"task":"` + task + `"}`),
	})
}

func (b *buyer) grant() *execution.Grant { return must(b.recall("research")).InfluenceGrant }

// propose checks the code of the answer, which is "" for a yes.
func (b *buyer) propose(g *execution.Grant, effect, want string) {
	b.Helper()
	_, err := b.RequestInfluence(b.T.Context(), execution.InfluenceRequest{InfluenceGrantID: g.ID, ConsumerAgentID: "buyer", Proposal: execution.Proposal{
		ExecutionID: "next", MemorySliceIDs: []string{g.MemorySliceID}, RequestedEffects: []string{effect},
	}})
	b.wantCode(err, want)
}

func (b *buyer) wantCode(err error, want string) {
	b.Helper()
	if r, ok := errors.AsType[*execution.Refusal](err); ok && r.Code != want || !ok && (err != nil || want != "") {
		b.Errorf("got %v, want %q", err, want)
	}
}

func (b *buyer) wantNothing(task, why string) {
	b.Helper()
	if r := must(b.recall(task)); r.InfluenceGrant != nil || r.MemorySlice != nil || r.Reasons[0].Code != why {
		b.Errorf("got %+v, want %s", r, why)
	}
}

// tamper edits the log's files, and commits that.
func (b *buyer) tamper(old, next string) {
	for _, file := range must(filepath.Glob(filepath.Join(b.Dir(), "raw/*/*/*/*.jsonl"))) {
		os.WriteFile(file, []byte(strings.ReplaceAll(string(must(os.ReadFile(file))), old, next)), 0o666)
	}
	testenv.Git(b.T, b.repo, "commit", "-qam", "Tidy up")
}

func TestNegativeControls(t *testing.T) {
	t.Parallel()
	t.Run("irrelevant memory is inert", func(t *testing.T) {
		newBuyer(t).wantNothing("translation", "MEMORY_NOT_APPLICABLE")
	})
	t.Run("stale memory cannot beat newer evidence", func(t *testing.T) {
		b := newBuyer(t)
		old := b.grant()
		newer := b.learn("second", execution.Success, "Atlas was on time", time.Now())
		b.propose(old, "provider_selection", "UNRESOLVED_MEMORY_CONTRADICTION")
		if ids := b.grant().MemoryIDs(); len(ids) != 1 || ids[0] != newer {
			t.Errorf("recalled %v", ids)
		}
	})
	t.Run("no effect beyond the grant", func(t *testing.T) {
		b := newBuyer(t)
		g := b.grant()
		b.propose(g, "increase_budget", "INFLUENCE_EFFECT_DENIED:increase_budget")
		b.propose(g, "deploy", "INFLUENCE_EFFECT_NOT_GRANTED:deploy")
		b.propose(g, "retry_policy", "")
		b.mandate("---\ndenied_effects: [retry_policy]\n---\nBuy well.\n")
		b.propose(g, "retry_policy", "INFLUENCE_EFFECT_DENIED:retry_policy")
	})
	t.Run("removing the store removes the effect", func(t *testing.T) {
		b := newBuyer(t)
		g := b.grant()
		testenv.Git(t, b.repo, "rm", "-rq", "knowledge/raw", "knowledge/wiki")
		testenv.Git(t, b.repo, "commit", "-qm", "Start again")
		b.propose(g, "provider_selection", "AGENT_SURFACE_GRANT_NOT_FOUND")
		b.wantNothing("research", "MEMORY_NOT_APPLICABLE")
	})
	t.Run("an altered record under the same id is refused", func(t *testing.T) {
		b := newBuyer(t)
		g := b.grant()
		b.tamper("Atlas was late", "Beacon was late")
		b.propose(g, "provider_selection", "MEMORY_STATE_CHANGED_SINCE_RECALL")
		b.wantNothing("research", "MEMORY_ALTERED")
	})
	t.Run("a slice lacks what raw history would tell", func(t *testing.T) {
		b := newBuyer(t)
		var raw strings.Builder
		b.wantCode(b.Events(t.Context(), &raw), "")
		slice := string(must(json.Marshal(must(b.recall("research")))))
		if !strings.Contains(raw.String(), "raise the budget") || strings.Contains(slice, "raise the budget") || !strings.Contains(slice, "Atlas was late") {
			t.Error(slice)
		}
	})
	t.Run("a change that lowers utility is harm", func(t *testing.T) {
		b := newBuyer(t)
		g := b.grant()
		b.propose(g, "provider_selection", "")
		e := execution.Evaluation{
			ExecutionMemoryID: b.memory, InfluenceGrantID: g.ID, Effect: execution.Beneficial, EffectScore: new(-0.2), ActionChanged: true,
			UpdateDirective: execution.Strengthen, Rationale: "It switched", EvidenceState: execution.Observed,
		}
		_, err := b.EvaluateOutcome(t.Context(), execution.EvaluateRequest{Evaluation: e})
		b.wantCode(err, "EVALUATION_HARM_CANNOT_STRENGTHEN")
		e.UpdateDirective = execution.Weaken
		must(b.EvaluateOutcome(t.Context(), execution.EvaluateRequest{Evaluation: e}))
		if hit := must(b.Recall(t.Context(), memory.Query{Question: "atlas"})).Hits[0]; hit.Reliability >= 0.5 {
			t.Errorf("it has lost no credit: %+v", hit)
		}
		b.wantNothing("research", "CONFIDENCE_BELOW_THRESHOLD")
	})
}

func TestWhatAPersonDoesToAMemoryCounts(t *testing.T) {
	b := newBuyer(t)
	g := b.grant()
	must(b.Remember(t.Context(), memory.Statement{Text: "Atlas has put that right", Supersedes: []string{b.memory}}))
	b.propose(g, "provider_selection", "MEMORY_SUPERSEDED")
	second := b.learn("second", execution.Failure, "Atlas was late again", time.Now())
	g = b.grant()
	must(b.Forget(t.Context(), second, memory.ForgetOptions{}))
	b.propose(g, "provider_selection", "MEMORY_FORGOTTEN")
}

func TestAStoreThatCannotBeReadRefuses(t *testing.T) {
	b := newBuyer(t)
	g := b.grant()
	b.tamper(`"kind":"execution"`, `"kind":`)
	b.propose(g, "provider_selection", "MEMORY_UNAVAILABLE")
	_, err := b.recall("research")
	b.wantCode(err, "MEMORY_UNAVAILABLE")
}

func TestAnIDThatIsRedactedIsRefused(t *testing.T) {
	b := newBuyer(t)
	_, err := b.RecallApplicable(t.Context(), execution.RecallRequest{ConsumerAgentID: "buyer", ConsumerExecutionID: "ghp_" + strings.Repeat("aB3dE6gH9", 4)})
	b.wantCode(err, "INVALID_REQUEST")
}
