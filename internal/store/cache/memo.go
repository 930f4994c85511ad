package cache

import (
	"bytes"

	"github.com/engram9/engram9/compiler/event"
)

// A row is an event with its number in the events table.
type row struct {
	n     int64
	event *event.Event
}

// A memo holds the decoded events of recently read topics. A write folds each of
// its topics three times, to plan, to index and to render, and decoding costs
// more than the rest together.
type memo struct {
	topics  map[string][]row
	size    int
	version int64 // of the database; it changes when another process writes
}

// maxMemo bounds a memo, in bytes of the events' lines.
const maxMemo = 48 << 20

func (m *memo) reset() { m.topics, m.size = make(map[string][]row), 0 }

// keep remembers all of a topic's rows, if there is room.
func (m *memo) keep(topic string, rows []row) {
	if !m.full() {
		m.topics[topic] = rows
		for _, r := range rows {
			m.size += len(r.event.Line)
		}
	}
}

// extend adds a new row to its topic, if that is remembered. A load that outgrows the memo would
// find little of use in it, so then it forgets all, and stays full until it is reset.
func (m *memo) extend(topic string, r row) {
	if rows, ok := m.topics[topic]; ok && !m.full() {
		r.event.Line = bytes.Clone(r.event.Line) // or it would keep its whole file in memory
		m.topics[topic], m.size = append(rows, r), m.size+len(r.event.Line)
	} else if ok {
		clear(m.topics)
	}
}

func (m *memo) full() bool { return m.size >= maxMemo }

// own returns the events that belong to a topic.
func (bs *Beliefs) own(topic string) ([]row, error) {
	if bs.layers != nil {
		return bs.ownInLayers(topic)
	}
	if rows, ok := bs.memo.topics[topic]; ok {
		return rows, nil
	}
	rows, err := bs.rows(`SELECT n, line FROM events WHERE topic = ?`, topic)
	if err == nil {
		bs.memo.keep(topic, rows)
	}
	return rows, err
}
