package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// sessionWeight is what the words of a session score beside an equal match that someone chose to record.
const sessionWeight = 0.6

// readSessions runs view on the index of digests. That is nil unless personal memory is read, and there are some.
func readSessions(ctx context.Context, sources []*store.Call, first snapshot, view func(*cache.Tx) error) error {
	if sources[len(sources)-1].Scope() != fact.Personal {
		return view(nil)
	}
	kept, viewed := sessions.Of(first.store.Folder), false
	read := func() error {
		return kept.Read(ctx, first.layers.Logs(), first.store.Behind() != nil, func(tx *cache.Tx) error {
			viewed = true
			return view(tx)
		})
	}
	err := read()
	if !viewed && errors.Is(err, cache.ErrDamaged) { // it has been deleted
		err = read()
	}
	switch {
	case viewed || ctx.Err() != nil:
		return err
	case errors.Is(err, sessions.ErrBehind):
		first.store.Behind()()
	default:
		first.store.Notify(fault.New("going on without the digests of your sessions: %w", err).Next("check that %s can be written", folder.ShortPath(kept.IndexDir())))
	}
	return view(nil)
}

// digests reports whether s is the index of digests, and no store's.
func (s *snapshot) digests() bool { return s.name == fact.Sessions }

// indexed reports whether s has no log behind it.
func (s *snapshot) indexed() bool { return s.followed() || s.digests() }

// searchSessions leaves out what the session that asks has said, unless it has lost that.
func (q request) searchSessions(s snapshot, ask rank.Query) ([]cache.Match, error) {
	if q.Path != "" {
		return nil, nil
	}
	return rank.Said(s.tx, ask, func(m cache.Match) bool { return m.SessionID != q.session || m.Durability == naming.Compaction })
}

// getSaid returns the prompt or reply with an id, or else unknown.
func (r Reader) getSaid(ctx context.Context, id string, unknown error) (Belief, error) {
	return readAll(ctx, r.Sources, func(sources []snapshot) (Belief, error) {
		s := &sources[len(sources)-1]
		if !s.digests() {
			return Belief{}, unknown
		}
		matches, err := s.tx.Followed().Named(strings.ToLower(strings.TrimSpace(id)))
		if len(matches) != 1 {
			return Belief{}, cmp.Or(err, unknown)
		}
		matches[0].Trust = matches[0].Event.Trust
		items, err := check(s.matched(matches...), purpose{now: time.Now()})
		if len(items) == 0 {
			return Belief{}, cmp.Or(err, unknown)
		}
		return Belief{Item: items[0].Item, Conflicts: []fact.Ref{}}, err
	})
}

// describeSaid flags the words of a session if a fact that was drawn from them no longer holds.
func (s *served) describeSaid() error {
	s.Page, s.Heading = "", ""
	said := strings.ToLower(naming.Gist(s.Text))
	if s.Actor != naming.User { // it is likely to repeat its prompt
		said += " " + strings.ToLower(naming.Gist(s.match.Section.Keywords[0]))
	}
	for _, layer := range s.source.peers {
		drawn, err := layer.tx.Log.From(naming.Compaction + ":" + s.match.SessionID + "#")
		if err != nil {
			return err
		}
		for _, e := range drawn {
			gist := strings.ToLower(naming.Gist(e.Content))
			if !e.Is(event.ShapeStatement) || !strings.Contains(said, gist) {
				continue
			}
			b, err := layer.together.Beliefs.Resolve(e.ID)
			if err != nil {
				return err
			}
			if !b.IsCurrent() && (b.Successor == nil || !slices.Contains(b.Successor.Rewords, b.Name)) {
				s.withdrawn = true
			} else if s.Actor == naming.User && 3*len(gist) >= 2*len(said) {
				s.recorded = b.Name
			}
		}
	}
	s.flag(string(fact.Outdated), s.withdrawn)
	return nil
}

// withoutRepeats drops the words of a session that are served as a fact too, or as another session's.
func withoutRepeats(items []served) []served {
	seen := make(map[string]bool)
	for _, it := range items {
		if !it.source.digests() {
			seen[it.ID], seen[strings.ToLower(naming.Gist(it.Text))] = true, true
		}
	}
	return slices.DeleteFunc(items, func(it served) bool {
		gist := strings.ToLower(naming.Gist(it.Text))
		repeats := it.source.digests() && (seen[gist] || seen[it.recorded])
		seen[gist] = true
		return repeats
	})
}

// saidBy words who said s, and when.
func (s served) saidBy() string {
	who := "the user said"
	if s.Actor != naming.User {
		who = "an agent replied"
	}
	return fmt.Sprintf("%s, %s%s", s.From, who, s.dated())
}

// noteServed starts the lifetime of the digests that some ids are from again.
func (r Reader) noteServed(ctx context.Context, session string, ids ...string) {
	if ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.HasPrefix(id, naming.SessionItem) }); len(ids) == 0 {
		return
	}
	r.Sources[0].Borrow(ctx, func(st *store.Store) error { // a failure only lets them expire sooner
		for _, id := range ids {
			sessions.Of(st.Folder).Recalled(id, session)
		}
		return nil
	})
}

const (
	mostReplies = 4 // of an agent's, in a context. They are long, and are only its word.
	mostHints   = 2 // rules that a hook gives on slight evidence, since one that is missed must be said again
)

// worthOfSessions drops the items of sessions that are not worth their room. Any but a remark must
// bear on the question, or amend one that does. In a hook so must a remark, but for the best few rules.
func (c choice) worthOfSessions(items []served, q request) []served {
	keep, worth, bears := make(map[string]bool), false, false
	for _, it := range slices.Backward(items) {
		if !it.source.digests() {
			continue
		}
		if !rank.Lifted(it.match) {
			worth = c.worthServing(it, q)
			bears = worth && (c.Unasked || it.bearsOn(q.question))
		}
		keep[it.ID] = bears || worth && cache.IsRemark(it.match.Event)
	}
	replies, hints := 0, 0
	return slices.DeleteFunc(items, func(it served) bool {
		switch {
		case !it.source.digests():
			return false
		case it.Actor != naming.User && keep[it.ID]:
			replies++
			return replies > mostReplies
		case c.Unasked && hints < mostHints && rank.IsRule(it.match) && it.hintsAt(q.question):
			hints++
			return false
		}
		return !keep[it.ID]
	})
}

// amendmentsFirst puts a fact that was drawn from a session behind what a later session said on its matter.
func amendmentsFirst(items []served) []served {
	for at := len(items) - 1; at >= 0; at-- {
		f := items[at]
		if f.From != fact.Personal || f.match.SourceType != naming.Compaction {
			continue
		}
		to := slices.IndexFunc(items, func(it served) bool { return it.source.digests() && it.match.SessionID == f.match.SessionID }) - 1
		if to < 0 || !items[to].source.digests() || !items[to].ValidFrom.After(f.ValidFrom) || !search.Share(items[to].Text, f.Text) {
			continue
		}
		if items[at].amended = true; at < to {
			f.amended, f.match.Score = true, items[to].match.Score
			items = slices.Insert(slices.Delete(items, at, at+1), to, f)
		}
	}
	return items
}
