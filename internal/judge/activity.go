package judge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/conversation"
	"github.com/engram9/engram9/internal/judge/failure"
	"github.com/engram9/engram9/internal/judge/work"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/lazy"
)

// An Activity keeps track of one agent, a session or its subagent, as its hooks tell of it.
type Activity struct {
	key    sessions.Key
	agent  string
	reader work.Reader
	kept   sessions.Folder // off if nothing of the session's content may be kept
	gifts  sessions.Folder // kept, unless that is off
	given  work.Gifts
}

// OpenActivity returns that of an agent. With no session, it keeps nothing. Unless lasting,
// it keeps only the ids of what was given, until the session ends.
func OpenActivity(ctx context.Context, st *store.Store, session, subagent string, lasting bool) *Activity {
	a := &Activity{key: sessions.KeyOf(session), agent: subagent, reader: stepReader(ctx, st)}
	if session != "" && lasting {
		a.kept = sessions.Of(st.Folder)
	}
	if a.gifts = a.kept; session != "" && !a.kept.On() {
		a.gifts = sessions.Passing(st.Folder)
	}
	a.given = work.Given.Load(a.gifts, a.key)
	return a
}

func stepReader(ctx context.Context, st *store.Store) (r work.Reader) {
	if code := st.Code(ctx, ""); code != nil {
		r.Top = code.Root()
	}
	redactor := st.Redactor()
	r.Redact = func(text string) string {
		text, _ = redactor.Text(text)
		return text
	}
	return r
}

// replayOf returns what finds the steps and the fixes in a transcript.
func replayOf(ctx context.Context, st *store.Store, wanted bool, session string) *work.Replay {
	if !wanted {
		return new(work.Replay)
	}
	return &work.Replay{Reader: stepReader(ctx, st), Kept: sessions.Of(st.Folder), Session: session}
}

// Has reports whether the agent has been given an item since it was last compacted.
func (a *Activity) Has(id string) bool { return a.given.Holds(a.agent, id) }

// Gave notes that the agent now has some items.
func (a *Activity) Gave(ids ...string) error { return a.give(ids, a.agent) }

func (a *Activity) give(ids []string, holders ...string) error {
	if len(ids) == 0 {
		return nil
	}
	return a.change(func(g *work.Gifts) { g.Add(ids, time.Now(), holders...) })
}

func (a *Activity) change(edit func(*work.Gifts)) error {
	return work.Given.Update(a.gifts, a.key, func(g *work.Gifts) {
		edit(g)
		a.given = *g
	})
}

// shownID matches the id of a fact where a context, a search or its JSON gives one.
var shownID = lazy.Regexp(`(?:\bevt_\d{8}_\d{6}_|[\s\["(]|\\n)([0-9a-f]{12})\b`)

// Recalled notes the facts in what the agent has read from memory by itself. They may
// have been cut short, so a hook may give them again.
func (a *Activity) Recalled(output string) error {
	var ids []string
	for _, m := range shownID().FindAllStringSubmatch(output, 100) {
		ids = append(ids, m[1])
	}
	return a.give(ids)
}

// Compacted notes that the agent no longer has what it was given.
func (a *Activity) Compacted() error {
	if len(a.given) == 0 {
		return nil
	}
	return a.change(func(g *work.Gifts) { g.Lose(a.agent) })
}

// Ended deletes what was kept only for the length of the session.
func (a *Activity) Ended() error {
	if a.kept.On() || !a.gifts.On() {
		return nil
	}
	return errors.Join(a.gifts.Drop(a.key), a.gifts.Tidy())
}

// Did notes a prompt or a use of a tool. If that was a command that may have failed, it returns the error.
func (a *Activity) Did(m transcript.Message) (failed failure.Fingerprint, err error) {
	if work.Asks(m.Command) {
		return failed, a.Recalled(m.Text)
	}
	m.Time = time.Now()
	s, ok := a.reader.Step(m)
	if s.Agent = a.agent; !ok || m.Role == transcript.User && len(a.given) == 0 {
		return failed, nil
	} else if s.Failed || m.Result == transcript.Unknown { // to match a known error is evidence enough
		failed = s.Error
	}
	return failed, work.Hear(a.kept, a.key, s)
}

// InferCredit records, in the personal store, how each fact that a session was given has fared
// in it, and what the user said to correct one. It writes only what it has not recorded before, and makes no store for nothing.
func InferCredit(ctx context.Context, personal *store.Call, session string) error {
	var given work.Gifts
	var steps []work.Step
	key, news := sessions.KeyOf(session), false
	plan := func(d *Draft) (err error) {
		for _, gift := range given {
			b, unknown := d.Plan.Beliefs.Resolve(gift.ID)
			if unknown != nil || !takesInferredCredit(b, gift.Time) {
				continue
			}
			var files []string
			for _, tie := range b.Ties() {
				files = append(files, tie.Path)
			}
			use := work.UseOf(b.Content, files, work.Since(steps, gift.Time))
			if use.Result == "" || slices.ContainsFunc(b.Outcomes, func(e *event.Event) bool { return e.SessionID == string(key) && e.Result == use.Result }) {
				continue
			}
			if news = true; d.Store != nil {
				e := event.Event{Result: use.Result, Content: use.Why, SessionID: string(key), EvidenceKind: event.Inference, Actor: "engram9", Trust: event.T2}
				err = errors.Join(err, d.Plan.Facts.Credit(e, b))
				if use.Instead != "" {
					conversation.Correct(d.Plan, conversation.Talk{ID: session, Actor: d.Actor(ctx, "")}, b, use.Instead)
				}
			}
		}
		return err
	}
	err := personal.Borrow(ctx, func(st *store.Store) error {
		kept := sessions.Of(st.Folder)
		given, steps = work.Given.Load(kept, key), work.Steps(kept, key)
		return nil
	})
	if err != nil || len(given) == 0 || len(steps) == 0 {
		return err
	}
	err = personal.Read(ctx, func(st *store.Store, tx *cache.Tx) error {
		return st.InView(ctx, tx, func(layers store.Layers) error { return plan(&Draft{Plan: newPlanner(layers)}) })
	})
	if err == nil && news {
		_, err = Record(ctx, personal, plan)
	}
	return err
}

// takesInferredCredit reports whether b is a fact that nobody has given an outcome since a time.
// A document's section says too much for one command to speak for it, and a lesson has its own evaluations.
func takesInferredCredit(b *compiler.Belief, since time.Time) bool {
	return b.IsCurrent() && b.Is(event.ShapeStatement) && b.ACM == nil &&
		!slices.ContainsFunc(b.Outcomes, func(e *event.Event) bool { return !e.Inferred() && !e.Timestamp.Before(since.Truncate(time.Second)) })
}
