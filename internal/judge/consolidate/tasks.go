package consolidate

import (
	"context"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/judge/archive"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/judge/recur"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// The bounds of what a model is shown in one consolidation.
const (
	tasksPerAim  = 4
	taskPassages = 60
	taskBytes    = 24 << 10
	longHistory  = 4  // values of one key
	maxHistory   = 16 // the first, and the latest of the rest
)

// The evidence kinds of the facts that a model draws about other facts.
const (
	linkEvidence    = "link"
	summaryEvidence = "summary"
)

// isLinkOrSummary reports whether e is a link or a summary, and so makes no claim of its own.
func isLinkOrSummary(e *event.Event) bool {
	return e.Promoted() && (e.EvidenceKind == linkEvidence || e.EvidenceKind == summaryEvidence)
}

// tasksFor returns what to ask a model in one consolidation, and how many more tasks must
// wait for another. It plans nothing.
func tasksFor(p *plan.Planner) (tasks []agent.Task, waiting int) {
	compiled := archive.All(p)
	drawnOn := make(citations)
	for _, page := range compiled {
		drawnOn.add(page.Beliefs...) // of any status, so that a retracted fact is not drawn again
	}
	var episodes, facts [][]*compiler.Belief
	for _, page := range compiled {
		switch {
		case page.Archived() || page.In(event.Prospective):
		case page.In(event.Episodic):
			episodes = append(episodes, plan.Filter(page.Beliefs, func(b *compiler.Belief) bool {
				return (b.Plain() && b.SourceType != naming.Commit || b.Is(event.ShapeTurn) && b.IsCurrent() && !recur.SmallTalk(b.Content)) && !drawnOn.has(b)
			}))
		default:
			facts = append(facts, plan.Filter(page.Beliefs, func(b *compiler.Belief) bool { return b.Plain() && !isLinkOrSummary(b.Event) }))
		}
	}
	pairs := slices.DeleteFunc(batches(facts), func(batch []*compiler.Belief) bool { return len(batch) < 2 })
	for aim, all := range [][][]*compiler.Belief{agent.Distil: batches(episodes), agent.Review: pairs, agent.Summarise: newestFirst(histories(p, compiled))} {
		for _, batch := range pickBatches(p, all) {
			tasks = append(tasks, agent.Task{Aim: agent.Aim(aim), Passages: passages(batch)})
		}
		waiting += max(len(all)-tasksPerAim, 0)
	}
	return tasks, waiting
}

// pickBatches picks the first batches, and some of the rest by the day. Nothing records what
// a model has seen in vain, so without that the older ones would never have their turn.
func pickBatches(p *plan.Planner, all [][]*compiler.Belief) [][]*compiler.Belief {
	if len(all) <= tasksPerAim {
		return all
	}
	const half = tasksPerAim / 2
	picked, rest := slices.Clone(all[:half]), all[half:]
	for i := range half {
		picked = append(picked, rest[(int(p.Now.Unix()/(24*60*60))*half+i)%len(rest)])
	}
	return picked
}

// newestFirst orders groups by their last beliefs, and drops the empty ones.
func newestFirst(groups [][]*compiler.Belief) [][]*compiler.Belief {
	groups = slices.DeleteFunc(groups, func(g []*compiler.Belief) bool { return len(g) == 0 })
	slices.SortFunc(groups, func(a, b []*compiler.Belief) int { return compiler.Chronological(b[len(b)-1], a[len(a)-1]) })
	return groups
}

// batches packs pages into requests, and splits only a page that is too long for one.
func batches(pages [][]*compiler.Belief) (all [][]*compiler.Belief) {
	cost := func(b *compiler.Belief) int {
		return max(min(len(b.Content), agent.TaskTextBytes), taskBytes/taskPassages)
	}
	room := 0
	for _, page := range newestFirst(pages) {
		whole := 0
		for _, b := range page {
			whole += cost(b)
		}
		for i, b := range page {
			if cost(b) > room || i == 0 && whole > room {
				all, room = append(all, nil), taskBytes
			}
			all[len(all)-1], room = append(all[len(all)-1], b), room-cost(b)
		}
	}
	return all
}

// histories returns the long histories that have no summary of their present extent.
func histories(p *plan.Planner, compiled []archive.Page) (due [][]*compiler.Belief) {
	for _, page := range compiled {
		for _, b := range page.Beliefs {
			if page.Archived() || page.In(event.Episodic) || !b.Plain() || b.Key == "" || b.Conflict != nil || b.Promoted() {
				continue
			}
			entries := history(p, b)
			if len(entries) >= longHistory && !slices.ContainsFunc(summaries(p, b), func(s *compiler.Belief) bool {
				return s.Status != compiler.Superseded && slices.Equal(s.Sources, namesOf(entries))
			}) {
				due = append(due, entries)
			}
		}
	}
	return due
}

// history returns the values that b's key has rightly had, oldest first.
func history(p *plan.Planner, b *compiler.Belief) []*compiler.Belief {
	entries := plan.Filter(p.Beliefs.WithKey(b.Slug, b.Key), func(e *compiler.Belief) bool {
		return e.Status != compiler.Retracted && !e.StandsIn() && !e.Ephemeral() && !e.Promoted()
	})
	slices.SortFunc(entries, compiler.Chronological)
	if len(entries) > maxHistory {
		entries = slices.Delete(entries, 1, len(entries)-maxHistory+1)
	}
	return entries
}

func summaryKey(b *compiler.Belief) string { return "history of " + b.Key }

// summaries returns those that the history of b's key has had, whatever became of them.
func summaries(p *plan.Planner, b *compiler.Belief) []*compiler.Belief {
	return p.Beliefs.WithKey(b.Slug, summaryKey(b))
}

func namesOf(beliefs []*compiler.Belief) []string {
	names := make([]string, len(beliefs))
	for i, b := range beliefs {
		names[i] = b.Name
	}
	return names
}

func passages(beliefs []*compiler.Belief) []agent.Passage {
	all := make([]agent.Passage, len(beliefs))
	for i, b := range beliefs {
		all[i] = agent.Passage{ID: b.Name, Page: b.Path, Subject: b.Subject, Key: b.Key, From: b.From.UTC().Format(time.DateOnly), Text: b.Content}
		if b.Is(event.ShapeTurn) {
			all[i].By = b.Actor
		}
	}
	return all
}

// Advice is what a model proposed, before the store was locked.
type Advice struct {
	model     string
	proposals []agent.Proposal
	usage     model.Usage
	waiting   int
}

// Ask asks a model what to consolidate, and holds no lock meanwhile.
// Whatever goes wrong is a notice, as the built-in rules can go on alone.
func Ask(ctx context.Context, call *store.Call, m model.Model) *Advice {
	a := &Advice{model: m.Name()}
	var tasks []agent.Task
	err := call.Read(ctx, func(st *store.Store, tx *cache.Tx) error {
		p := plan.New(tx, st.Redactor(), time.Now())
		tasks, a.waiting = tasksFor(p)
		return p.Err()
	})
	failed := len(tasks)
	for i := 0; i < len(tasks) && (err == nil || agent.OfOneRequest(err)); i++ {
		call.Progress("Asking "+a.model, i, len(tasks))
		proposals, failure := agent.Propose(ctx, m, tasks[i], &a.usage)
		if failure != nil {
			err = failure
			continue
		}
		a.proposals, failed = append(a.proposals, proposals...), failed-1
	}
	if a.waiting += failed; err != nil && ctx.Err() == nil {
		failure := fault.New("%s did not answer %d of %d requests, so only the built-in rules apply to those facts: %w", a.model, failed, len(tasks), err)
		call.Notify(failure.Next("%s", fault.Hint(err)))
	}
	return a
}
