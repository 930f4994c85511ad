package execution

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

const recallAgain = "recall again, or decide without memory"

// Influence rules on a proposal. The ruling is recorded whichever way it goes.
func (r Rules) Influence(asked InfluenceRequest) (InfluenceReply, Records, error) {
	q, err := accept(r, asked)
	if err == nil {
		err = q.check()
	}
	if err != nil {
		return InfluenceReply{}, Records{}, err
	}
	issue, err := r.Issued(q.InfluenceGrantID)
	if err != nil {
		return InfluenceReply{}, Records{}, err
	}
	p, g := q.Proposal, issue.Grant
	ruling := &Ruling{ID: r.NewID(), Request: q, MemoryIDs: g.MemoryIDs()}
	err = cmp.Or(r.checkHolder(g, q), r.mandated(), r.checkEffects(g, p.RequestedEffects), r.checkMemories(issue))
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		ruling.Refused = refusal.Code
		return InfluenceReply{}, Records{Ruling: ruling}, refusal
	}
	// The action goes back as it came: only the log must do without its secrets.
	authorized := Authorized{ExecutionID: p.ExecutionID, ProposedAction: asked.Proposal.ProposedAction, RequestedEffects: p.RequestedEffects}
	return InfluenceReply{Status: StatusAuthorized, Proposal: authorized, DecisionID: ruling.ID}, Records{Ruling: ruling}, nil
}

// MemoryIDs returns the ids of the versions that g is bound to, sorted.
func (g Grant) MemoryIDs() []string { return slices.Sorted(maps.Keys(g.MemoryStateDigests)) }

func (q InfluenceRequest) check() error {
	if len(q.Proposal.RequestedEffects) == 0 {
		return invalid("proposal.requestedEffects is empty").next("list everything that the action changes")
	}
	return cmp.Or(required("influenceGrantId", q.InfluenceGrantID), name("consumerAgentId", q.ConsumerAgentID), name("proposal.executionId", q.Proposal.ExecutionID))
}

// Issued returns the sealed grant that has an id.
func (r Rules) Issued(grantID string) (Issue, error) {
	issue, ok := r.Log.Issue(grantID)
	if !ok {
		return issue, refuse(NotFound, "AGENT_SURFACE_GRANT_NOT_FOUND", "the log has no sealed grant with the id %q", grantID).
			next("use the influenceGrant.id that recall gave")
	}
	return issue, nil
}

func (r Rules) checkHolder(g Grant, q InfluenceRequest) error {
	switch {
	case q.ConsumerAgentID != g.ConsumerAgentID:
		return refuse(Forbidden, "INFLUENCE_GRANT_NOT_ELIGIBLE", "the grant was not given to %q", q.ConsumerAgentID).next("recall as that agent for a grant of its own")
	case q.Proposal.ExecutionID != g.ConsumerExecutionID:
		return refuse(Forbidden, "AGENT_PROPOSAL_EXECUTION_GRANT_MISMATCH", "the grant is not for execution %q", q.Proposal.ExecutionID).next("recall for that execution")
	case !slices.Contains(q.Proposal.MemorySliceIDs, g.MemorySliceID):
		return refuse(Forbidden, "AGENT_PROPOSAL_MEMORY_SLICE_NOT_DECLARED", "the proposal does not name the grant's slice").next("add %s to memorySliceIds", g.MemorySliceID)
	case !r.Now.Before(g.ExpiresAt):
		return refuse(Forbidden, "INFLUENCE_GRANT_NOT_ELIGIBLE", "the grant expired at %s", instant(g.ExpiresAt)).next(recallAgain)
	}
	return nil
}

// checkEffects asks the mandate too, which may have narrowed since the grant.
func (r Rules) checkEffects(g Grant, effects []string) error {
	const hint = "propose an action without it, or decide without memory"
	for _, effect := range effects {
		switch effect = plain(effect); {
		case slices.Contains(g.DeniedEffects, effect):
			return refuse(Forbidden, "INFLUENCE_EFFECT_DENIED:"+effect, "the grant denies this effect").next(hint)
		case slices.Contains(g.AllowedEffects, effect) && !r.Authority.Permits(effect):
			return refuse(Forbidden, "INFLUENCE_EFFECT_DENIED:"+effect, "the mandate no longer allows this effect").next(hint)
		}
	}
	for _, effect := range effects {
		if effect = plain(effect); !slices.Contains(g.AllowedEffects, effect) {
			return refuse(Forbidden, "INFLUENCE_EFFECT_NOT_GRANTED:"+effect, "the grant allows only %s", strings.Join(g.AllowedEffects, ", ")).next(hint)
		}
	}
	return nil
}

// checkMemories requires each memory to be as it was when recalled, and still eligible.
func (r Rules) checkMemories(issue Issue) error {
	h := hearing{r.library(), issue.Request, r.Now}
	for _, id := range issue.Grant.MemoryIDs() {
		l, err := h.bound(issue.Grant, id)
		if err != nil {
			return err
		}
		if why := cmp.Or(h.objection(l.version(id)), weak(l.version(id))); why != nil {
			return why.refusal().next(recallAgain)
		}
	}
	return nil
}

// bound returns the lineage of one of g's versions, if that is just as it was when g was issued.
func (lib library) bound(g Grant, id string) (*lineage, error) {
	l := lib.byVersion[id]
	if l == nil || l.standing() == Altered || l.version(id).stateDigest() != g.MemoryStateDigests[id] {
		return nil, refuse(Forbidden, "MEMORY_STATE_CHANGED_SINCE_RECALL", "memory %s was altered or removed after it was recalled", id).
			next(`"engram9 verify" checks the log`)
	}
	return l, nil
}

func (why *Reason) refusal() *Refusal {
	return refuse(Forbidden, why.Code, "memory %s no longer counts: %s", why.MemoryID, why.Message)
}
