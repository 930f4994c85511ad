package memory

import (
	"errors"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
)

// countTogether counts what several layers add up to. A sum would not do, since one layer
// may repeat, replace, credit or contradict another's facts.
func (r *Status) countTogether(layers store.Layers) error {
	var caches []*cache.Tx
	var pages, archived []string
	for _, l := range layers {
		own, ownArchived, err := l.Store.PagesOnDisk()
		if err != nil {
			return err
		}
		caches, pages, archived = append(caches, l.Tx), append(pages, own...), append(archived, ownArchived...)
	}
	together := layers.Together(0)
	counts, countErr := cache.CountsAmong(caches)
	used, usedErr := together.Beliefs.Used()
	conflicts, conflictErr := together.Beliefs.Conflicts()
	subjects := []string{}
	for _, rivals := range conflicts {
		subjects = append(subjects, rivals[0].Subject)
	}
	r.EventCount, r.Meter = counts.Events, recall.Measure(counts.Current, counts.Conflicts, used)
	r.InConflict, r.WikiPageCount, r.ArchivedPageCount = distinct(subjects), len(distinct(pages)), len(distinct(archived))
	return errors.Join(countErr, usedErr, conflictErr)
}

// countObjections counts those that a review of all the layers would list. An agent's are
// personal, so the team's layer alone would show none.
func (r *Status) countObjections(layers store.Layers) error {
	waiting, err := plan.Objections(layers.Together(0), func(*event.Event) bool { return true })
	r.Objections = len(waiting)
	return err
}

func (r *Status) countInferred(layers store.Layers) error {
	if len(layers) < 2 {
		return nil
	}
	used, err := layers.Together(0).Beliefs.Used()
	r.Inferred = recall.Measure(1, 0, used).Inferred
	return err
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
