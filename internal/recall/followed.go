package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/follow"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/okf"
)

// followedWeight is what the repository's text scores beside an equal match that someone chose to record.
const followedWeight = 0.6

// A repository is the documents and commits that the team's store follows.
type repository struct {
	*follow.Index
	rules func() map[string]ingest.Scope
}

// readAll is [read] with up to two more snapshots at the end: of the repository, if the team's store is read and
// follows it, and of the digests of sessions, if personal memory is read. They are no layers: nothing is folded across them.
func readAll[T any](ctx context.Context, sources []*store.Call, view func([]snapshot) (T, error)) (T, error) {
	return read(ctx, sources, func(layers []snapshot) (result T, err error) {
		first := layers[0]
		withRepo := func(x *follow.Index) error {
			return readSessions(ctx, sources, first, func(digests *cache.Tx) (err error) {
				all, more := layers, first
				var repo *repository
				if x != nil {
					repo, more.tx = &repository{x, sync.OnceValue(x.Rules)}, x.Tx
					all = append(slices.Clip(all), more)
				}
				if more.name, more.tx = fact.Sessions, digests; digests != nil {
					all = append(slices.Clip(all), more)
				}
				for i := range all { // a snapshot is known by its address
					all[i].repo, all[i].peers = repo, all[:len(layers)]
				}
				result, err = view(all)
				return err
			})
		}
		if first.name == fact.Team {
			err = follow.Read(ctx, first.store, first.layers.Logs(), withRepo)
		} else {
			err = withRepo(nil)
		}
		return result, err
	})
}

// followed reports whether s is the repository's, and no store's.
func (s *snapshot) followed() bool { return s.repo != nil && s.tx == s.repo.Tx }

// Following brings the index of the repository up to date, and sums it up. It is nil if nothing is followed.
func (r Reader) Following(ctx context.Context) (*follow.Summary, error) {
	return readAll(ctx, r.Sources, func(sources []snapshot) (*follow.Summary, error) {
		if sources[0].repo == nil {
			return nil, nil
		}
		return new(sources[0].repo.Summary()), nil
	})
}

// searchFollowed returns the best of the repository's text.
func (q request) searchFollowed(ctx context.Context, s snapshot, ask rank.Query) ([]cache.Match, error) {
	if q.Path == "" {
		return rank.Best(s.tx, ask)
	}
	c, err := drift.Locate(ctx, s.store, q.Path)
	if err != nil {
		return nil, err
	}
	docs, err := s.repo.About(c.Path)
	if err != nil {
		return nil, err
	}
	return rank.Among(s.tx, ask, docs)
}

// getFollowed returns the section or commit with an id, or else unknown.
func (r Reader) getFollowed(ctx context.Context, id string, unknown error) (Belief, error) {
	return readAll(ctx, r.Sources, func(sources []snapshot) (Belief, error) {
		i := slices.IndexFunc(sources, func(s snapshot) bool { return s.followed() })
		if i < 0 {
			return Belief{}, unknown
		}
		s := &sources[i]
		matches, err := s.repo.Named(id)
		if len(matches) > 1 {
			err = fault.Usage("more than one id begins with %q", id).Next("give more of the id")
		}
		if err != nil {
			return Belief{}, err
		}
		items, err := check(s.matched(matches...), purpose{now: time.Now()})
		if len(items) == 0 {
			return Belief{}, cmp.Or(err, unknown)
		}
		return Belief{Item: items[0].Item, Conflicts: []fact.Ref{}}, err
	})
}

// withRecorded puts before each followed candidate the fact that it was ingested as, if there
// is one, since that has credit and history. If a person forgot or corrected the fact, both go.
func withRecorded(candidates []candidate) (all []candidate, err error) {
	for _, c := range candidates {
		if c.inRepo = c.source.followed(); !c.inRepo {
			all = append(all, c)
			continue
		}
		team := &c.source.peers[0]
		b, err := recordedAs(team.together, c.match.Event)
		switch {
		case err != nil:
			return nil, err
		case b == nil:
			all = append(all, c)
		case b.IsCurrent():
			copied := c.standIn(team, b)
			copied.inRepo, c.recorded = true, b.Name
			all = append(all, copied, c)
		}
	}
	return all, nil
}

