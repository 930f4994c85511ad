package cache

import (
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
)

// noteTopic begins the topic of a note. No slug contains it.
const noteTopic = "#"

// A cluster is a set of topics that no supersession, shared id or shared page
// leads out of. Folding it alone gives what folding the whole log would.
type cluster struct {
	topics  []string
	rows    map[*event.Event]int64 // the topics' own events
	beliefs []*compiler.Belief
}

// eachCluster folds the clusters that hold topics, one at a time, so that memory
// is bounded by the largest and not by the log.
func (bs *Beliefs) eachCluster(topics []string, visit func(*cluster) error) error {
	seen := make(map[string]bool)
	for _, topic := range topics {
		if seen[topic] || topic == "" {
			continue
		}
		seen[topic] = true
		c := &cluster{topics: []string{topic}, rows: make(map[*event.Event]int64)}
		for i := 0; i < len(c.topics); i++ {
			tied, err := bs.tied(c.topics[i])
			if err != nil {
				return err
			}
			for _, other := range tied {
				if !seen[other] && other != "" {
					seen[other] = true
					c.topics = append(c.topics, other)
				}
			}
		}
		if err := bs.fold(c); err != nil {
			return err
		}
		if err := visit(c); err != nil {
			return err
		}
	}
	return nil
}

func (bs *Beliefs) fold(c *cluster) error {
	var events []*event.Event
	for _, topic := range c.topics {
		own, err := bs.own(topic)
		if err != nil {
			return err
		}
		for _, r := range own {
			c.rows[r.event], events = r.n, append(events, r.event)
		}
	}
	marks, err := bs.marks(c, events)
	if err != nil {
		return err
	}
	events = append(events, marks...) // Fold takes an event twice as once, and then keeps the first
	// A fact from elsewhere that cites a note here was folded without its own kin.
	c.beliefs = slices.DeleteFunc(compiler.Fold(bs.recorded(c, events)), func(b *compiler.Belief) bool { return c.rows[b.Event] == 0 })
	return nil
}

// tied returns the topics that must be folded with one.
func (bs *Beliefs) tied(topic string) ([]string, error) {
	if bs.layers != nil {
		return bs.tiedInLayers(topic)
	}
	return column[string](bs.db, `SELECT b FROM ties WHERE a = ?1 UNION ALL SELECT a FROM ties WHERE b = ?1`, topic)
}

// marks returns the events from outside a cluster that bear on its own.
func (bs *Beliefs) marks(c *cluster, own []*event.Event) ([]*event.Event, error) {
	if bs.layers != nil {
		return bs.marksInLayers(own)
	}
	return bs.events(`SELECT line FROM json_each(?) CROSS JOIN marks ON marks.topic = value CROSS JOIN events USING (n)`, jsonList(c.topics))
}

// recorded returns those of a cluster's events that bs may see. A later purge
// still hides a text, but does not yet retract it.
func (bs *Beliefs) recorded(c *cluster, events []*event.Event) []*event.Event {
	if bs.known.IsZero() {
		return events
	}
	var seen []*event.Event
	for _, e := range events {
		switch {
		case !e.Timestamp.After(bs.known), e.IsTombstone() && !e.StandsIn():
			seen = append(seen, e)
		case e.StandsIn() && !e.Purged.Timestamp.After(bs.known):
			stone, remains := *e, *e.Purged
			remains.Retracted, stone.Purged = false, &remains
			c.rows[&stone], seen = c.rows[e], append(seen, &stone)
		}
	}
	return seen
}
