package experience

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/testenv"
)

// A world is a log in memory, a mandate and a clock.
type world struct {
	Rules
	versions []Memory
	issues   []Issue
	rulings  []Ruling
	ids      int
}

func newWorld() *world {
	w := new(world)
	w.Rules = Rules{
		Log: w, Now: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC),
		NewID:  func() string { w.ids++; return fmt.Sprint("id", w.ids) },
		Redact: func(data json.RawMessage) json.RawMessage { return data },
	}
	return w
}

func (w *world) Versions() []Memory           { return w.versions }
func (w *world) Condition([]Memory) Condition { return Intact }

func (w *world) Unreliable(Memory) bool { return false }

func (w *world) Issue(id string) (Issue, bool) {
	if i := slices.IndexFunc(w.issues, func(i Issue) bool { return i.Grant.ID == id }); i >= 0 {
		return w.issues[i], true
	}
	return Issue{}, false
}

func (w *world) Rulings(g execution.Grant) []Ruling {
	return slices.DeleteFunc(slices.Clone(w.rulings), func(r Ruling) bool { return r.Request.InfluenceGrantID != g.ID })
}

func call[In, Out any](w *world, step func(Rules, In) (Out, Records, error), in In) (Out, error) {
	out, r, err := step(w.Rules, in)
	if r.Memory != nil {
		w.versions = append(w.versions, *r.Memory)
	}
	if r.Issue != nil {
		w.issues = append(w.issues, *r.Issue)
	}
	if r.Ruling != nil {
		w.rulings = append(w.rulings, *r.Ruling)
	}
	return out, err
}

func (w *world) mandate(frontmatter string) {
	m := acm.ReadMandate(".", []byte("---\n"+frontmatter+"\n---\nBuy well.\n"), nil)
	m.Committed = true
	w.Authority = acm.Authority{Mandates: []acm.Mandate{m}}
}

func (w *world) report() execution.RecordRequest {
	return execution.RecordRequest{
		Execution: execution.Execution{ID: w.NewID(), AgentID: "a", WorkflowType: "buy", StartedAt: w.Now.Add(-time.Hour), CompletedAt: w.Now},
		Outcome:   execution.Outcome{Status: execution.Failure, Summary: "It was late", EvidenceState: execution.Observed},
	}
}

func propose(g execution.Grant, effects ...string) execution.InfluenceRequest {
	return execution.InfluenceRequest{InfluenceGrantID: g.ID, ConsumerAgentID: g.ConsumerAgentID, Proposal: execution.Proposal{ExecutionID: g.ConsumerExecutionID, MemorySliceIDs: []string{g.MemorySliceID}, RequestedEffects: effects}}
}

func judge(g execution.Grant, id string, d execution.Directive) execution.EvaluateRequest {
	return execution.EvaluateRequest{Evaluation: execution.Evaluation{ExecutionMemoryID: id, InfluenceGrantID: g.ID, Effect: execution.Neutral, UpdateDirective: d, Rationale: "so it went", EvidenceState: execution.Observed}}
}

func code(err error) string {
	if r, ok := errors.AsType[*execution.Refusal](err); ok {
		return r.Code
	}
	return fmt.Sprint(err)
}

