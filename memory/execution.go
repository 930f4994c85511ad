package memory

import (
	"context"
	"errors"

	"github.com/engram9/engram9/acm/execution"
)

// RecordExecution stores a finished execution and, if it is admitted, its memory.
func (s *Store) RecordExecution(ctx context.Context, r execution.RecordRequest) (execution.RecordReply, error) {
	return execution.RecordReply{}, errors.ErrUnsupported
}

// RecallApplicable returns the claims that apply, with a grant. It writes the grant to the log.
func (s *Store) RecallApplicable(ctx context.Context, r execution.RecallRequest) (execution.RecallReply, error) {
	return execution.RecallReply{}, errors.ErrUnsupported
}

// RequestInfluence authorises a proposal, or returns an [execution.Refusal].
func (s *Store) RequestInfluence(ctx context.Context, r execution.InfluenceRequest) (execution.InfluenceReply, error) {
	return execution.InfluenceReply{}, errors.ErrUnsupported
}

// EvaluateOutcome makes a new version of a memory, and updates its credit.
func (s *Store) EvaluateOutcome(ctx context.Context, r execution.EvaluateRequest) (execution.EvaluateReply, error) {
	return execution.EvaluateReply{}, errors.ErrUnsupported
}
