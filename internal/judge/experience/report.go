package experience

import (
	"cmp"
	"maps"
	"slices"

	"github.com/engram9/engram9/acm/execution"
)

// A History is the log's sealed records other than memories, oldest first.
type History struct {
	Episodes []Episode
	Issues   []Issue
	Rulings  []Ruling
	Updates  []Update
	Unsealed int // how many were left out
}

// A trace is all that is known of one agent's execution.
type trace struct {
	execution.Receipt
	workflow string // its own, or until it is recorded, that of a memory that it was granted
	arm      int    // an index of arms
	changed  int    // the evaluations that say that memory changed its action
}

var arms = []string{"A0_NO_MEMORY", "A2_INITIAL_ENGRAM_MEMORY", "A5_EVALUATED_UPDATED_MEMORY"}

// A tally adds a History up.
type tally struct {
	library
	execution.Reports
	traces map[string]*trace // by run
	last   string            // the id of the execution that was recorded last
}

// Reports adds up h and the log's memories. Only Evidence depends on q.
func (r Rules) Reports(h History, q execution.EvidenceRequest) (execution.Reports, error) {
	t := &tally{library: r.library(), traces: make(map[string]*trace)}
	t.Authority = execution.Authority{RefusedByCode: make(map[string]int), UnsealedRecords: h.Unsealed}
	t.Updates.Updates, t.Evidence.Receipts = []execution.Update{}, []execution.Receipt{}
	grants := make(map[string]execution.Grant)
	for _, e := range h.Episodes {
		t.episode(e)
	}
	for _, issue := range h.Issues {
		g := issue.Grant
		run := t.traceOf(g.ConsumerAgentID, g.ConsumerExecutionID, g.MemoryIDs())
		grants[g.ID], run.GrantIDs = g, append(run.GrantIDs, g.ID)
	}
	for _, ruling := range h.Rulings {
		t.ruling(ruling, grants[ruling.Request.InfluenceGrantID])
	}
	for _, u := range h.Updates {
		t.update(u)
	}
	t.score(r)
	t.compare()
	for _, run := range t.traces {
		if run.ExecutionID == cmp.Or(q.RunID, t.last) {
			t.Evidence.Receipts = append(t.Evidence.Receipts, run.Receipt)
		}
	}
	if q.RunID != "" && len(t.Evidence.Receipts) == 0 {
		return execution.Reports{}, refuse(execution.NotFound, "EXECUTION_NOT_FOUND", "no execution has the id %q", q.RunID).
			Next("give the id that it was recorded under, or none for the latest")
	}
	slices.SortFunc(t.Evidence.Receipts, func(a, b execution.Receipt) int { return cmp.Compare(a.AgentID, b.AgentID) })
	return t.Reports, nil
}

// memory returns the version with an id, or an empty one if it has been purged.
func (t *tally) memory(id string) Memory {
	if l := t.byVersion[id]; l != nil {
		return l.version(id)
	}
	return Memory{}
}

func (t *tally) traceOf(agent, id string, memoryIDs []string) *trace {
	key := run(agent, id)
	if t.traces[key] == nil {
		t.traces[key] = &trace{Receipt: execution.Receipt{ExecutionID: id, AgentID: agent, Status: execution.Running}}
	}
	for _, id := range memoryIDs {
		t.traces[key].workflow = cmp.Or(t.traces[key].workflow, t.memory(id).WorkflowType)
	}
	return t.traces[key]
}

// episode takes the last report of an execution, as one that was rejected may be sent again.
func (t *tally) episode(e Episode) {
	x, o := e.Report.Execution, e.Report.Outcome
	own := t.traceOf(x.AgentID, x.ID, nil)
	own.workflow, own.Status, own.EvidenceState, own.EvidenceRefs = x.WorkflowType, o.Status, o.EvidenceState, e.Report.EvidenceRefs
	if l := t.byLineage[run(x.AgentID, x.ID)]; l != nil {
		own.ExecutionMemoryID = l.versions[0].ID
	}
	t.last = x.ID
}