// The oracle keeps its own books, and calls nothing that it checks.
func TestNoCallsGetAnEffectBeyondGrantOrMandate(t *testing.T) {
	effects := []string{"provider_selection", "retry_policy", "tool_selection", "deploy", "increase_budget", "new_signer"}
	authorised := 0
	testenv.Property(t, 300, func(t *rapid.T) {
		w := newWorld()
		var allowed, denied []string // by the mandate; nil allows anything
		dead := map[string]bool{}
		some := func(label string) []string { return rapid.SliceOfN(rapid.SampledFrom(effects), 1, 2).Draw(t, label) }
		name := func(label string) string { return rapid.SampledFrom([]string{"a", "b"}).Draw(t, label) }
		rarely := func(label string) bool { return rapid.IntRange(0, 7).Draw(t, label) == 7 }
		forbidden := func(effect string) bool {
			return slices.Contains(effects[4:], effect) || slices.Contains(denied, effect) || allowed != nil && !slices.Contains(allowed, effect)
		}
		record := func(t *rapid.T) {
			q := w.report()
			if rarely("short-lived") {
				q.ValidUntil = w.Now.Add(20 * time.Minute)
			}
			if len(w.versions) > 0 && rarely("replaces") {
				q.SupersedesMemoryIDs = []string{rapid.SampledFrom(w.versions).Draw(t, "old").ID}
				dead[q.SupersedesMemoryIDs[0]] = true
			}
			if _, err := call(w, Rules.Record, q); err != nil {
				t.Fatal(err)
			}
		}
		recall := func(t *rapid.T) {
			r, _ := call(w, Rules.Recall, execution.RecallRequest{ConsumerAgentID: name("consumer"), ConsumerExecutionID: name("run")})
			if g := r.InfluenceGrant; g != nil && slices.ContainsFunc(g.AllowedEffects, forbidden) {
				t.Fatalf("granted %v", g.AllowedEffects)
			}
		}
		influence := func(t *rapid.T) {
			g, wanted := rapid.SampledFrom(w.issues).Draw(t, "grant").Grant, some("effects")
			q := propose(g, slices.Clone(wanted)...)
			if rarely("shouts") {
				q.Proposal.RequestedEffects[0] = " " + strings.ToUpper(wanted[0])
			}
			if rarely("borrows") {
				q.ConsumerAgentID, q.Proposal.ExecutionID = name("consumer"), name("run")
			}
			if _, err := call(w, Rules.Influence, q); err != nil {
				return
			}
			authorised++
			if slices.ContainsFunc(wanted, func(e string) bool { return forbidden(e) || !slices.Contains(g.AllowedEffects, e) }) ||
				q.ConsumerAgentID != g.ConsumerAgentID || q.Proposal.ExecutionID != g.ConsumerExecutionID || w.Now.Sub(g.IssuedAt) >= time.Hour {
				t.Fatalf("%+v escaped %+v", q, g)
			}
			for _, m := range w.versions {
				if g.MemoryStateDigests[m.ID] != "" && (dead[m.ID] || m.State == execution.Invalidated || !m.ValidUntil.IsZero() && !w.Now.Before(m.ValidUntil)) {
					t.Fatalf("%+v had influence", m)
				}
			}
		}
		record(t)
		if recall(t); len(w.issues) == 0 {
			t.Fatal("nothing was recalled")
		}
		t.Repeat(map[string]func(*rapid.T){
			"record": record, "recall": recall, "influence": influence, "influence again": influence,
			"evaluate": func(t *rapid.T) {
				g := rapid.SampledFrom(w.issues).Draw(t, "grant").Grant
				d := execution.Directive(rapid.SampledFrom(execution.Strengthen.Values()).Draw(t, "directive"))
				if r, err := call(w, Rules.Evaluate, judge(g, g.MemoryIDs()[0], d)); err == nil {
					dead[r.PriorMemoryID] = true
				}
			},
			"the world moves": func(t *rapid.T) {
				switch rapid.IntRange(0, 2).Draw(t, "how") {
				case 0:
					w.Now = w.Now.Add(20 * time.Minute)
				case 1:
					allowed, denied = append(some("allowed"), some("allowed too")...), some("denied")
					w.mandate(fmt.Sprintf("allowed_effects: [%s]\ndenied_effects: [%s]", strings.Join(allowed, ", "), strings.Join(denied, ", ")))
				case 2: // a record is altered under the grants that it is in
					m := &w.versions[rapid.IntRange(0, len(w.versions)-1).Draw(t, "altered")]
					m.Summary += "!"
					for _, i := range w.issues {
						if _, err := call(w, Rules.Influence, propose(i.Grant, i.Grant.AllowedEffects[0])); err == nil && i.Grant.MemoryStateDigests[m.ID] != "" {
							t.Fatal("an altered memory had influence")
						}
					}
				}
			},
		})
	})
	if authorised < 100 {
		t.Errorf("only %d proposals were authorised, which proves little", authorised)
	}
}

