package cache

import (
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Among returns a view of tx, for reading only, in which Log, Pages, Beliefs, [Code.Tied]
// and [Matches.Search] take several caches for one. That is memory as the owner of the private
// ones has it. layers includes tx, and begins with the one that most people share.
func (tx *Tx) Among(layers []*Tx) *Tx {
	if len(layers) < 2 {
		return tx
	}
	all, view, matches := *tx.db, *tx, *tx.Matches
	beliefs := &Beliefs{db: &all}
	for _, l := range layers {
		all.layers, beliefs.layers, matches.layers = append(all.layers, l.db), append(beliefs.layers, l.Beliefs), append(matches.layers, l.Matches)
	}
	view.Log, view.Pages, view.Beliefs, view.Matches, view.Code = &Log{&all}, &Pages{&all, beliefs}, beliefs, &matches, &Code{tx.db, beliefs}
	return &view
}

// Has returns those of some ids that an event has.
func (l *Log) Has(ids ...string) (map[string]bool, error) {
	return lookup[string, bool](l.db, `SELECT value, 1 FROM json_each(?) WHERE EXISTS (SELECT 1 FROM events WHERE id = value)`, jsonList(ids))
}

// BearsOn reports whether this log may change what is believed of e, an event of another:
// it has e, names it, says the same, or has facts that could share its key.
func (l *Log) BearsOn(e *event.Event) (bool, error) {
	var topic any
	if e.Key != "" {
		topic, _ = naming.Home(e)
	}
	return l.exists(`SELECT 1 FROM events WHERE id = ?1 UNION ALL SELECT 1 FROM refs WHERE target = ?1
		UNION ALL SELECT 1 FROM events WHERE gist = ?2 UNION ALL SELECT 1 FROM events WHERE topic = ?3 LIMIT 1`,
		naming.BareID(e.ID), gistHash(e.Content), topic)
}

// crossing returns the topics that more than one layer has a part in.
func (bs *Beliefs) crossing() ([]string, error) {
	var topics []string
	for i := 1; i < len(bs.layers); i++ {
		own, wider := bs.layers[i], &db{layers: bs.db.layers[:i]}
		keyed, err := column[string](own.db, `SELECT DISTINCT topic FROM events WHERE gist IS NOT NULL`)
		if err != nil {
			return nil, err
		}
		named, err := column[string](own.db, `SELECT DISTINCT target FROM refs WHERE NOT EXISTS (SELECT 1 FROM events WHERE id = target)`)
		if err != nil {
			return nil, err
		}
		found, err := column[string](wider, `SELECT value FROM json_each(?1) WHERE EXISTS (SELECT 1 FROM events WHERE topic = value)
			UNION SELECT topic FROM json_each(?2) CROSS JOIN events ON events.id = value`, jsonList(keyed), jsonList(named))
		if topics = append(topics, found...); err != nil {
			return nil, err
		}
	}
	return topics, nil
}

// ownInLayers returns the events that any layer has of a topic. Of a fact that has been
// shared, the wider layer's line stands, and takes over what the other replaced.
func (bs *Beliefs) ownInLayers(topic string) (all []row, err error) {
	at := make(map[[2]string]int)
	for _, l := range bs.layers {
		rows, err := l.own(topic)
		if err != nil {
			return nil, err
		}
		wider := len(all)
		for _, r := range rows {
			if r.event.StandsIn() { // each cache has been censored by the tombstones that may reach it
				stone, remains := *r.event, *r.event.Purged
				remains.Prints, stone.Purged, r.event = nil, &remains, &stone
			}
			text := [2]string{r.event.ID, r.event.Content}
			if i, shared := at[text]; shared && i < wider {
				both := *all[i].event
				both.Supersedes, all[i].event = slices.Concat(both.Supersedes, r.event.Supersedes), &both
			} else {
				at[text], all = len(all), append(all, r)
			}
		}
	}
	return all, nil
}

// tiedInLayers returns the topics that a supersession or an id ties to one, in any layer or between two.
func (bs *Beliefs) tiedInLayers(topic string) ([]string, error) {
	rows, err := bs.ownInLayers(topic)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, r := range rows {
		for _, name := range slices.Concat([]string{r.event.ID}, r.event.Supersedes, r.event.SupersededBy) {
			ids = append(ids, naming.BareID(name))
		}
	}
	return column[string](bs.db, `SELECT topic FROM json_each(?1) CROSS JOIN events ON events.id = value
		UNION SELECT topic FROM json_each(?1) CROSS JOIN refs ON target = value CROSS JOIN events USING (n) WHERE ties
		UNION SELECT b FROM ties WHERE a = ?2 UNION SELECT a FROM ties WHERE b = ?2`, jsonList(ids), topic)
}

// marksInLayers returns what any layer says of some events. An outcome that has been shared counts once.
func (bs *Beliefs) marksInLayers(events []*event.Event) ([]*event.Event, error) {
	ids := make([]string, len(events))
	for i, e := range events {
		ids[i] = naming.BareID(e.ID)
	}
	marks, err := bs.events(`SELECT line FROM events WHERE n IN (SELECT n FROM json_each(?) CROSS JOIN refs ON target = value WHERE NOT ties)`, jsonList(ids))
	has := make(map[string]bool, len(marks))
	for _, e := range marks {
		has[e.ID] = true
	}
	for _, e := range marks {
		if e.Kind == event.Outcome {
			e.Targets = slices.DeleteFunc(e.Targets, func(fact string) bool { return has[naming.SharedOutcome(e.ID, fact)] })
		}
	}
	return marks, err
}
