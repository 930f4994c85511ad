package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/text/search"
)

// A Task is memory.Task, which documents its fields.
type Task struct {
	Question, Path string
	Budget         int
	Unasked        bool
	Known          func(id string) bool
	Host, Session  string
}

// An Authority finds the mandates over a store.
type Authority func(context.Context, *store.Store) (acm.Authority, error)

const (
	defaultBudget = 1500
	maxContenders = 1000
	leastLine     = 12 // tokens; few facts with their ids take fewer
)

// Context packs what an agent should know for a task. The mandates, if any, are the head,
// which comes before the briefing's text.
func (r Reader) Context(ctx context.Context, t Task, authority Authority) (head string, b briefing.Briefing, err error) {
	budget := min(cmp.Or(t.Budget, defaultBudget), math.MaxInt32/briefing.BytesPerToken)
	q := parse(Query{Question: t.Question, Limit: min(max(budget/leastLine, 50), maxContenders)})
	q.unasked, q.session = true, t.Session
	var mandates []briefing.Mandate
	var unlisted int
	groups, err := readFor(ctx, r, q, func(sources []snapshot, q request) ([]briefing.Group, error) {
		if !t.Unasked {
			mandates = MandateTexts(authority(ctx, sources[0].store))
		}
		groups, err := t.pinnedAndDue(ctx, sources, q)
		if err != nil {
			return nil, err
		}
		c := choice{Task: t, loaded: loadedBy(ctx, t.Host, sources[0].store), quotes: max(leastQuotes, budget/tokensPerQuote)}
		if strings.TrimSpace(t.Question+t.Path) == "" {
			var standing []briefing.Group
			standing, unlisted, err = c.standing(sources, q)
			return append(groups, standing...), err
		}
		ask := func(heading, path string) error {
			q := q // the view may run again
			q.Path = path
			lines, err := c.answers(ctx, sources, q)
			groups = append(groups, briefing.Group{Heading: heading, Lines: lines})
			return err
		}
		if t.Path != "" {
			err = ask(briefing.AboutCode, t.Path)
		}
		if err == nil && strings.TrimSpace(t.Question) != "" {
			err = ask(briefing.Relevant, "")
		}
		return groups, err
	})
	if err != nil {
		return "", b, err
	}
	for i := 0; t.Known != nil && i < len(groups); i++ {
		groups[i].Lines = slices.DeleteFunc(groups[i].Lines, func(l briefing.Line) bool { return t.Known(l.ID) })
	}
	head, b = briefing.PackUnder(mandates, groups, unlisted, budget*briefing.BytesPerToken)
	r.noteServed(ctx, t.Session, b.IDs...)
	return head, b, nil
}

// MandateTexts words each mandate for an agent. In place of one that does not count, it gives the reason.
func MandateTexts(a acm.Authority, err error) (mandates []briefing.Mandate) {
	void := func(err error) string { return "Not in force, so agents' writes to memory are refused: " + err.Error() }
	if err != nil {
		return []briefing.Mandate{{Path: acm.Folder, Text: void(err)}}
	}
	for i, m := range a.Mandates {
		text := m.Body
		if len(m.Denied) > 0 {
			text = "Denied effects: " + strings.Join(m.Denied, ", ") + "\n" + text
		}
		if m.Restricted {
			text = "Allowed effects: " + cmp.Or(strings.Join(m.Allowed, ", "), "none") + "\n" + text
		}
		if len(m.Protected) > 0 {
			text = "Only a principal may change: " + strings.Join(m.Protected, ", ") + "\n" + text
		}
		if err := a.Check(i); err != nil {
			text = void(err)
		}
		mandates = append(mandates, briefing.Mandate{Path: m.Path(), Text: text})
	}
	return mandates
}

// pinnedAndDue returns the pinned facts, and the intentions that are due.
func (t Task) pinnedAndDue(ctx context.Context, sources []snapshot, q request) ([]briefing.Group, error) {
	occasion := briefing.Occasion{Now: q.now, Question: t.Question, Keywords: q.question.Keywords}
	if t.Path != "" {
		c, err := drift.Locate(ctx, sources[0].store, t.Path)
		if err != nil {
			return nil, err
		}
		occasion.Path, occasion.Keywords = c.Path, slices.Concat(occasion.Keywords, search.Terms(c.Path))
	}
	var all []candidate
	for i, s := range sources {
		matches, err := s.tx.Beliefs.PinsAndIntentions(q.now)
		if err != nil {
			return nil, err
		}
		all = append(all, sources[i].matched(matches...)...)
	}
	items, err := check(all, purpose{now: q.now, advice: true, unasked: true})
	pinned, due := briefing.Group{Heading: briefing.Pinned, Mandatory: true}, briefing.Group{Heading: briefing.Due, Mandatory: true}
	for _, it := range items {
		switch m := it.match; {
		case t.Unasked && (m.Trigger == "" || (briefing.Occasion{Now: q.now}).Due(m.Trigger, m.Since())):
			// The session began with it.
		case m.Pin && !t.Unasked:
			pinned.Lines = append(pinned.Lines, it.line())
		case occasion.Due(m.Trigger, m.Since()):
			due.Lines = append(due.Lines, it.line())
		}
	}
	return []briefing.Group{pinned, due}, err
}
