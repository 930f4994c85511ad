package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/failure"
	"github.com/engram9/engram9/internal/judge/work"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// fixBudget holds any fix that is worth giving, in bytes.
const fixBudget = 1600

// Fix returns what put an error right before, as a briefing, and a name for that fix.
// Both are "" if nothing did. session is the one that has met the error.
func (r Reader) Fix(ctx context.Context, failed failure.Fingerprint, session string) (text, name string, err error) {
	var kept sessions.Folder
	if err := r.Sources[0].Borrow(ctx, func(st *store.Store) error {
		kept = sessions.Of(st.Folder)
		return nil
	}); err != nil {
		return "", "", err
	}
	fix, from := work.Find(kept, failed)
	if from == "" {
		return "", "", nil
	}
	text, err = read(ctx, r.Sources, func(layers []snapshot) (string, error) {
		for _, l := range layers {
			stones, err := l.tx.Log.Tombstones()
			if err != nil || slices.ContainsFunc(append([]string{fix.Cause, fix.Passed}, fix.Ran...), sessions.Purged{Stones: stones}.In) {
				return "", err
			}
		}
		source := layers[0]
		source.name = fact.Sessions
		e := &event.Event{ID: naming.SessionItem + string(from), Kind: event.Fact, Content: fix.Text(), SessionID: string(from), Section: &event.Section{Keywords: []string{""}}}
		m := cache.Match{Statement: compiler.Statement{Event: e, Name: e.ID}, Status: compiler.Current, Trust: event.T2, From: fix.Time}
		items, err := check(source.matched(m), purpose{now: time.Now(), advice: true, unasked: true})
		if len(items) == 0 {
			return "", err
		}
		where := "an earlier session"
		if from == sessions.KeyOf(session) {
			where = "this session"
		}
		line := briefing.Line{ID: e.ID, Text: items[0].Text, Notes: append([]string{"sessions, seen in " + where + " " + when.LocalDate(fix.Time)}, items[0].labels()...)}
		b := briefing.Pack([]briefing.Group{{Heading: briefing.Fixed, Lines: []briefing.Line{line}}}, 0, fixBudget)
		if len(b.IDs) == 0 {
			return "", err
		}
		kept.Served(from)
		return b.Text, err
	})
	return text, "fix_" + naming.Hash(fix.Time.String()+strings.Join(fix.Error.Lines, ""), 12), err
}

// Sessions returns what the latest sessions were given and how it fared, newest first.
func (r Reader) Sessions(ctx context.Context, limit int) ([]fact.Session, error) {
	return read(ctx, r.Sources, func(layers []snapshot) ([]fact.Session, error) {
		s, all, given := &layers[0], []fact.Session{}, make(map[string]work.Gifts)
		kept := sessions.Of(s.store.Folder)
		for _, key := range work.Given.Keys(kept) {
			if gifts := work.Given.Load(kept, key); len(gifts) > 0 {
				id := naming.SessionItem + string(key)
				all, given[id] = append(all, fact.Session{ID: id, Began: gifts[0].Time, Given: []fact.Given{}}), gifts
			}
		}
		slices.SortFunc(all, func(a, b fact.Session) int { return b.Began.Compare(a.Began) })
		all = all[:min(len(all), cmp.Or(max(limit, 0), 20))]
		for i, session := range all {
			var beliefs []*compiler.Belief
			for _, gift := range given[session.ID] {
				if b, unknown := s.together.Beliefs.Resolve(gift.ID); unknown == nil && b.Status != compiler.Purged {
					beliefs = append(beliefs, b)
				} else {
					all[i].Others++
				}
			}
			items, err := check(s.lookedUp(beliefs...), purpose{now: time.Now()})
			if err != nil {
				return nil, err
			}
			for _, it := range items {
				g := fact.Given{Ref: it.Ref}
				for _, e := range it.belief.Outcomes {
					if e.Inferred() && naming.SessionItem+e.SessionID == session.ID {
						g.Result, g.Why = e.Result, e.Content
					}
				}
				all[i].Given = append(all[i].Given, g)
			}
		}
		return all, nil
	})
}
