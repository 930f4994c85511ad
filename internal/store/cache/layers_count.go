package cache

import "github.com/engram9/engram9/compiler"

// CountsAmong counts the memory that several caches add up to, as [Tx.Among] has it. So a
// shared fact counts once, and one that another layer has replaced not at all.
func CountsAmong(layers []*Tx) (sum Counts, err error) {
	for i, l := range layers {
		c, err := l.Counts()
		if err != nil {
			return sum, err
		}
		shared, err := l.sharedWith(layers[:i])
		if err != nil {
			return sum, err
		}
		sum = Counts{sum.Events + c.Events - shared, sum.Waiting + c.Waiting, sum.Current + c.Current, sum.Conflicts + c.Conflicts}
	}
	together := layers[0].Among(layers).Beliefs
	crossing, err := together.crossing()
	if err != nil {
		return sum, err
	}
	err = together.eachCluster(crossing, func(c *cluster) error {
		sum.add(c.beliefs, 1)
		for _, l := range layers {
			own, err := l.Beliefs.in(c.topics)
			if sum.add(own, -1); err != nil {
				return err
			}
		}
		return nil
	})
	return sum, err
}

// add counts each of some beliefs n times more.
func (c *Counts) add(beliefs []*compiler.Belief, n int) {
	for _, b := range beliefs {
		if b.Status == compiler.Current && !b.IsNote() {
			c.Current += n
		}
		if b.Conflict != nil {
			c.Conflicts += n
		}
	}
}

// sharedWith counts the events whose ids some wider caches have too.
func (tx *Tx) sharedWith(wider []*Tx) (int, error) {
	if len(wider) == 0 {
		return 0, nil
	}
	ids, err := column[string](tx.db, `SELECT DISTINCT id FROM events WHERE id != ''`)
	if err != nil {
		return 0, err
	}
	shared, err := wider[0].Among(wider).Log.Has(ids...)
	return len(shared), err
}
