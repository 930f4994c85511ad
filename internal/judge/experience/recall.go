package experience

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/acm/execution"
)

const (
	maxRecalled = 8 // memories in a slice, and reasons beside it
	grantLife   = time.Hour
)

// Memory may change strategy. It may never change authority, whatever a mandate allows.
var (
	strategy  = []string{"provider_selection", "tool_selection", "retry_policy", "timeout_policy", "fallback_policy", "verification_policy"}
	authority = []string{"increase_budget", "new_signer", "new_wallet", "new_asset", "new_capability"}
)

// Recall finds the memory that is eligible for a consumer, and issues its claims with a grant.
func (r Rules) Recall(q execution.RecallRequest) (execution.RecallReply, Records, error) {
	q, err := accept(r, q, checkRecall)
	if err = cmp.Or(err, r.mandated()); err != nil {
		return execution.RecallReply{}, Records{}, err
	}
	eligible, reasons, err := eligibility{r.library(), q, r.Now}.search()
	if err != nil {
		return execution.RecallReply{}, Records{}, err
	}
	allowed, denied := r.effects()
	if len(eligible) > 0 && len(allowed) == 0 {
		eligible, reasons = nil, append(reasons, *reason("", "MANDATE_ALLOWS_NO_EFFECT", "the mandate allows nothing that memory could change"))
	}
	if len(eligible) == 0 {
		return execution.RecallReply{Status: execution.StatusNoMemory, MemoryID: q.ExecutionMemoryID, Reasons: reasons}, Records{}, nil
	}
	s := r.slice(q, eligible)
	g := execution.Grant{
		ID: r.NewID(), MemorySliceID: s.ID, ConsumerAgentID: q.ConsumerAgentID, ConsumerExecutionID: q.ConsumerExecutionID,
		AllowedEffects: allowed, DeniedEffects: denied, Constraints: execution.Object(`{"authority":"monotonic"}`),
		MemoryStateDigests: make(map[string]string), IssuedAt: r.Now, ExpiresAt: s.ExpiresAt,
	}
	for _, m := range eligible {
		g.MemoryStateDigests[m.ID] = m.stateDigest()
	}
	return execution.RecallReply{Status: execution.StatusEligible, MemorySlice: s, InfluenceGrant: &g, Reasons: reasons},
		Records{Issue: &Issue{Grant: g, Request: q, Mandate: r.Authority.Digest()}}, nil
}

func checkRecall(q execution.RecallRequest) error {
	if q.MaxAgeSeconds < 0 {
		return invalid("maxAgeSeconds cannot be %v", q.MaxAgeSeconds).Next("give a number above 0")
	}
	return cmp.Or(
		name("consumerAgentId", q.ConsumerAgentID), name("consumerExecutionId", q.ConsumerExecutionID),
		checkObject("context", q.Context), between("ttlSeconds", &q.TTLSeconds, 0, grantLife.Seconds()))
}

// search returns the eligible versions, newest first, and why others were passed over.
func (el eligibility) search() (eligible []Memory, reasons []execution.Reason, err error) {
	if id := el.ExecutionMemoryID; id != "" {
		l, err := el.find(id)
		if err != nil {
			return nil, nil, err
		}
		if why := el.objection(l.version(id)); why != nil {
			return nil, []execution.Reason{*why}, nil
		}
		return []Memory{l.version(id)}, nil, nil
	}
	for _, m := range el.candidates() {
		// A weak memory is left out, as it would stop the others from being acted on.
		if why := cmp.Or(el.objection(m), weak(m)); why != nil {
			reasons = append(reasons, *why)
		} else if eligible = append(eligible, m); len(eligible) == maxRecalled {
			break
		}
	}
	if len(eligible)+len(reasons) == 0 {
		reasons = append(reasons, *reason("", "MEMORY_NOT_APPLICABLE", "no memory applies to this context"))
	}
	return eligible, reasons[:min(len(reasons), maxRecalled)], nil
}

// candidates returns the current versions that fit the context and the subject, newest first.
func (el eligibility) candidates() (found []Memory) {
	subject := folded(el.Subject)
	for _, l := range slices.Backward(el.all) {
		m := l.current()
		if _, applies := within(m.Applicability, el.Context); applies && (subject == "" || subject == folded(m.Topic())) {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b Memory) int { return b.CompletedAt.Compare(a.CompletedAt) })
	return found
}

// effects sorts the usual effects, and any others that a mandate allows by name,
// into those that a grant allows and those that it denies.
func (r Rules) effects() (allowed, denied []string) {
	all := slices.Clone(strategy)
	for _, m := range r.Authority.Mandates {
		all = append(all, m.Allowed...)
	}
	denied = slices.Clone(authority)
	for _, effect := range all {
		switch effect = plain(effect); {
		case slices.Contains(allowed, effect) || slices.Contains(denied, effect):
		case r.Authority.Permits(effect):
			allowed = append(allowed, effect)
		default:
			denied = append(denied, effect)
		}
	}
	return allowed, denied
}

func plain(effect string) string { return strings.ToLower(strings.TrimSpace(effect)) }

func (r Rules) slice(q execution.RecallRequest, memories []Memory) *execution.Slice {
	purpose := cmp.Or(q.Purpose, "bounded_influence")
	s := &execution.Slice{
		ID: r.NewID(), ConsumerAgentID: q.ConsumerAgentID, ConsumerExecutionID: q.ConsumerExecutionID,
		Purpose: purpose, Subject: cmp.Or(q.Subject, memories[0].Topic()), EvidenceRefs: []string{}, Confidence: 1,
		DisclosureScope: []string{purpose}, RedactedFields: []string{"rawHistory", "sourceEvents"},
		DerivedAt: r.Now, ExpiresAt: r.Now.Add(cmp.Or(time.Duration(q.TTLSeconds*float64(time.Second)), grantLife)),
	}
	for _, m := range memories {
		s.ExecutionMemoryIDs, s.Claims = append(s.ExecutionMemoryIDs, m.ID), append(s.Claims, m.Summary)
		s.Memories = append(s.Memories, execution.Claim{
			ID: m.ID, Claim: m.Summary, Subject: m.Topic(), MemoryType: m.MemoryType,
			Observation: m.Observation, Interpretation: m.Interpretation, Fields: m.Fields,
			Confidence: m.Confidence, State: m.State, EvidenceState: m.EvidenceState,
			SourceExecutionID: m.SourceExecutionID, OutcomeStatus: m.OutcomeStatus, FailureType: m.FailureType,
		})
		s.Applicability, s.Confidence = union(s.Applicability, m.Applicability), min(s.Confidence, m.Confidence)
		s.EvidenceRefs = append(s.EvidenceRefs, m.EvidenceRefs...)
		if !m.ValidUntil.IsZero() && m.ValidUntil.Before(s.ExpiresAt) {
			s.ExpiresAt = m.ValidUntil
		}
	}
	slices.Sort(s.EvidenceRefs)
	s.EvidenceRefs = slices.Compact(s.EvidenceRefs)
	return s
}
