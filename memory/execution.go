package memory

import (
	"context"
	"encoding/json"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/govern"
	"github.com/engram9/engram9/internal/judge/experience"
	"github.com/engram9/engram9/internal/store"
)

// RecordExecution stores a finished execution and, if it is admitted, its memory.
// Every error of this and the loop's other three steps is an [*execution.Refusal].
func (s *Store) RecordExecution(ctx context.Context, request execution.RecordRequest) (execution.RecordReply, error) {
	return rule(ctx, s, experience.Rules.Record, request)
}

// RecallApplicable returns the claims that apply, with a grant. It writes the grant to the log.
func (s *Store) RecallApplicable(ctx context.Context, request execution.RecallRequest) (execution.RecallReply, error) {
	return rule(ctx, s, experience.Rules.Recall, request)
}

// RequestInfluence authorises a proposal, or refuses it. The log keeps either ruling.
func (s *Store) RequestInfluence(ctx context.Context, request execution.InfluenceRequest) (execution.InfluenceReply, error) {
	return rule(ctx, s, experience.Rules.Influence, request)
}

// EvaluateOutcome makes a new version of a memory, and updates its credit.
func (s *Store) EvaluateOutcome(ctx context.Context, request execution.EvaluateRequest) (execution.EvaluateReply, error) {
	return rule(ctx, s, experience.Rules.Evaluate, request)
}

// ExecutionReports adds up the log's executions, grants, rulings and evaluations. It writes nothing.
func (s *Store) ExecutionReports(ctx context.Context, q execution.EvidenceRequest) (execution.Reports, error) {
	return request(s, func(call *store.Call) (execution.Reports, error) { return govern.Reports(ctx, call, q) })
}

// rule answers a request by one step of the loop.
func rule[In, Out any, P result[Out]](ctx context.Context, s *Store, step func(experience.Rules, In) (Out, experience.Records, error), in In) (Out, error) {
	return request[Out, P](s, func(call *store.Call) (none Out, err error) {
		if in, err = publicRequest(ctx, s, in); err != nil {
			return none, experience.Unreadable(err)
		}
		return govern.Rule(ctx, call, step, in)
	})
}

// publicRequest returns a request without the private ids that any of its fields cite.
func publicRequest[In any](ctx context.Context, s *Store, in In) (public In, err error) {
	given, _ := json.Marshal(in) // the rules refuse one that is no JSON
	text := string(given)
	if err := s.hidePrivateIDs(ctx, &text); err != nil || text == string(given) {
		return in, err
	}
	err = execution.Decode([]byte(text), &public)
	return public, err
}

// Grant returns a grant that [Store.RecallApplicable] issued, whether or not it still holds.
func (s *Store) Grant(ctx context.Context, id string) (execution.Grant, error) {
	return govern.Grant(ctx, s.pool.Call(), id)
}
