// Package consolidate plans what tidies a whole log: promotions, merges and disputes,
// by rules and on a model's advice. It also archives the pages that have done their job.
package consolidate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/archive"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/judge/recur"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A consolidation is the planning of one, and its report so far.
type consolidation struct {
	p *plan.Planner
	report.Consolidated
}

// Plan plans what holds of advice, which may be nil, and then the rules' promotions and
// merges over the whole log. It archives the pages that have done their job, which
// an episode has only once it is older than age.
func Plan(p *plan.Planner, advice *Advice, age time.Duration, handTexts archive.HandTexts) (*report.Consolidated, error) {
	c := &consolidation{p, report.Consolidated{
		Promoted: []report.Promotion{}, Merged: []report.Merger{}, Disputed: []report.Dispute{}, Archived: []report.Move{}, Kept: []report.Move{},
		Gathered: []report.Gathering{},
	}}
	if advice != nil {
		c.Advised = advice.take(p) // first, so that the rules leave nothing for a second run
	}
	c.promote(archive.All(p))
	c.gather(archive.Loaded(p))
	compiled := archive.Loaded(p)
	cited := make(citations)
	for _, page := range compiled {
		cited.add(plan.Current(page.Beliefs)...)
	}
	var finished []archive.Page
	var reasons []string
	for _, page := range compiled {
		if !page.In(event.Episodic) && !page.Archived() {
			c.merge(page)
		}
		if reason := archiveReason(page, cited, p.Now.Add(-age)); reason != "" {
			finished, reasons = append(finished, page), append(reasons, reason)
		}
	}
	obstacles, err := archive.Obstacles(p, finished, handTexts)
	if err != nil {
		return nil, err
	}
	for i, page := range finished {
		if obstacles[i] != "" {
			c.Kept = append(c.Kept, report.Move{From: page.Home, To: page.Home, Reason: obstacles[i]})
		} else if err := archive.Move(p, page, plan.Automatic(reasons[i])); err != nil {
			return nil, err
		} else {
			c.Archived = append(c.Archived, report.Move{From: page.Home, To: naming.Archived(page.Home), Reason: reasons[i]})
		}
	}
	return &c.Consolidated, nil
}

// merge joins a page's near-duplicates.
func (c *consolidation) merge(page archive.Page) {
	plain := plan.Filter(page.Beliefs, (*compiler.Belief).Plain)
	groups := make(map[string][]*compiler.Belief)
	var order []string
	for _, b := range slices.SortedFunc(slices.Values(plain), compiler.MergeOrder) {
		essence := alike.Essence(b.Content)
		if essence == "" {
			continue
		}
		essence = fmt.Sprintln(b.Slug, b.Trigger, b.To.Unix(), essence)
		if group := groups[essence]; group == nil {
			order, groups[essence] = append(order, essence), []*compiler.Belief{b}
		} else if speaksFor(group[0], b) {
			groups[essence] = append(group, b)
		}
	}
	merged := make(map[*compiler.Belief]bool)
	for _, essence := range order {
		group := groups[essence]
		if len(group) < 2 {
			continue
		}
		c.p.Facts.Decide(event.Merge, "They say the same.", group...)
		c.Merged = append(c.Merged, report.Merger{Ref: fact.RefOf(group[0]), Duplicates: fact.RefsOf(group[1:])})
		for _, b := range group[1:] {
			if merged[b] = true; b.From.Before(group[0].From) {
				group[0].From = b.From
			}
		}
		if lead := group[0]; !slices.ContainsFunc(lead.Conflict, func(b *compiler.Belief) bool { return b != lead && !merged[b] }) {
			lead.Conflict = nil
		}
	}
}

// speaksFor reports whether a has b's key and pin, so that a merge loses neither.
func speaksFor(a, b *compiler.Belief) bool {
	return (b.Key == "" || strings.EqualFold(a.Key, b.Key)) && (a.Pin || !b.Pin)
}

// archiveReason says why a page is fit for the archive, if it is.
func archiveReason(page archive.Page, cited citations, before time.Time) string {
	some := func(test func(*compiler.Belief) bool) bool { return slices.ContainsFunc(page.Beliefs, test) }
	// What a page has to stay for. Of a conversation, small talk is not worth it.
	holds := func(b *compiler.Belief) bool {
		return b.From.After(before) || b.IsCurrent() && (b.Pin || b.Durability == "permanent" || b.Conflict != nil ||
			!cited.has(b) && !(b.Is(event.ShapeTurn) && recur.SmallTalk(b.Content)))
	}
	switch {
	case page.Archived() || !some(func(b *compiler.Belief) bool { return !b.Archiving.Restored }):
	case page.In(event.Prospective) && !some((*compiler.Belief).IsCurrent):
		return "Every intention on it is finished."
	case page.In(event.Episodic) && some(cited.has) && !some(holds):
		return "It is old, and distilled into a lasting fact."
	}
	return ""
}