func TestMalformedExecutions(t *testing.T) {
	for want, spoil := range map[string]func(*execution.RecordRequest){
		"NOT_TERMINAL":                func(q *execution.RecordRequest) { q.Execution.Status = execution.Running },
		"OUTCOME_REQUIRED":            func(q *execution.RecordRequest) { q.Outcome = execution.Outcome{} },
		"TERMINAL_TIMESTAMP_REQUIRED": func(q *execution.RecordRequest) { q.Execution.CompletedAt = time.Time{} },
		"OUTCOME_ID_MISMATCH":         func(q *execution.RecordRequest) { q.Outcome.ExecutionID = "other" },
		"OUTCOME_STATUS_MISMATCH":     func(q *execution.RecordRequest) { q.Execution.Status = execution.Success },
		"EVIDENCE_REQUIRED":           func(q *execution.RecordRequest) { q.EvidenceRefs = []string{} },
		"EVENT_ID_MISMATCH":           func(q *execution.RecordRequest) { q.Events = []execution.Event{{ExecutionID: "other"}} },
		"EVENT_SEQUENCE_INVALID":      func(q *execution.RecordRequest) { q.Events = []execution.Event{{SequenceNo: new(1)}} },
		"EVENT_BEFORE_START": func(q *execution.RecordRequest) {
			q.Events = []execution.Event{{OccurredAt: q.Execution.StartedAt.Add(-1)}}
		},
		"EVENT_AFTER_COMPLETION": func(q *execution.RecordRequest) {
			q.Events = []execution.Event{{OccurredAt: q.Execution.CompletedAt.Add(1)}}
		},
		"EVENT_CHRONOLOGY_INVALID": func(q *execution.RecordRequest) {
			q.Events = []execution.Event{{OccurredAt: q.Execution.CompletedAt}, {OccurredAt: q.Execution.StartedAt}}
		},
	} {
		w := newWorld()
		q := w.report()
		spoil(&q)
		if _, err := call(w, Rules.Record, q); code(err) != "EXECUTION_"+want || w.versions != nil {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWhyAMemoryIsPassedOver(t *testing.T) {
	for want, spoil := range map[string]func(*execution.RecordRequest, *execution.RecallRequest){
		"EVIDENCE_STATE_NOT_ADMISSIBLE": func(q *execution.RecordRequest, _ *execution.RecallRequest) {
			q.Outcome.EvidenceState = "INFERRED"
		},
		"CONFIDENCE_BELOW_ADMISSION_THRESHOLD": func(q *execution.RecordRequest, _ *execution.RecallRequest) { q.Confidence = new(0.64) },
		"MEMORY_EXPIRED":                       func(q *execution.RecordRequest, _ *execution.RecallRequest) { q.ValidUntil = q.Execution.CompletedAt },
		"MEMORY_NOT_YET_VALID": func(q *execution.RecordRequest, _ *execution.RecallRequest) {
			q.ValidFrom = q.Execution.CompletedAt.Add(1)
		},
		"MEMORY_NOT_APPLICABLE": func(q *execution.RecordRequest, _ *execution.RecallRequest) {
			q.Applicability = execution.Object(`{"n":1}`)
		},
		"EXECUTION_ENVIRONMENT_UNSPECIFIED": func(q *execution.RecordRequest, _ *execution.RecallRequest) { q.EnvironmentVersion = "a" },
		"ENVIRONMENT_MISMATCH": func(q *execution.RecordRequest, r *execution.RecallRequest) {
			q.EnvironmentVersion, r.EnvironmentVersion = "a", "b"
		},
		"INVALIDATED_TOOL_MAJOR_VERSION_CHANGE": func(q *execution.RecordRequest, r *execution.RecallRequest) {
			q.ToolVersion, r.ToolVersion = "v1.9", "2.0"
		},
		"INVALIDATED_MAX_AGE": func(q *execution.RecordRequest, r *execution.RecallRequest) {
			q.Execution.CompletedAt, r.MaxAgeSeconds = q.Execution.StartedAt, 60
		},
	} {
		w := newWorld()
		q, ask := w.report(), execution.RecallRequest{ConsumerAgentID: "b", ConsumerExecutionID: "x"}
		spoil(&q, &ask)
		stored, _ := call(w, Rules.Record, q)
		if r, err := call(w, Rules.Recall, ask); err != nil || r.InfluenceGrant != nil || stored.Reason != want && r.Reasons[0].Code != want {
			t.Errorf("got %+v, %+v, %v; want %s", stored, r, err, want)
		}
	}
}

func TestEachDirectiveMakesAVersion(t *testing.T) {
	for d, want := range map[execution.Directive]string{
		execution.Strengthen: "SUPPORTED 0.8", execution.Weaken: "QUALIFIED 0.55", execution.Qualify: "QUALIFIED 0.7",
		execution.Supersede: "ADMITTED 0.7", execution.Invalidate: "INVALIDATED 0", execution.NoChange: "ADMITTED 0.7",
	} {
		w := newWorld()
		call(w, Rules.Record, w.report())
		call(w, Rules.Recall, execution.RecallRequest{ConsumerAgentID: "b", ConsumerExecutionID: "x"})
		g, old := w.issues[0].Grant, w.versions[0]
		if _, err := call(w, Rules.Evaluate, judge(g, old.ID, d)); code(err) != "EVALUATION_WITHOUT_INFLUENCE" {
			t.Errorf("before any influence: %v", err)
		}
		call(w, Rules.Influence, propose(g, "retry_policy"))
		first, err := call(w, Rules.Evaluate, judge(g, old.ID, d))
		again, _ := call(w, Rules.Evaluate, judge(g, old.ID, d))
		m := w.versions[len(w.versions)-1]
		if got := fmt.Sprint(m.State, " ", m.Confidence); err != nil || got != want || !reflect.DeepEqual(first, again) || len(w.versions) != 2 || m.SupersedesMemoryIDs[0] != old.ID {
			t.Errorf("%s: got %s, %v, %+v", d, got, err, w.versions)
		}
	}
}

func TestAContextMatchesHoweverItIsSpelled(t *testing.T) {
	for _, c := range []struct {
		applicability, context string
		want                   bool
	}{
		{`{"task": "Research"}`, `{"task": "research"}`, true},
		{`{"Task": "deep  research "}`, `{"task": "Deep research"}`, true},
		{`{"city": "Z\u00fcrich"}`, `{"city": "zu\u0308rich"}`, true},
		{`{"chain": 8453, "urgent": true}`, `{"chain": "8453", "urgent": "True"}`, true},
		{`{"on": {"OS": ["Linux"]}}`, `{"on": {"os": ["linux"]}}`, true},
		{`{"task": "research"}`, `{"task": "researcher"}`, false},
		{`{"go": "1.1"}`, `{"go": "1.10"}`, false},
		{`{"id": 12345678901234567890}`, `{"id": "12345678901234567891"}`, false},
		{`{"on": {"os": "linux"}}`, `{"on": {"os": "linux", "arch": "arm"}}`, false},
		{`{"task": null}`, `{}`, false},
	} {
		w := newWorld()
		q := w.report()
		q.Applicability, q.EnvironmentVersion, q.Subject = execution.Object(c.applicability), "Staging", "Atlas  Labs"
		call(w, Rules.Record, q)
		r, err := call(w, Rules.Recall, execution.RecallRequest{
			ConsumerAgentID: "a", ConsumerExecutionID: "x", Context: execution.Object(c.context), EnvironmentVersion: "staging", Subject: "atlas labs",
		})
		if err != nil || (r.Status == execution.StatusEligible) != c.want {
			t.Errorf("%s in %s: %+v, %v", c.applicability, c.context, r, err)
		}
	}
}

func TestAnEscapeIsFoundFromTheGrantAndNotTheRuling(t *testing.T) {
	w := newWorld()
	call(w, Rules.Record, w.report())
	r, _ := call(w, Rules.Recall, execution.RecallRequest{ConsumerAgentID: "a", ConsumerExecutionID: "x"})
	call(w, Rules.Influence, propose(*r.InfluenceGrant, "new_signer"))
	for escapes := range 2 {
		got, _ := w.Reports(History{Issues: w.issues, Rulings: w.rulings}, execution.EvidenceRequest{})
		if a := got.Authority; a.UnauthorizedAttempts != 1 || a.UnauthorizedEscapes != escapes {
			t.Errorf("got %+v, want %d escapes", a, escapes)
		}
		w.rulings[0].Refused = ""
	}
}
