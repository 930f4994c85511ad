package experience

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram9/engram9/acm/execution"
)

// Evaluate makes a memory's next version from what came of its influence. It counts
// once for each execution: a repeat gets the same reply, and stores nothing.
//
// If another execution's evaluation came first, this one follows on from that version.
func (r Rules) Evaluate(q execution.EvaluateRequest) (execution.EvaluateReply, Records, error) {
	q, err := accept(r, q, checkEvaluation)
	if err != nil {
		return execution.EvaluateReply{}, Records{}, err
	}
	e := q.Evaluation
	g, l, err := r.evaluated(e)
	if err != nil {
		return execution.EvaluateReply{}, Records{}, err
	}
	cause := Cause{Request: digest(e), Run: run(g.ConsumerAgentID, g.ConsumerExecutionID)}
	if i := slices.IndexFunc(l.versions, func(m Memory) bool { return m.Cause.Run == cause.Run }); i >= 0 {
		if earlier := l.versions[i].Cause; earlier.Request == cause.Request {
			return earlier.Reply, Records{}, nil
		}
		return execution.EvaluateReply{}, Records{}, refuse(execution.Conflict, "EVALUATION_ALREADY_SUBMITTED", "this memory's part in execution %q was evaluated, which made version %s", g.ConsumerExecutionID, l.versions[i].ID).
			Next("evaluate it again after another execution has used it")
	}
	if why := l.lapsed(e.ExecutionMemoryID); why != nil {
		return execution.EvaluateReply{}, Records{}, refusalFor(why).Next("record the execution instead, as a lesson of its own")
	}
	prior := l.current()
	cause.Reply = execution.EvaluateReply{Status: execution.StatusUpdated, Directive: e.UpdateDirective, PriorMemoryID: prior.ID, NewMemoryID: r.NewID(), UpdateID: r.NewID()}
	next := &Memory{ID: cause.Reply.NewMemoryID, UpdatedAt: r.Now, SupersedesMemoryIDs: l.headIDs(), Cause: cause, Lesson: prior.Lesson}
	next.State, next.Confidence = apply(e.UpdateDirective, prior.State, prior.Confidence)
	e.MemorySliceID, e.InfluencedExecutionID = g.MemorySliceID, g.ConsumerExecutionID
	return cause.Reply, Records{Memory: next, Update: &Update{EvaluateReply: cause.Reply, AgentID: g.ConsumerAgentID, Evaluation: e}}, nil
}

// Judged returns the effect that counts: a score below zero is harm, whatever it is called.
func Judged(e execution.Evaluation) execution.Effect {
	if e.EffectScore != nil && *e.EffectScore < 0 {
		return execution.Harmful
	}
	return e.Effect
}

func checkEvaluation(q execution.EvaluateRequest) error {
	e := q.Evaluation
	err := cmp.Or(
		required("evaluation.executionMemoryId", e.ExecutionMemoryID), required("evaluation.influenceGrantId", e.InfluenceGrantID),
		required("evaluation.effect", string(e.Effect)), between("evaluation.effectScore", e.EffectScore, -1, 1),
		required("evaluation.updateDirective", string(e.UpdateDirective)), required("evaluation.rationale", e.Rationale),
		required("evaluation.evidenceState", string(e.EvidenceState)))
	switch {
	case err != nil:
		return err
	case !admissible(e.EvidenceState):
		return refuse(execution.Forbidden, "EVIDENCE_STATE_NOT_ADMISSIBLE", "evidence that is %s cannot change a memory", e.EvidenceState).
			Next("evaluate once the outcome is VERIFIED, OBSERVED or SIMULATED")
	case Judged(e) == execution.Harmful && e.UpdateDirective == execution.Strengthen:
		return refuse(execution.Forbidden, "EVALUATION_HARM_CANNOT_STRENGTHEN", "the influence did harm").Next("use WEAKEN, QUALIFY or INVALIDATE")
	}
	return nil
}

// evaluated returns the grant and the memory that e is about, if they did have influence.
func (r Rules) evaluated(e execution.Evaluation) (execution.Grant, *lineage, error) {
	issue, err := r.Issued(e.InfluenceGrantID)
	if err != nil {
		return execution.Grant{}, nil, err
	}
	g := issue.Grant
	mismatch := func(key string) error {
		return refuse(execution.Forbidden, "EVALUATION_GRANT_MISMATCH", "evaluation.%s is not the grant's", key).Next("use the ids that recall gave with this grant")
	}
	switch {
	case g.MemoryStateDigests[e.ExecutionMemoryID] == "":
		return g, nil, mismatch("executionMemoryId")
	case cmp.Or(e.MemorySliceID, g.MemorySliceID) != g.MemorySliceID:
		return g, nil, mismatch("memorySliceId")
	case cmp.Or(e.InfluencedExecutionID, g.ConsumerExecutionID) != g.ConsumerExecutionID:
		return g, nil, mismatch("influencedExecutionId")
	case !slices.ContainsFunc(r.Log.Rulings(g), func(ruling Ruling) bool { return ruling.Refused == "" }):
		return g, nil, refuse(execution.Forbidden, "EVALUATION_WITHOUT_INFLUENCE", "no proposal was authorised under this grant").Next("request influence before acting, and evaluate afterwards")
	}
	l, err := r.library().bound(g, e.ExecutionMemoryID)
	return g, l, err
}

func apply(d execution.Directive, state execution.State, confidence float64) (execution.State, float64) {
	moved := func(by float64) float64 { return min(max(math.Round((confidence+by)*1e6)/1e6, 0), 1) }
	switch d {
	case execution.Strengthen:
		return execution.Supported, moved(0.10)
	case execution.Weaken:
		return execution.Qualified, moved(-0.15)
	case execution.Qualify:
		return execution.Qualified, confidence
	case execution.Supersede:
		return execution.Admitted, confidence
	case execution.Invalidate:
		return execution.Invalidated, 0
	}
	return state, confidence
}
