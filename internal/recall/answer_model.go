package recall

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/memory/fact"
)

var errWithdrawn = errors.New("a fact that it cites was withdrawn meanwhile")

// askModel returns found with the model's answer if that holds up, and otherwise with quotations.
func (r Reader) askModel(ctx context.Context, q request, found ranking) (Recalled, error) {
	var usage model.Usage
	l := &lookups{reader: r, request: q, shown: make(map[string]fact.Hit)}
	sentences, failure := agent.Answer(ctx, r.Model, l, agent.Question{Text: q.Question, Day: q.day(), Hits: l.show(found.items).Passages}, &usage)
	if failure == nil {
		failure = l.stillHas(ctx, sentences)
	}
	if failure == nil {
		result := l.cite(found.result(q), sentences)
		result.Answer.Model, result.Answer.Tokens = r.Model.Name(), new(fact.Tokens(usage))
		return result, nil
	}
	if ctx.Err() != nil {
		return Recalled{}, ctx.Err()
	}
	q.now = time.Now()
	found, err := r.rank(ctx, q) // the wait may have been long
	if err != nil {
		return Recalled{}, err
	}
	result := found.quoted(q)
	result.Answer.Tokens = new(fact.Tokens(usage))
	why := strings.TrimPrefix(failure.Error(), r.Model.Name()+": ") // an agent's errors begin with its name
	r.Sources[0].Notify(fault.New("quoting the best facts, as %s did not answer: %s", r.Model.Name(), why).Next("%s", fault.Hint(failure)))
	return result, nil
}

// stillHas checks that nothing cited was purged or retracted while the model worked.
func (l *lookups) stillHas(ctx context.Context, sentences []agent.Sentence) error {
	_, err := l.read(ctx, func(sources []snapshot) (none agent.Finding, _ error) {
		for _, s := range sentences {
			for _, id := range s.Cites {
				was := l.shown[id]
				if was.IsPage() || was.From.Followed() || was.From == fact.Sessions {
					continue
				}
				b, err := sources[0].together.Beliefs.Resolve(id)
				if err != nil {
					return none, err
				}
				if b.Status == compiler.Purged || b.Status == compiler.Retracted && was.Status != b.Status {
					return none, errWithdrawn
				}
			}
		}
		return none, nil
	})
	return err
}

// cite makes sentences r's answer. What they cite beyond r's hits joins the end of
// those, so that every mark is a rank.
func (l *lookups) cite(r Recalled, sentences []agent.Sentence) Recalled {
	a := &fact.Answer{Text: noAnswer, Citations: []string{}}
	var lines []string
	for _, s := range sentences {
		var ranks []int
		var flags []string
		for _, id := range s.Cites {
			i := slices.IndexFunc(r.Hits, func(h fact.Hit) bool { return h.ID == id })
			if i < 0 {
				i, r.Hits = len(r.Hits), append(r.Hits, l.shown[id])
			}
			if !slices.Contains(a.Citations, id) {
				a.Citations = append(a.Citations, id)
			}
			ranks, flags = append(ranks, i+1), append(flags, l.flags(r.Hits[i].Item)...)
		}
		line := s.Text
		if slices.Sort(flags); len(flags) > 0 { // whatever the model made of them
			line += " (" + strings.Join(slices.Compact(flags), ", ") + ")"
		}
		slices.Sort(ranks)
		for _, rank := range slices.Compact(ranks) {
			line += fmt.Sprintf(" [%d]", rank)
		}
		lines = append(lines, line)
		a.Text = strings.Join(lines, "\n")
	}
	r.Answer = a
	return r
}