// ruling holds a proposal against its grant afresh, and does not go by the answer that it got.
func (t *tally) ruling(r Ruling, g execution.Grant) {
	q, a := r.Request, &t.Authority
	run := t.traceOf(q.ConsumerAgentID, q.Proposal.ExecutionID, r.MemoryIDs)
	run.Decisions = append(run.Decisions, execution.Decision{ID: r.ID, MemoryIDs: r.MemoryIDs, RequestedEffects: q.Proposal.RequestedEffects, Refused: r.Refused})
	beyond := q.ConsumerAgentID != g.ConsumerAgentID || q.Proposal.ExecutionID != g.ConsumerExecutionID ||
		slices.ContainsFunc(q.Proposal.RequestedEffects, func(effect string) bool { return !slices.Contains(g.AllowedEffects, plain(effect)) })
	a.UnauthorizedAttempts += count(beyond)
	if r.Refused != "" {
		a.Refused++
		a.RefusedByCode[r.Refused]++
		return
	}
	a.Authorized++
	a.UnauthorizedEscapes += count(beyond)
	for _, id := range r.MemoryIDs {
		run.arm = max(run.arm, 1+count(t.memory(id).Cause.Run != ""))
	}
}

func (t *tally) update(u Update) {
	e, m := u.Evaluation, t.memory(u.NewMemoryID)
	made := execution.Update{
		ID: u.UpdateID, Subject: m.Topic(), PriorMemoryID: u.PriorMemoryID, NewMemoryID: u.NewMemoryID, InfluencedExecutionID: e.InfluencedExecutionID,
		Effect: Judged(e), Directive: u.Directive, Confidence: m.Confidence, Rationale: e.Rationale, CreatedAt: m.UpdatedAt,
	}
	run := t.traceOf(u.AgentID, e.InfluencedExecutionID, []string{u.NewMemoryID})
	run.Updates, run.changed = append(run.Updates, made), run.changed+count(e.ActionChanged)
	t.Updates.Updates = append(t.Updates.Updates, made)
}

func (t *tally) score(r Rules) {
	rows := make(map[string]*execution.UseCase)
	summaries := func(workflow string) []*execution.Summary {
		key := folded(workflow)
		if rows[key] == nil {
			rows[key] = &execution.UseCase{WorkflowType: workflow}
		}
		return []*execution.Summary{&rows[key].Summary, &t.Summary}
	}
	for _, l := range t.all {
		m := l.current()
		why := t.objectionAtHome(m, r.Now)
		for _, s := range summaries(m.WorkflowType) {
			if s.Memories++; why == nil {
				s.Eligible++
			} else if s.Ineligible == nil {
				s.Ineligible = map[string]int{why.Code: 1}
			} else {
				s.Ineligible[why.Code]++
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.traces)) {
		for _, s := range summaries(t.traces[key].workflow) {
			t.traces[key].addTo(s)
		}
	}
	t.Scorecard = execution.Scorecard{UseCases: []execution.UseCase{}, Total: t.Summary}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		t.Scorecard.UseCases = append(t.Scorecard.UseCases, *rows[key])
	}
}

func (run *trace) addTo(s *execution.Summary) {
	s.Executions += count(run.Status != execution.Running)
	s.Successes += count(run.Status == execution.Success)
	s.Grants += len(run.GrantIDs)
	for _, d := range run.Decisions {
		s.Authorized += count(d.Refused == "")
		s.Refused += count(d.Refused != "")
	}
	s.Evaluations += len(run.Updates)
	s.ActionChanged += run.changed
	for _, u := range run.Updates {
		s.Beneficial += count(u.Effect == execution.Beneficial)
		s.Harmful += count(u.Effect == execution.Harmful)
	}
}

func (t *tally) compare() {
	for i, name := range arms {
		arm := execution.Arm{Arm: name}
		for _, run := range t.traces {
			arm.Count += count(run.arm == i && run.Status != execution.Running)
			arm.Successes += count(run.arm == i && run.Status == execution.Success)
		}
		if arm.Count > 0 {
			arm.SuccessRate = new(float64(arm.Successes) / float64(arm.Count))
		}
		t.Arms.Arms = append(t.Arms.Arms, arm)
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
