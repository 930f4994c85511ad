package model

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

// The defaults of a Choice.
const (
	DefaultAttempts = 4
	DefaultBackoff  = 2 * time.Second
	DefaultTimeout  = 90 * time.Second
)

// maxWait is the longest wait between attempts. If a server asks for more, the call fails.
const maxWait = time.Minute

// A transient error is one that another attempt may not meet.
type transient struct {
	error
	after time.Duration // as the server asked, or zero
}

func (p *transient) Unwrap() error { return p.error }

// retrying gives a back end that makes one attempt a time limit and further attempts.
type retrying struct {
	Model
	attempts         int
	backoff, timeout time.Duration
}

func (r retrying) Complete(ctx context.Context, request Request) (Reply, error) {
	var used Usage
	for n := 1; ; n++ {
		reply, err := r.attempt(ctx, request)
		used.Add(reply.Usage)
		if err == nil {
			return Reply{reply.Text, used}, nil
		}
		p, mayPass := errors.AsType[*transient](err)
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case !mayPass:
		case p.after > maxWait:
			err = fault.New("%w", p.error).Next("try again in %v, as the server asks", p.after.Round(time.Second))
		case n < r.attempts:
			select {
			case <-time.After(max(p.after, r.pause(n))):
				continue
			case <-ctx.Done():
				err = ctx.Err()
			}
		case n > 1:
			err = fault.New("%w (%d attempts)", p.error, n).Next("%s", fault.Hint(err))
		}
		return Reply{Usage: used}, err
	}
}

func (r retrying) attempt(ctx context.Context, request Request) (Reply, error) {
	if r.timeout < 0 {
		return r.Model.Complete(ctx, request)
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	reply, err := r.Model.Complete(ctx, request)
	if err != nil && ctx.Err() != nil {
		err = &transient{error: fault.New("%w: %s gave no reply within %v", ErrUnavailable, r.Name(), r.timeout).
			Next("if the model is only slow, raise --llm-call-timeout")}
	}
	return reply, err
}

// pause doubles with each failure. Up to a quarter is taken off at random, so that
// clients that failed together do not come back together.
func (r retrying) pause(failures int) time.Duration {
	wait := min(max(r.backoff, 0), maxWait)
	for ; failures > 1; failures-- {
		wait = min(2*wait, maxWait)
	}
	return wait - rand.N(wait/4+1)
}
