package experience

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm/execution"
)

const recallAgain = "recall again, or decide without memory"

// Influence rules on a proposal. The ruling is recorded whichever way it goes.
func (r Rules) Influence(asked execution.InfluenceRequest) (execution.InfluenceReply, Records, error) {
	q, err := accept(r, asked, checkInfluence)
	if err != nil {
		return execution.InfluenceReply{}, Records{}, err
	}
	issue, err := r.Issued(q.InfluenceGrantID)
	if err != nil {
		return execution.InfluenceReply{}, Records{}, err
	}
	p, g := q.Proposal, issue.Grant
	ruling := &Ruling{ID: r.NewID(), Request: q, MemoryIDs: g.MemoryIDs()}
	err = cmp.Or(r.checkHolder(g, q), r.mandated(), r.checkEffects(g, p.RequestedEffects), r.checkMemories(issue))
	if refusal, ok := errors.AsType[*execution.Refusal](err); ok {
		ruling.Refused = refusal.Code
		return execution.InfluenceReply{}, Records{Ruling: ruling}, refusal
	}
	// The action goes back as it came: only the log must do without its secrets.
	authorized := execution.Authorized{ExecutionID: p.ExecutionID, ProposedAction: asked.Proposal.ProposedAction, RequestedEffects: p.RequestedEffects}
	return execution.InfluenceReply{Status: execution.StatusAuthorized, Proposal: authorized, DecisionID: ruling.ID}, Records{Ruling: ruling}, nil
}

func checkInfluence(q execution.InfluenceRequest) error {
	if len(q.Proposal.RequestedEffects) == 0 {
		return invalid("proposal.requestedEffects is empty").Next("list everything that the action changes")
	}
	return cmp.Or(required("influenceGrantId", q.InfluenceGrantID), name("consumerAgentId", q.ConsumerAgentID), name("proposal.executionId", q.Proposal.ExecutionID))
}

// Issued returns the sealed grant that has an id.
func (r Rules) Issued(grantID string) (Issue, error) {
	issue, ok := r.Log.Issue(grantID)
	if !ok {
		return issue, refuse(execution.NotFound, "AGENT_SURFACE_GRANT_NOT_FOUND", "the log has no sealed grant with the id %q", grantID).
			Next("use the influenceGrant.id that recall gave")
	}
	return issue, nil
}

func (r Rules) checkHolder(g execution.Grant, q execution.InfluenceRequest) error {
	switch {
	case q.ConsumerAgentID != g.ConsumerAgentID:
		return refuse(execution.Forbidden, "INFLUENCE_GRANT_NOT_ELIGIBLE", "the grant was not given to %q", q.ConsumerAgentID).Next("recall as that agent for a grant of its own")
	case q.Proposal.ExecutionID != g.ConsumerExecutionID:
		return refuse(execution.Forbidden, "AGENT_PROPOSAL_EXECUTION_GRANT_MISMATCH", "the grant is not for execution %q", q.Proposal.ExecutionID).Next("recall for that execution")
	case !slices.Contains(q.Proposal.MemorySliceIDs, g.MemorySliceID):
		return refuse(execution.Forbidden, "AGENT_PROPOSAL_MEMORY_SLICE_NOT_DECLARED", "the proposal does not name the grant's slice").Next("add %s to memorySliceIds", g.MemorySliceID)
	case !r.Now.Before(g.ExpiresAt):
		return refuse(execution.Forbidden, "INFLUENCE_GRANT_NOT_ELIGIBLE", "the grant expired at %s", instant(g.ExpiresAt)).Next(recallAgain)
	}
	return nil
}

// checkEffects asks the mandate too, which may have narrowed since the grant.
func (r Rules) checkEffects(g execution.Grant, effects []string) error {
	const hint = "propose an action without it, or decide without memory"
	for _, effect := range effects {
		switch effect = plain(effect); {
		case slices.Contains(g.DeniedEffects, effect):
			return refuse(execution.Forbidden, "INFLUENCE_EFFECT_DENIED:"+effect, "the grant denies this effect").Next(hint)
		case slices.Contains(g.AllowedEffects, effect) && !r.Authority.Permits(effect):
			return refuse(execution.Forbidden, "INFLUENCE_EFFECT_DENIED:"+effect, "the mandate no longer allows this effect").Next(hint)
		}
	}
	for _, effect := range effects {
		if effect = plain(effect); !slices.Contains(g.AllowedEffects, effect) {
			return refuse(execution.Forbidden, "INFLUENCE_EFFECT_NOT_GRANTED:"+effect, "the grant allows only %s", strings.Join(g.AllowedEffects, ", ")).Next(hint)
		}
	}
	return nil
}

// checkMemories requires each memory to be as it was when recalled, and still eligible.
func (r Rules) checkMemories(issue Issue) error {
	el := eligibility{r.library(), issue.Request, r.Now}
	for _, id := range issue.Grant.MemoryIDs() {
		l, err := el.bound(issue.Grant, id)
		if err != nil {
			return err
		}
		if why := cmp.Or(el.objection(l.version(id)), weak(l.version(id))); why != nil {
			return refusalFor(why).Next(recallAgain)
		}
	}
	return nil
}

// bound returns the lineage of one of g's versions, if that is just as it was when g was issued.
func (lib library) bound(g execution.Grant, id string) (*lineage, error) {
	l := lib.byVersion[id]
	if l == nil || l.condition() == Altered || l.version(id).stateDigest() != g.MemoryStateDigests[id] {
		return nil, refuse(execution.Forbidden, "MEMORY_STATE_CHANGED_SINCE_RECALL", "memory %s was altered or removed after it was recalled", id).
			Next(`"engram9 verify" checks the log`)
	}
	return l, nil
}
