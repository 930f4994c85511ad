package recall

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// A Task is memory.Task, which documents its fields.
type Task struct {
	Question, Path string
	Budget         int
	Unasked        bool
	Known          func(id string) bool
}

// An Authority finds the mandates over a store.
type Authority func(context.Context, *store.Store) (acm.Authority, error)

const (
	defaultBudget = 1500
	maxContenders = 1000
	unaskedHits   = 8
	leastLine     = 12 // tokens; few facts with their ids take fewer
	sectionLines  = 12 // of a long hit
)

// Context packs what an agent should know for a task. The mandates, if any, are the head,
// which comes before the briefing's text.
func (r Reader) Context(ctx context.Context, t Task, authority Authority) (head string, b briefing.Briefing, err error) {
	budget := min(cmp.Or(t.Budget, defaultBudget), math.MaxInt32/briefing.BytesPerToken)
	q := parse(Query{Question: t.Question, Limit: min(max(budget/leastLine, 50), maxContenders)})
	if q.unasked = true; t.Unasked {
		q.Limit = unaskedHits
	}
	var mandates []briefing.Mandate
	var unlisted int
	groups, err := readAll(ctx, r.Sources, func(sources []snapshot) ([]briefing.Group, error) {
		if !t.Unasked {
			mandates = mandateTexts(authority(ctx, sources[0].store))
		}
		groups, err := t.pinnedAndDue(ctx, sources, q)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(t.Question+t.Path) == "" {
			known := briefing.Group{Heading: "Known"}
			known.Lines, unlisted, err = foremost(sources, q)
			return append(groups, known), err
		}
		ask := func(heading, path string) error {
			q := q // the view may run again
			q.Path = path
			found, err := q.search(ctx, sources)
			groups = append(groups, briefing.Group{Heading: heading, Lines: t.answers(found.items, q)})
			return err
		}
		if t.Path != "" {
			err = ask("About this code", t.Path)
		}
		if err == nil && strings.TrimSpace(t.Question) != "" {
			err = ask("Relevant", "")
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
	return head, b, nil
}

// mandateTexts gives, in place of a text that does not count, the reason.
func mandateTexts(a acm.Authority, err error) (mandates []briefing.Mandate) {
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
	pinned, due := briefing.Group{Heading: "Pinned", Mandatory: true}, briefing.Group{Heading: "Due", Mandatory: true}
	for _, it := range items {
		switch m := it.match; {
		case t.Unasked && (m.Trigger == "" || (briefing.Occasion{Now: q.now}).Due(m.Trigger, m.Since())):
			// The session began with it.
		case m.Pin && !t.Unasked:
			pinned.Lines = append(pinned.Lines, it.reminder())
		case occasion.Due(m.Trigger, m.Since()):
			due.Lines = append(due.Lines, it.reminder())
		}
	}
	return []briefing.Group{pinned, due}, err
}

// foremost returns the most reliable and newest facts, and how many more there are. It
// looks further to make up for what the check withholds.
func foremost(sources []snapshot, q request) (lines []briefing.Line, more int, err error) {
	for limit := q.Limit; ; limit *= 4 {
		var all []candidate
		more = 0
		for i, s := range sources {
			best, total, err := s.tx.Beliefs.Foremost(q.now, limit)
			if err != nil {
				return nil, 0, err
			}
			all, more = append(all, sources[i].matched(best...)...), more+total-len(best)
		}
		slices.SortStableFunc(all, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(b.match.Credit.Reliability(), a.match.Credit.Reliability()), b.match.From.Compare(a.match.From))
		})
		items, err := check(all, purpose{now: q.now, advice: true, unasked: true})
		if err != nil || more == 0 || 2*len(items) >= q.Limit || limit >= maxContenders {
			for _, it := range items {
				lines = append(lines, it.reminder())
			}
			return lines, more, err
		}
	}
}

// reminder words an item that no question found.
func (s served) reminder() briefing.Line {
	line := briefing.Line{ID: s.ID, Text: s.labelled()}
	if trigger := s.match.Trigger; trigger != "" && !strings.Contains(s.Text, trigger) {
		line.Notes = append(line.Notes, "due: "+trigger)
	}
	line.Notes = append(line.Notes, s.notes(func(flag string) bool {
		return slices.Contains([]string{"draft", "conflict", string(fact.Drifted), string(fact.Unsigned), fact.Overrides, fact.Overridden}, flag)
	})...)
	return line
}

// notes says where s is from, unless that is the team, and words those of its flags that are wanted.
func (s served) notes(wanted func(flag string) bool) (notes []string) {
	if s.From != fact.Team && !s.From.Followed() {
		notes = append(notes, string(s.From))
	}
	notes = append(notes, s.origin()...)
	for _, flag := range s.Flags {
		switch {
		case !wanted(flag):
		case flag == fact.Overrides:
			notes = append(notes, s.overriding())
		case flag == fact.Overridden:
			notes = append(notes, "replaced here by a personal fact; others are still told this")
		default:
			notes = append(notes, flag)
		}
	}
	return notes
}

// overriding quotes what s replaces, since there may be no room for that to be served too.
func (s served) overriding() string {
	var texts []string
	for _, r := range s.Overrides {
		texts = append(texts, strconv.Quote(markdown.Summary(r.Text, 100)))
	}
	return "for this user alone it replaces " + wording.List(texts, 3)
}

// answers words those of a search's items that are worth their room.
func (t Task) answers(items []served, q request) (lines []briefing.Line) {
	for _, it := range items {
		if !t.worthServing(it, q) {
			continue
		}
		it.Text = search.Excerpt(it.Text, q.question.Keywords, sectionLines)
		line := briefing.Line{ID: it.ID, Text: it.labelled(), Notes: it.notes(func(string) bool { return true })}
		if strings.HasPrefix(it.Page, "episodic/") {
			line.Text, line.Notes = it.Text, append(line.Notes, strings.TrimSpace(it.Actor+" "+when.LocalDate(it.ValidFrom)))
		}
		lines = append(lines, line)
	}
	return lines
}

// labelled puts before s's text whatever it needs to make sense away from its page.
func (s served) labelled() string {
	if s.Heading != "" {
		return s.Heading + "\n" + s.Text
	}
	unsaid := slices.DeleteFunc([]string{s.Subject, s.Key}, func(name string) bool {
		return name == "" || name == naming.Unplaced || strings.Contains(strings.ToLower(s.Text), strings.ToLower(path.Base(name)))
	})
	if len(unsaid) == 0 {
		return s.Text
	}
	return strings.Join(unsaid, ", ") + ": " + s.Text
}
