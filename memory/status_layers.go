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
	objections, err := plan.Objections(together, func(*event.Event) bool { return true })
	subjects := []string{}
	for _, rivals := range conflicts {
		subjects = append(subjects, rivals[0].Subject)
	}
	r.EventCount, r.Meter, r.Objections = counts.Events, recall.Measure(counts.Current, counts.Conflicts, used), len(objections)
	r.InConflict, r.WikiPageCount, r.ArchivedPageCount = distinct(subjects), len(distinct(pages)), len(distinct(archived))
	return errors.Join(countErr, usedErr, conflictErr, err)
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
