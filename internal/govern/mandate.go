package govern

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/govern/scope"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/signers"
	"github.com/engram9/engram9/memory/report"
)

// Authority returns the mandates over the store and, if that is in the same
// repository, the working folder.
func Authority(ctx context.Context, st *store.Store) (acm.Authority, error) {
	repo, dir := st.Code(ctx, ""), st.Project().Dir()
	if st.Project().OwnBranch() {
		dir = repo.Root()
	}
	return scope.In(ctx, repo, dir, ".")
}

// inForce is Authority, with a refusal unless every mandate counts.
func inForce(ctx context.Context, st *store.Store) (acm.Authority, error) {
	a, err := Authority(ctx, st)
	if err == nil {
		err = a.Err()
	}
	if err != nil {
		return acm.Authority{}, unauthorised(err)
	}
	return a, nil
}

func unauthorised(cause error) *fault.Error {
	refusal := fault.New("%w: %w", acm.ErrUnauthorised, cause)
	refusal.Hint, refusal.Refused = fault.Hint(cause), true
	if refusal.Hint == "" {
		refusal.Next(`ask a principal to put that right; "engram9 acm check" may say more`)
	}
	return refusal
}

// Mandates returns the mandates in force.
func Mandates(ctx context.Context, call *store.Call) (m report.Mandates, err error) {
	err = call.Borrow(ctx, func(st *store.Store) error {
		a, err := inForce(ctx, st)
		m = report.Mandates{Governed: a.Governed(), Digest: a.Digest(), Mandates: append([]acm.Mandate{}, a.Mandates...)}
		return err
	})
	return m, err
}

// Begin records an agent's interpretation of the mandates that have a digest, for ctx's
// session. If that names none, it starts one.
func Begin(ctx context.Context, st *store.Store, agent, text, digest string) (b report.Begun, err error) {
	a, err := inForce(ctx, st)
	if err != nil {
		return b, err
	} else if !a.Governed() {
		return b, fault.Usage("there is no mandate to interpret").Next(`an agent need not begin here; "engram9 acm init" drafts a mandate`)
	}
	entry, err := a.Interpret(digest)
	if err != nil {
		return b, unauthorised(err).Next(`read them with "engram9 acm begin", and give the digest that comes with them`)
	}
	session := cmp.Or(sessionOf(ctx), rand.Text())
	entry.Session, entry.Bound = sessionHash(session), sessionOf(ctx) != ""
	e, w, err := addToTrail(ctx, st, agent, text, entry)
	return report.Begun{ID: e.ID, Agent: e.Actor, Digest: entry.Digest, Session: session, Written: w}, err
}

// Gate returns nil if the store is ungoverned, or agent has begun in ctx's session, under
// the mandates in force.
func (s *Sessions) Gate(ctx context.Context, call *store.Call, agent string) (refusal error) {
	err := call.Borrow(ctx, func(st *store.Store) error {
		var a acm.Authority
		if a, refusal = inForce(ctx, st); refusal != nil || !a.Governed() {
			return nil
		}
		session, now := sessionOf(ctx), time.Now()
		id, err := begunBy(ctx, st, a, agent, func(e *event.Event, entry acm.Entry) bool { return s.holds(session, e, entry, now) })
		if id != "" {
			s.renew(session, id, now)
		} else {
			refusal = unauthorised(fmt.Errorf("in this session, %s %w", cmp.Or(strings.TrimSpace(agent), "an agent with no name"), acm.ErrNotBegun)).
				Next(`read it with "engram9 acm begin", then run that again with --agent, --digest and your interpretation`)
		}
		return err
	})
	if err != nil {
		return unauthorised(err)
	}
	return refusal
}

// begunBy returns the id of an agent's newest interpretation among those that count, or "" if that does not stand.
func begunBy(ctx context.Context, st *store.Store, a acm.Authority, agent string, counts func(*event.Event, acm.Entry) bool) (id string, err error) {
	var entry acm.Entry
	var begun bool
	err = st.Read(ctx, store.Quick, func(tx *cache.Tx) error {
		trail, err := tx.Log.Records(event.Trail)
		entry, begun = a.Begun(agent, trail, func(e *event.Event) bool {
			if entry, _ := acm.EntryOf(e); entry.Step == acm.Interpretation {
				if id = e.ID; !counts(e, entry) {
					return false
				}
			}
			sealed, failure := signers.Sealed(st.Folder, tx, e)
			err = errors.Join(err, failure)
			return sealed
		})
		return err
	})
	// A mandate that was changed and changed back has its old digest, but not its old authority.
	for i, m := range a.Mandates {
		begun = begun && scope.Unchanged(ctx, st.Code(ctx, ""), m, entry.Mandates[i].Commit)
	}
	if !begun {
		id = ""
	}
	return id, err
}
