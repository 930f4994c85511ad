package consolidate

import (
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// PossibleConflicts returns the pairs of current facts, on any pages, of which the
// second seems to update the first. It leaves out those that are in a conflict
// already, and those whose first was confirmed after the second was recorded.
func PossibleConflicts(tx *cache.Tx, now time.Time) ([][2]*compiler.Belief, error) {
	events, err := tx.Beliefs.Statements(now, func(e *event.Event) bool { return alike.Comparable(e) && !e.Turn && !isLinkOrSummary(e) })
	if err != nil {
		return nil, err
	}
	// Only the subjects that have a part in some pair are folded, each once.
	folded := make(map[string]bool)
	beliefs := make(map[[2]string]*compiler.Belief) // by id and text
	beliefOf := func(e *event.Event) *compiler.Belief {
		if slug, _ := naming.Home(e); !folded[slug] && err == nil {
			var cluster []*compiler.Belief
			cluster, err = tx.Beliefs.Of(slug)
			for _, b := range cluster {
				folded[b.Slug], beliefs[[2]string{b.ID, b.Content}] = true, b
			}
		}
		return beliefs[[2]string{e.ID, e.Content}]
	}
	var pairs [][2]*compiler.Belief
	listed := make(map[[2]string]bool)
	add := func(older, newer *compiler.Belief) {
		rivals := older.Conflict != nil && newer.Conflict != nil && older.Conflict[0] == newer.Conflict[0]
		if names := [2]string{older.Name, newer.Name}; !rivals && !listed[names] {
			listed[names], pairs = true, append(pairs, [2]*compiler.Belief{older, newer})
		}
	}
	for _, p := range alike.Pairs(events) {
		if older, newer := beliefOf(events[p.Older]), beliefOf(events[p.Newer]); older != nil && newer != nil && older != newer && older.IsCurrent() && newer.IsCurrent() && !older.ConfirmedSince(newer) {
			add(older, newer)
		}
	}
	if err != nil {
		return nil, err
	}
	disputed, err := tx.Beliefs.Disputed() // a model flags what the rules do not see
	for _, older := range disputed {
		for _, newer := range older.Disputed {
			add(older, newer)
		}
	}
	return pairs, err
}
