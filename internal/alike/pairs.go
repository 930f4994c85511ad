package alike

import (
	"slices"

	"github.com/engram9/engram9/compiler/event"
)

// A Pair is two events, by their places in a list, of which the newer is likely
// to update the older.
type Pair struct{ Older, Newer int }

// Bounds on the comparisons of one statement, which keep the whole linear.
const (
	keyWords = 5  // how many of its words it is filed under, singly and in twos
	rare     = 16 // a single word counts if no more statements than this have it
	recent   = 3  // of those that share two words, how many of the latest count
)

// Pairs finds the likely updates among comparable events, oldest update first.
func Pairs(events []*event.Event) []Pair {
	order := make([]int, len(events))
	statements := make([]Statement, len(events))
	uses := make(map[string]int)
	for i, e := range events {
		order[i], statements[i] = i, Of(e)
		for _, t := range statements[i].claim.topic(noun|name|verb, keyWords) {
			uses[t.stem]++
		}
	}
	slices.SortFunc(order, func(a, b int) int { return Order(events[a], events[b]) })

	var pairs []Pair
	filed := make(map[[2]string][]int)
	for _, newer := range order {
		var earlier []int
		file := func(a, b string, keep int) {
			key := [2]string{min(a, b), max(a, b)}
			others := filed[key]
			earlier = append(earlier, others...)
			filed[key] = append(others[max(0, len(others)+1-keep):], newer)
		}
		words := statements[newer].claim.topic(noun|name|verb, keyWords)
		for i, t := range words {
			if uses[t.stem] == 1 {
				continue
			}
			if uses[t.stem] <= rare {
				file(t.stem, "", rare)
			}
			for _, other := range words[:i] {
				if min(uses[t.stem], uses[other.stem]) > rare {
					file(t.stem, other.stem, recent)
				}
			}
		}
		slices.Sort(earlier)
		for _, older := range slices.Compact(earlier) {
			if older != newer && statements[newer].Updates(statements[older]) == Likely {
				pairs = append(pairs, Pair{older, newer})
			}
		}
	}
	return pairs
}
