package cache

import "github.com/engram9/engram9/compiler"

// Conflicts returns each set of current beliefs of which only one can hold.
func (tx *Tx) Conflicts() ([][]*compiler.Belief, error) {
	topics, err := column[string](tx, `SELECT DISTINCT topic FROM beliefs CROSS JOIN events USING (n) WHERE conflict ORDER BY topic`)
	if err != nil {
		return nil, err
	}
	beliefs, err := tx.beliefs(topics)
	var conflicts [][]*compiler.Belief
	for _, b := range beliefs {
		if b.Conflict != nil && b.Conflict[0] == b {
			conflicts = append(conflicts, b.Conflict)
		}
	}
	return conflicts, err
}
