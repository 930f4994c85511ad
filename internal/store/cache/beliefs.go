package cache

import (
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Beliefs is the log, folded.
type Beliefs struct {
	*db
	memo  *memo
	known time.Time // see [Tx.KnownAt]

	layers []*Beliefs // see [Tx.Among]
}

// Of returns the beliefs about a subject's slug, with all others that are
// tied to them, in the order recorded.
func (bs *Beliefs) Of(slug string) ([]*compiler.Belief, error) {
	return bs.in([]string{slug})
}

// Around returns the beliefs that hold the event with an id, with all
// others that are tied to them.
func (bs *Beliefs) Around(id string) ([]*compiler.Belief, error) {
	return bs.ofTopics(`SELECT topic FROM events WHERE id = ?`, naming.BareID(id))
}

// On returns the beliefs that a page shows, in the archive or out of it, or showed until they
// were moved, with all others that are tied to them.
func (bs *Beliefs) On(page string) ([]*compiler.Belief, error) {
	return bs.ofTopics(`SELECT topic FROM pages WHERE path IN (?1, ?2) UNION SELECT topic FROM vacated WHERE path = ?1`, naming.Unarchived(page), naming.Archived(page))
}

// ofTopics returns the beliefs of the topics that a query selects, with their whole clusters.
func (bs *Beliefs) ofTopics(query string, params ...any) ([]*compiler.Belief, error) {
	topics, err := column[string](bs.db, query, params...)
	if err != nil {
		return nil, err
	}
	return bs.in(topics)
}

func (bs *Beliefs) in(topics []string) ([]*compiler.Belief, error) {
	var beliefs []*compiler.Belief
	err := bs.eachCluster(topics, func(c *cluster) error {
		beliefs = append(beliefs, c.beliefs...)
		return nil
	})
	return beliefs, err
}

// Clashes returns the names of the statements whose id another text also has.
func (bs *Beliefs) Clashes() ([]string, error) {
	return column[string](bs.db, `SELECT name FROM beliefs JOIN events USING (n) WHERE name GLOB '*~????????' AND name != id ORDER BY name`)
}

// SubjectsInConflict returns the subjects that have beliefs in conflict.
func (bs *Beliefs) SubjectsInConflict() ([]string, error) {
	return column[string](bs.db, `SELECT coalesce((SELECT min(subject) FROM pages WHERE topic = events.topic), topic)
		FROM beliefs CROSS JOIN events USING (n) WHERE conflict AND topic NOT LIKE '#%' GROUP BY topic ORDER BY topic`)
}

// inForce selects the beliefs that hold at the first parameter.
const inForce = `status = 'current' AND coalesce(until > ?1, 1)`

// PinsAndIntentions returns those that hold at now, oldest first.
func (bs *Beliefs) PinsAndIntentions(now time.Time) ([]Match, error) {
	return bs.matches(`FROM beliefs CROSS JOIN events USING (n) WHERE pin_or_intention AND `+inForce+` ORDER BY since, at, seq, name`, now.Unix())
}

// Foremost returns the lasting facts that are most worth knowing when nothing has
// been asked: the most direct, the most reliable, and then the newest. None is [Quoted].
// It counts them all.
func (bs *Beliefs) Foremost(now time.Time, limit int) (best []Match, total int, err error) {
	const lasting = `FROM beliefs INDEXED BY foremost_beliefs WHERE lasting > 1 AND NOT pin_or_intention AND ` + inForce
	if err := bs.scan(`SELECT count(*) `+lasting, args{now.Unix()}, &total); err != nil {
		return nil, 0, err
	}
	best, err = bs.matches(`FROM (
			SELECT n, (wins + 1.0) / (uses + 2) AS reliability `+lasting+` ORDER BY lasting DESC, reliability DESC, since DESC, name LIMIT ?2
		) CROSS JOIN beliefs USING (n) CROSS JOIN events USING (n) ORDER BY lasting DESC, reliability DESC, since DESC, at DESC, seq DESC`, now.Unix(), limit)
	return best, total, err
}

// Stated returns the documents of the lasting facts that are [Stated], and not pinned.
func (bs *Beliefs) Stated(now time.Time) ([]int32, error) {
	return column[int32](bs.db, `SELECT n FROM beliefs INDEXED BY foremost_beliefs
		WHERE lasting > 1 AND lasting = ?2 AND NOT pin_or_intention AND `+inForce, now.Unix(), int64(Stated))
}

// Disputed returns the beliefs that a recorded dispute still sets against a later one.
func (bs *Beliefs) Disputed() ([]*compiler.Belief, error) {
	// The text of the line only narrows the search; the fold decides.
	beliefs, err := bs.chosen(`status = 'current' AND events.id IN (SELECT target FROM refs JOIN events USING (n) WHERE instr(line, '"dispute"'))`)
	return slices.DeleteFunc(beliefs, func(b *compiler.Belief) bool { return b.Disputed == nil }), err
}

// Ending returns the names of at most limit beliefs that were replaced, or ended,
// from from until just before to, the latest first.
func (bs *Beliefs) Ending(from, to time.Time, limit int) ([]string, error) {
	return column[string](bs.db, `SELECT name FROM beliefs WHERE status IN ('superseded', 'ended') AND until >= ? AND until < ?
		ORDER BY until DESC, name LIMIT ?`, from.Unix(), to.Unix(), limit)
}

// Conflicts returns each set of current beliefs of which only one can hold.
func (bs *Beliefs) Conflicts() ([][]*compiler.Belief, error) {
	beliefs, err := bs.chosen(`conflict`)
	var conflicts [][]*compiler.Belief
	for _, b := range beliefs {
		if b.Conflict != nil && b.Conflict[0] == b {
			conflicts = append(conflicts, b.Conflict)
		}
	}
	return conflicts, err
}

// chosen returns the beliefs whose row meets a condition, with their whole clusters. A row
// knows only its own layer, so those that several have a part in come too.
func (bs *Beliefs) chosen(condition string, params ...any) ([]*compiler.Belief, error) {
	topics, err := column[string](bs.db, `SELECT DISTINCT topic FROM beliefs CROSS JOIN events USING (n) WHERE `+condition+` ORDER BY topic`, params...)
	if err != nil {
		return nil, err
	}
	crossing, err := bs.crossing()
	if err != nil {
		return nil, err
	}
	return bs.in(append(topics, crossing...))
}

// Used returns the beliefs, current or not, that some outcome names.
func (bs *Beliefs) Used() ([]*compiler.Belief, error) {
	beliefs, err := bs.chosen(`uses > 0`)
	return slices.DeleteFunc(beliefs, func(b *compiler.Belief) bool { return b.Credit.Uses == 0 }), err
}

// Expired returns the current beliefs that were due to end by now.
func (bs *Beliefs) Expired(now time.Time) ([]*compiler.Belief, error) {
	beliefs, err := bs.chosen(`status = 'current' AND until <= ?`, now.Unix())
	return slices.DeleteFunc(beliefs, func(b *compiler.Belief) bool {
		return b.Status != compiler.Current || b.To.IsZero() || b.To.After(now)
	}), err
}

// Unexpired returns the first event of each current fact that is not due to have ended by now, oldest first.
func (bs *Beliefs) Unexpired(now time.Time) ([]*event.Event, error) {
	return bs.events(`SELECT line FROM beliefs CROSS JOIN events USING (n) WHERE topic NOT LIKE '#%' AND `+inForce+` ORDER BY at, seq, id`, now.Unix())
}
