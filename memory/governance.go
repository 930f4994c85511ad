package memory

import (
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/govern"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/report"
)

// WithSession says which session the calls of [Store.Begin] and [Store.Gate] belong to: the
// secret id of a connection, or the token that Begin gave. Without one, the agent's name
// stands for its latest session that no call has named.
func WithSession(ctx context.Context, session string) context.Context {
	return govern.WithSession(ctx, session)
}

// Gate returns nil if the store is ungoverned, or agent has begun in this session, under
// the mandates in force. Any other answer wraps [acm.ErrUnauthorised]. A surface that serves agents
// calls it before each write; the other methods of a Store do not.
func (s *Store) Gate(ctx context.Context, agent string) error {
	return s.begun.Gate(ctx, s.pool.Call(), agent)
}

// Mandates returns the mandates in force. If one does not count, the error wraps
// [acm.ErrUnauthorised] and says what a principal must do.
func (s *Store) Mandates(ctx context.Context) (report.Mandates, error) {
	return govern.Mandates(ctx, s.pool.Call())
}

// An Interpretation is an agent's own account of what its mandates ask of it.
type Interpretation struct {
	Agent  string // the name under which it will write
	Text   string
	Digest string // that of the mandates that it read
}

// Begin records an agent's interpretation of its mandates in the trail. From then
// until one of them changes, or the session is idle for eight hours, [Store.Gate] lets the agent through.
func (s *Store) Begin(ctx context.Context, in Interpretation) (report.Begun, error) {
	if err := s.hidePrivateIDs(ctx, &in.Text); err != nil {
		return report.Begun{}, err
	}
	return holding(s, func(st *store.Store) (report.Begun, error) {
		return govern.Begin(ctx, st, in.Agent, in.Text, in.Digest)
	})
}

// A LogEntry is something for the audit trail: a decision, unless Reverses or
// Review is set.
type LogEntry struct {
	Agent    string // who decided or reviewed; git's user name if empty
	Text     string
	Reverses string      // the id, or a unique suffix, of an entry that no longer stands
	Review   *WorkReview // what a review covered and found
	Evidence []string    // citations, as [acm.ParseCitation] reads them
}

// A WorkReview bounds a review of the work, so that "no findings" means something.
type WorkReview struct {
	Bar      string // the quality bar that the work was held to
	Examined string // what was looked at
	Findings []string
}

// Log adds an entry to the audit trail of the nearest scope. An agent that has not
// begun is warned and not refused: the trail should show work that was not authorised too.
func (s *Store) Log(ctx context.Context, l LogEntry) (report.Logged, error) {
	texts := []*string{&l.Text}
	if l.Review != nil {
		l.Review = &WorkReview{l.Review.Bar, l.Review.Examined, slices.Clone(l.Review.Findings)}
		texts = append(texts, &l.Review.Bar, &l.Review.Examined)
		for i := range l.Review.Findings {
			texts = append(texts, &l.Review.Findings[i])
		}
	}
	if err := s.hidePrivateIDs(ctx, texts...); err != nil {
		return report.Logged{}, err
	}
	return holding(s, func(st *store.Store) (report.Logged, error) { return govern.Log(ctx, st, l.Agent, l.under) })
}

func (l LogEntry) under(a acm.Authority) (entry acm.Entry, text string, err error) {
	entry, text = a.Entry(acm.Decision), l.Text
	switch r := l.Review; {
	case r != nil && l.Reverses != "":
		return entry, "", fault.Usage("an entry cannot be both a review and a reversal").Next("log one after the other")
	case r != nil && (strings.TrimSpace(r.Bar) == "" || strings.TrimSpace(r.Examined) == ""):
		return entry, "", fault.Usage("a review must name its quality bar and what was examined").Next("give both --bar and --examined")
	case r != nil:
		entry, text = a.Entry(acm.Review), acm.ReviewText(l.Text, r.Bar, r.Examined, r.Findings)
		entry.Findings = len(r.Findings)
	case l.Reverses != "":
		entry.Step, entry.Reverses = acm.Reversal, l.Reverses
	}
	for _, given := range l.Evidence {
		c, err := acm.ParseCitation(given)
		if err != nil {
			return entry, "", fault.Usage("%w", err).Next("the proxy gives both in the headers x-harness-session and x-harness-seq")
		}
		entry.Evidence = append(entry.Evidence, c)
	}
	return entry, text, nil
}

// Trail returns the entries of every scope's trail, oldest first.
func (s *Store) Trail(ctx context.Context) ([]report.TrailEntry, error) {
	return govern.Trail(ctx, s.pool.Call())
}

// Orient drafts the nearest scope's orientation.md from its trail and the team's open
// intentions. It keeps what people wrote in that file, and does not commit it.
func (s *Store) Orient(ctx context.Context) (report.Oriented, error) {
	intentions, err := s.team().Intentions(ctx)
	if err != nil {
		return report.Oriented{}, err
	}
	return holding(s, func(st *store.Store) (report.Oriented, error) { return govern.Orient(ctx, st, intentions) })
}
