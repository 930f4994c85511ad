package memory

import (
	"context"
	"errors"

	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/system/process"
	"github.com/engram9/engram9/memory/fact"
)

// An Activity is what one agent is given and does, as its hooks tell of it. From that come
// the fixes of errors, and outcomes that nobody has to record. It is private, and for one goroutine.
type Activity struct {
	*judge.Activity
	store   *Store
	session string
}

// Activity returns that of a session, or of one of its subagents. Where sessions are off, or the
// clone is disposable, it keeps only the ids of what was given, until the session ends.
func (s *Store) Activity(ctx context.Context, session, subagent string) (*Activity, error) {
	a := &Activity{store: s, session: session}
	return a, s.pool.Call().Borrow(ctx, func(st *store.Store) error {
		a.Activity = judge.OpenActivity(ctx, st, session, subagent, s.keepsActivity())
		return nil
	})
}

func (s *Store) keepsActivity() bool {
	return s.scopes != nil && (process.Disposable() == "" || s.scopes.Write == fact.Personal)
}

// Prompted notes what the user has said, in case it corrects a fact.
func (a *Activity) Prompted(text string) error {
	_, err := a.Did(transcript.Message{Role: transcript.User, Text: text})
	return err
}

// An Action is a command that an agent has run, or an edit that it has made.
type Action struct {
	Command, Output string
	Edited          []string
	Wrote           string // into those files
	Passed, Failed  bool   // neither, if the host does not say
}

// Acted notes an action. If that met an error which has been put right before, it returns
// a context that says how, unless the agent has that already.
func (a *Activity) Acted(ctx context.Context, act Action) (fix string, err error) {
	m := transcript.Message{Role: transcript.Tool, Command: act.Command, Text: act.Output, Edited: act.Edited, Wrote: act.Wrote}
	if act.Failed {
		m.Result = transcript.Failed
	} else if act.Passed {
		m.Result = transcript.Succeeded
	}
	failed, noted := a.Did(m)
	if len(failed.Lines) == 0 {
		return "", noted
	}
	sources, err := a.store.sources(ctx)
	if err != nil {
		return "", err
	}
	fix, name, err := recall.Reader{Sources: sources}.Fix(ctx, failed, a.session)
	if fix == "" || a.Has(name) {
		return "", errors.Join(noted, err)
	}
	return fix, errors.Join(noted, err, a.Gave(name))
}

// InferCredit gives each fact that a session was seen to use one outcome, in personal memory
// whatever the scopes say. [Store.Capture] does so too.
func (s *Store) InferCredit(ctx context.Context, session string) error {
	if !s.keepsActivity() {
		return nil
	}
	stores, err := s.stores(ctx)
	if err != nil || stores[len(stores)-1].Scope() != fact.Personal {
		return err
	}
	return judge.InferCredit(ctx, stores[len(stores)-1], session)
}

// Sessions returns what the latest sessions were given, and what they were seen to use, newest
// first. limit is 20 if zero. A Store that knows the team's layer alone has none.
func (s *Store) Sessions(ctx context.Context, limit int) ([]fact.Session, error) {
	sources, err := s.sources(ctx)
	if err != nil || sources[len(sources)-1].Scope() != fact.Personal {
		return []fact.Session{}, err
	}
	return recall.Reader{Sources: sources}.Sessions(ctx, limit)
}
