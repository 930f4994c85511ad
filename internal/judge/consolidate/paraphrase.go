package consolidate

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/judge/recur"
)

// sameMeaning is the likeness from which two sentences tell of the same thing. A success and
// a failure of one job reach 0.7.
const sameMeaning = 0.75

// joinParaphrases gives each theme the episodes of the later ones that mean the same, and drops
// those. Each is compared with the first of its kind, whose words the fact will have.
func joinParaphrases(m *plan.Meaning, themes []*theme) []*theme {
	older := max(0, len(themes)-maxMeant)
	var texts []string
	for _, t := range themes[older:] {
		texts = append(texts, t.Text)
	}
	if len(texts) < 2 || !m.Keep(texts...) {
		return themes
	}
	joined := slices.Clone(themes[:older])
	for _, t := range themes[older:] {
		var first *theme
		best := sameMeaning
		for _, other := range joined[older:] {
			if likeness := m.Known(other.Text, t.Text); likeness >= best && other.speaker == t.speaker && !recur.AtOdds(other.Text, t.Text) {
				first, best = other, likeness
			}
		}
		if first == nil {
			joined = append(joined, t)
			continue
		}
		first.essences, first.episodes = append(first.essences, t.essences...), append(first.episodes, t.episodes...)
		slices.SortFunc(first.episodes, compiler.Chronological)
		first.episodes = slices.Compact(first.episodes)
	}
	return joined
}
