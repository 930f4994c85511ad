package acm

import "errors"

// ErrUnauthorised is wrapped by every refusal of the gate, beside its cause: one of those
// below, which the agent mends by beginning, or else that of [Authority.Err], which it cannot mend.
var ErrUnauthorised = errors.New("not authorised")

// Why an agent must begin. Each surface has its own way to say how.
var (
	ErrNotBegun = errors.New("has not begun under the mandate in force")
	// ErrWrongDigest refuses an interpretation that is not bound to the mandates in force.
	ErrWrongDigest = errors.New("the digest is not that of the mandates in force")
)
