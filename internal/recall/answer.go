package recall

import (
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/memory/fact"
)

const noAnswer = "Memory has no answer to that."

const (
	maxQuotes = 3
	runnerUp  = 0.8 // the least score, beside the first quoted hit's, of another
	enough    = 0.5 // the least share of the question's words that a quoted hit has
)

// quoted returns r with an answer that quotes its best items, and infers nothing.
func (r ranking) quoted(q request) Recalled {
	a := &fact.Answer{Text: noAnswer, Citations: []string{}}
	var lines, quotes []string
	var first served
	var firstShare float64
	var said string // the quotes so far, and what they are about
	for i, it := range r.items[:min(len(r.items), maxQuotes)] {
		quote, share := quoteOf(r.items[i:], q.question)
		switch {
		case quote == "" || slices.Contains(quotes, quote):
			continue
		case len(lines) == 0 && (share >= enough || r.time != nil): // the timeline has taken up some of the words
			first, firstShare = it, share
		case len(lines) == 0:
			continue
		case it.Flagged("conflict") && it.Subject == first.Subject && it.Key == first.Key:
			// One side of a dispute is no answer.
		case share < firstShare || r.wantsOneValue():
			continue
		case share >= enough && q.question.Adds(quote, said):
			// Each has a different part of the question, and a score cannot say which part matters.
		case it.match.Score < runnerUp*first.match.Score:
			continue
		}
		said += " " + quote + " " + it.about()
		line := quote
		notes := slices.Concat(it.origin(), it.labels(), r.dates(it.Item))
		if it.From != fact.Team && !it.From.Followed() {
			notes = slices.Insert(notes, 0, string(it.From))
		}
		if len(notes) > 0 {
			line += " (" + strings.Join(notes, ", ") + ")"
		}
		lines, quotes = append(lines, fmt.Sprintf("%s [%d]", line, i+1)), append(quotes, quote)
		a.Text, a.Citations = strings.Join(lines, "\n"), append(a.Citations, it.ID)
	}
	result := r.result(q)
	result.Answer = a
	return result
}

// quoteOf quotes the first of items. An update in other words answers whatever the item
// that it updates does, or the answer would be the outdated one alone.
func quoteOf(items []served, question *rank.Question) (quote string, share float64) {
	quote, share = question.Quote(items[0].Text, items[0].about())
	for _, old := range items[0].Was {
		_, older := question.Quote(old.Text, items[0].about())
		share = max(share, older)
	}
	if len(items) > 1 && slices.ContainsFunc(items[1].Later, func(d fact.Dated) bool { return d.ID == items[0].ID }) {
		_, older := quoteOf(items[1:], question)
		share = max(share, older)
	}
	return quote, share
}

func (s served) about() string {
	return strings.Join([]string{s.Subject, s.Key, s.Heading, s.Actor}, " ")
}

func (r ranking) wantsOneValue() bool {
	return r.time != nil && slices.Contains([]tense.Kind{tense.Before, tense.After, tense.First, tense.Previous}, tense.Kind(r.time.Kind))
}

// dates says when an item held, if the question was about time.
func (r ranking) dates(it fact.Item) []string {
	since := when.LocalDate(it.ValidFrom)
	switch {
	case r.time == nil || it.IsPage():
		return nil
	case it.ValidTo == nil:
		return []string{"since " + since}
	}
	return []string{"held " + since + " to " + when.LocalDate(*it.ValidTo)}
}