// recordedAs returns the belief that has e's text from e's place, unless a later ingest ended that.
func recordedAs(tx *cache.Tx, e *event.Event) (*compiler.Belief, error) {
	copies, err := tx.Log.At(e.Origin.Place)
	if len(copies) == 0 || err != nil {
		return nil, err
	}
	last := slices.MaxFunc(copies, event.Compare)
	sameCommit := e.Section == nil && last.Source != "" && strings.HasPrefix(e.Source, last.Source)
	if last.Kind != event.Fact || !sameCommit && naming.Gist(last.Content) != naming.Gist(e.Content) {
		return nil, nil
	}
	beliefs, err := tx.Beliefs.Around(last.ID)
	for _, b := range beliefs {
		if !slices.Contains(b.Names(), last.ID) {
			continue
		}
		if byIngest := b.Successor != nil && b.Successor.Origin != nil || b.Section != nil && b.Section.Status == string(okf.Deprecated); b.IsCurrent() || !byIngest {
			return b, nil
		}
	}
	return nil, err
}

// servedTexts keeps followed text from repeating what one read has served: its recorded copy,
// the same section in another file, the same message, or a headline and no more.
type servedTexts map[string]bool

func (said servedTexts) add(c candidate) {
	if said[c.match.Name] = true; c.source.repo != nil && c.match.Trust != event.T3 {
		if said[c.textKey()] = true; c.match.Section == nil {
			said[follow.Headline(c.match.Content)] = true
		}
	}
}

func (said servedTexts) has(c candidate) bool {
	return c.source.followed() && (c.recorded != "" && said[c.recorded] || said[c.textKey()])
}

// textKey is the same for two copies of one section or message.
func (c candidate) textKey() string {
	m := c.match
	if m.Section == nil {
		_, body, _ := strings.Cut(m.Content, "\n")
		return follow.Headline(m.Content) + body
	}
	title := m.Section.Title
	scope, isRule := c.rule()
	if isRule || ingest.IsRule(c.file()) { // each agent's file has a title of its own
		title = ""
	}
	return fmt.Sprintf("%q %q %q %s", scope, title, m.Section.Headings, naming.Gist(m.Content))
}

// file returns the document that c was read from, or "".
func (c candidate) file() string {
	if m := c.match; m.Section != nil && m.Origin != nil {
		return m.Origin.Place[:max(strings.LastIndexByte(m.Origin.Place, '#'), 0)]
	}
	return ""
}

// rule reports whether c is from a file of rules for agents, followed or ingested, and for which files.
func (c candidate) rule() (scope ingest.Scope, isRule bool) {
	if file := c.file(); c.source.repo != nil && file != "" {
		scope, isRule = c.source.repo.rules()[file]
	}
	return scope, isRule
}

// describeFollowed gives followed text its place and its date.
func (s *served) describeFollowed() (err error) {
	if s.From, s.Page = fact.Commits, ""; s.match.Section != nil {
		if s.From = fact.Docs; s.ValidFrom.IsZero() {
			s.ValidFrom, err = s.source.repo.Date(s.match.Section.Path)
		}
	}
	return err
}

// origin words where a followed item is from, and what a rule is for.
func (s served) origin() (notes []string) {
	switch s.From {
	case fact.Docs:
		notes = append(notes, s.Source)
	case fact.Commits:
		notes = append(notes, strings.TrimSpace(fmt.Sprintf("commit %.7s, %s %s", s.Source, s.Actor, when.LocalDate(s.ValidFrom))))
	}
	if len(s.AppliesTo) > 0 {
		notes = append(notes, "only for "+strings.Join(s.AppliesTo, ", "))
	}
	return notes
}
