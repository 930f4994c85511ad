package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/recall/timeline"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// Topics lists the pages of every layer that have something current.
func (r Reader) Topics(ctx context.Context) ([]fact.Topic, error) {
	return read(ctx, r.Sources, func(layers []snapshot) ([]fact.Topic, error) {
		topics := []fact.Topic{}
		for _, s := range layers {
			pages, err := s.tx.Pages.All()
			if err != nil {
				return nil, err
			}
			current, err := s.tx.Beliefs.Unexpired(time.Now())
			if err != nil {
				return nil, err
			}
			counts := make(map[string]int)
			for _, e := range current {
				if _, page := naming.Home(e); !e.Ephemeral() {
					counts[naming.Unarchived(page)]++
				}
			}
			for _, p := range pages {
				if n := counts[naming.Unarchived(p.Path)]; n > 0 || p.Authored {
					topics = append(topics, fact.Topic{Path: p.Path, Title: p.Title, Subject: p.Subject, From: s.name, Facts: n})
				}
			}
		}
		return topics, nil
	})
}

// List returns the current facts of a subject or a page, in every layer, oldest first.
func (r Reader) List(ctx context.Context, name string) ([]fact.Item, error) {
	return read(ctx, r.Sources, func(layers []snapshot) ([]fact.Item, error) {
		var found []candidate
		known := false
		for i := range layers {
			pages, err := layers[i].pagesNamed(strings.TrimSpace(name))
			if err != nil {
				return nil, err
			}
			more, err := layers[i].currentOn(pages)
			if err != nil {
				return nil, err
			}
			found, known = append(found, more...), known || len(pages) > 0
		}
		if !known {
			return nil, fault.New("there is %w %q", timeline.ErrUnknown, name).Next(`"engram9 list" shows them all, and "engram9 recall" searches by words`)
		}
		checked, err := check(found, purpose{now: time.Now(), advice: true})
		items := make([]fact.Item, len(checked))
		for i, it := range checked {
			items[i] = it.Item
		}
		return items, err
	})
}

func (s *snapshot) currentOn(pages []cache.Page) (found []candidate, err error) {
	for _, p := range pages {
		beliefs, err := s.tx.Beliefs.On(p.Path)
		if err != nil {
			return nil, err
		}
		beliefs = slices.DeleteFunc(beliefs, func(b *compiler.Belief) bool { return b.Path != p.Path || !b.IsCurrent() })
		slices.SortFunc(beliefs, compiler.Chronological)
		for _, b := range beliefs {
			found = append(found, s.matched(cache.Match{}.Restate(b))...)
		}
	}
	return found, nil
}

// Intentions returns the open intentions, oldest first, whether or not they are due.
func (r Reader) Intentions(ctx context.Context) ([]string, error) {
	return read(ctx, r.Sources, func(layers []snapshot) (open []string, _ error) {
		now := time.Now()
		matches, err := layers[0].tx.Beliefs.PinsAndIntentions(now)
		if err != nil {
			return nil, err
		}
		items, err := check(layers[0].matched(matches...), purpose{now: now, advice: true, unasked: true})
		for _, it := range items {
			if m := it.match; m.Trigger != "" {
				open = append(open, it.Text+" (when: "+m.Trigger+"; "+naming.Brief(it.ID)+")")
			} else if !m.Pin {
				open = append(open, it.Text+" ("+naming.Brief(it.ID)+")")
			}
		}
		return open, err
	})
}
