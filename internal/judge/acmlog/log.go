// Package acmlog keeps the records of package acm in the log: the audit trail, and
// execution memory.
package acmlog

import (
	"encoding/json"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/experience"
	"github.com/engram9/engram9/internal/judge/plan"
)

// An executionLog is the log as the rules of execution memory read it.
type executionLog struct {
	p      *plan.Planner
	sealed func(*event.Event) (bool, error)
	lines  map[string][]*event.Event // of each version, by its id
}

// Read returns the log's execution records. Only those that sealed accepts can
// give anything influence.
func Read(p *plan.Planner, sealed func(*event.Event) (bool, error)) experience.Log {
	return &executionLog{p: p, sealed: sealed}
}

func (l *executionLog) isSealed(e *event.Event) bool {
	ok, err := l.sealed(e)
	l.p.Check(err)
	return ok
}

// versionOf returns the version that e is. A fact that was made from one, as by
// a hand edit, has another id and is none.
func versionOf(e *event.Event) (m experience.Memory, ok bool) {
	ok = e.Kind == event.Fact && json.Unmarshal(e.ACM, &m) == nil && m.ID == e.ID
	return m, ok
}

func (l *executionLog) Versions() (versions []experience.Memory) {
	facts, err := l.p.Cache.Log.Records(event.Fact)
	l.p.Check(err)
	l.lines = make(map[string][]*event.Event)
	for _, e := range facts {
		if m, ok := versionOf(e); ok {
			if l.lines[m.ID] = append(l.lines[m.ID], e); len(l.lines[m.ID]) == 1 {
				versions = append(versions, m)
			}
		}
	}
	return versions
}

func (l *executionLog) Condition(versions []experience.Memory) (worst experience.Condition) {
	for _, m := range versions {
		for _, e := range l.lines[m.ID] {
			switch b := l.p.Beliefs.Holding(e); {
			case b == nil || !l.isSealed(e) || string(e.ACM) != string(l.lines[m.ID][0].ACM):
				return experience.Altered
			case b.Closer != nil || b.Status == compiler.Purged:
				worst = max(worst, experience.Forgotten)
			case b.Successor != nil && l.lines[b.Successor.ID] == nil:
				worst = max(worst, experience.Replaced)
			}
		}
	}
	return worst
}

func (l *executionLog) Unreliable(m experience.Memory) bool {
	b := l.p.Beliefs.Holding(l.lines[m.ID][0])
	return b != nil && b.Unreliable()
}

// History returns the records that the reports add up, each once.
func History(p *plan.Planner, sealed func(*event.Event) (bool, error)) (h experience.History) {
	l := &executionLog{p: p, sealed: sealed}
	h.Episodes = allOf[experience.Episode](l, event.Execution, &h.Unsealed)
	h.Issues = allOf[experience.Issue](l, event.Grant, &h.Unsealed)
	h.Rulings = allOf[experience.Ruling](l, event.Influence, &h.Unsealed)
	h.Updates = allOf[experience.Update](l, event.Evaluation, &h.Unsealed)
	return h
}

func allOf[Record any](l *executionLog, kind event.Kind, unsealed *int) (records []Record) {
	events, err := l.p.Cache.Log.Records(kind)
	l.p.Check(err)
	seen := make(map[string]bool)
	for _, e := range events {
		var r Record
		if !l.isSealed(e) {
			*unsealed++
		} else if !seen[e.ID] && json.Unmarshal(e.ACM, &r) == nil {
			seen[e.ID], records = true, append(records, r)
		}
	}
	return records
}

func (l *executionLog) Issue(grantID string) (experience.Issue, bool) {
	events, err := l.p.Cache.Log.WithID(grantID)
	l.p.Check(err)
	for _, e := range events {
		var issue experience.Issue
		if e.Kind == event.Grant && json.Unmarshal(e.ACM, &issue) == nil && l.isSealed(e) {
			return issue, true
		}
	}
	return experience.Issue{}, false
}

func (l *executionLog) Rulings(g execution.Grant) (rulings []experience.Ruling) {
	events, err := l.p.Cache.Log.RecordsOn(g.ID)
	l.p.Check(err)
	for _, e := range events {
		var ruling experience.Ruling
		if e.Kind == event.Influence && json.Unmarshal(e.ACM, &ruling) == nil && l.isSealed(e) {
			rulings = append(rulings, ruling)
		}
	}
	return rulings
}
