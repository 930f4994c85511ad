package work

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/failure"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/shell"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A session's work is known from its hooks, at once and in every host, and later from its
// transcript, which has the remarks and the exit codes that hooks lack.
const (
	heard    sessions.Kind[[]Step] = "steps-heard"
	replayed sessions.Kind[[]Step] = "steps-read"
	found    sessions.Kind[[]Fix]  = "fixes"
)

// The most that is kept of a session. The oldest go.
const (
	maxSteps = 400
	maxFixes = 50
)

func latest[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }

// Hear keeps a step that a hook has told of, and any fix that it completes.
func Hear(kept sessions.Folder, key sessions.Key, s Step) error {
	var own []Step
	err := heard.Update(kept, key, func(steps *[]Step) {
		*steps = latest(append(*steps, s), maxSteps)
		own = slices.DeleteFunc(slices.Clone(*steps), func(other Step) bool { return other.Agent != s.Agent })
	})
	if err != nil || s.Failed || len(s.Ran) == 0 {
		return err
	}
	fixes, flaky := Fixes(latest(own, maxDistance))
	return keep(kept, key, slices.DeleteFunc(fixes, func(f Fix) bool { return !f.Time.Equal(s.Time) }), flaky)
}

// keep puts fixes in the place of a session's earlier ones for the same errors, and drops those for refuted.
func keep(kept sessions.Folder, key sessions.Key, fixes []Fix, refuted []failure.Fingerprint) error {
	if len(fixes) == 0 && (len(refuted) == 0 || found.Load(kept, key) == nil) {
		return nil
	}
	return found.Update(kept, key, func(all *[]Fix) {
		for _, f := range fixes {
			*all = append(slices.DeleteFunc(*all, func(old Fix) bool { return slices.Equal(old.Error.Lines, f.Error.Lines) }), f)
		}
		*all = latest(slices.DeleteFunc(*all, func(f Fix) bool { return slices.ContainsFunc(refuted, f.Error.Within) }), maxFixes)
	})
}

// A Replay takes in the messages of a transcript, or of its new part.
type Replay struct {
	Reader
	Kept    sessions.Folder
	Session string // for messages that name none

	current string
	steps   []Step
	err     error
}

// batch is how many steps a [Replay] holds before it keeps them.
const batch = 5000

// Add takes in the next message, which may begin another session.
func (r *Replay) Add(m transcript.Message) {
	if !r.Kept.On() {
		return
	}
	if m.Conversation != r.current {
		r.Flush()
		r.current, r.Reader = m.Conversation, Reader{Top: r.Top, Redact: r.Redact}
	}
	if s, ok := r.Step(m); ok {
		if r.steps = append(r.steps, s); len(r.steps) == batch {
			r.Flush()
		}
	}
}

// Flush keeps the steps so far, and the fixes in them. It returns what has gone wrong up to now.
func (r *Replay) Flush() error {
	steps := r.steps
	if r.steps = nil; len(steps) == 0 {
		return r.err
	}
	key := sessions.KeyOf(cmp.Or(r.current, r.Session))
	earlier := replayed.Load(r.Kept, key)
	if len(earlier) > 0 && slices.ContainsFunc(steps, func(s Step) bool { return s.same(earlier[0]) }) {
		earlier = nil // it is being read again
	} else if earlier == nil && heard.Load(r.Kept, key) == nil && !slices.ContainsFunc(steps, func(s Step) bool { return len(s.Ran)+len(s.Edited)+len(s.Correction) > 0 }) {
		return r.err // mere talk
	}
	fixes, flaky := Fixes(slices.Concat(latest(earlier, maxDistance), steps))
	for i := range fixes {
		fixes[i].Time = cmp.Or(fixes[i].Time, time.Now())
	}
	r.err = errors.Join(r.err, keep(r.Kept, key, fixes, flaky),
		replayed.Update(r.Kept, key, func(all *[]Step) { *all = latest(append(earlier, steps...), maxSteps) }))
	return r.err
}

func (s Step) same(other Step) bool {
	return s.ID == other.ID && s.Time.Equal(other.Time) && slices.Equal(s.Ran, other.Ran)
}

// Steps returns a session's latest steps: its transcript's, unless that tells of no tools.
func Steps(kept sessions.Folder, key sessions.Key) []Step {
	read, live := replayed.Load(kept, key), heard.Load(kept, key)
	used := func(s Step) bool { return len(s.Ran)+len(s.Edited) > 0 }
	if len(read) == 0 || slices.ContainsFunc(live, used) && !slices.ContainsFunc(read, used) {
		return live
	}
	return read
}

// Since returns the steps from a time on. If all are older by far, their clock is not ours, and all are returned.
func Since(steps []Step, t time.Time) []Step {
	const slack, skew = 2 * time.Second, time.Hour
	i := slices.IndexFunc(steps, func(s Step) bool { return s.Time.IsZero() || s.Time.After(t.Add(-slack)) })
	switch {
	case i >= 0:
		return steps[i:]
	case len(steps) > 0 && t.Sub(steps[len(steps)-1].Time) > skew:
		return steps
	}
	return nil
}

// Find returns the newest fix for an error, and the session that found it.
func Find(kept sessions.Folder, now failure.Fingerprint) (best Fix, from sessions.Key) {
	for _, key := range found.Keys(kept) {
		for _, f := range found.Load(kept, key) {
			if f.Error.Within(now) && f.Time.After(best.Time) && !strings.Contains(f.Text(), "«purged»") {
				best, from = f, key
			}
		}
	}
	return best, from
}

// A Gift is an item that a session was given.
type Gift struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`           // when it first was
	Held []string  `json:"held,omitempty"` // by these subagents, or "" for the session, until it is compacted
}

// Given holds what each session has been given.
const Given sessions.Kind[Gifts] = "given"

// Gifts are in the order given.
type Gifts []Gift

const maxGifts = 1000

// Add notes that some items have been given. Each of holders now has them whole.
func (g *Gifts) Add(ids []string, now time.Time, holders ...string) {
	for _, id := range ids {
		i := g.index(id)
		if i < 0 {
			i, *g = len(*g), append(*g, Gift{ID: id, Time: now})
		}
		(*g)[i].Held = append(without((*g)[i].Held, holders), holders...)
	}
	*g = latest(*g, maxGifts)
}

func (g Gifts) index(id string) int {
	return slices.IndexFunc(g, func(gift Gift) bool { return naming.Brief(gift.ID) == naming.Brief(id) })
}

// Holds reports whether an agent still has an item.
func (g Gifts) Holds(agent, id string) bool {
	i := g.index(id)
	return i >= 0 && slices.Contains(g[i].Held, agent)
}

// Lose notes that an agent no longer has what it was given.
func (g Gifts) Lose(agent string) {
	for i := range g {
		g[i].Held = without(g[i].Held, []string{agent})
	}
}

// Asks reports whether a command line reads from memory.
func Asks(line string) bool {
	return strings.Contains(line, "engram9") && slices.ContainsFunc(shell.Parse(line).Commands, func(c shell.Command) bool {
		return c.Program() == "engram9" && (slices.Contains(c.Words, "recall") || slices.Contains(c.Words, "context"))
	})
}
