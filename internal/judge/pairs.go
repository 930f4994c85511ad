package judge

import (
	"context"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// askOfPairs has a model judge the latest pairs that only the built-in rules have, and holds no
// lock meanwhile. Whatever goes wrong is a notice, since their guesses stand.
func askOfPairs(ctx context.Context, call *store.Call, m model.Model) (judged []event.Guess) {
	var pairs []compiler.Pair
	err := call.Read(ctx, func(_ *store.Store, tx *cache.Tx) error {
		all := plan.ReadPairs(tx, time.Time{})
		pairs = slices.DeleteFunc(all.Open(), func(p compiler.Pair) bool { return p.By.Model != "" })
		return all.Err
	})
	if pairs = pairs[max(0, len(pairs)-agent.MaxPairs):]; err != nil || len(pairs) == 0 {
		return nil // what is wrong with the store is for the compile to report
	}
	texts := make([][2]string, len(pairs))
	for i, p := range pairs {
		texts[i] = [2]string{p.Older.Content, p.Newer.Content}
	}
	call.Progress("Asking "+m.Name(), 0, 1)
	verdicts, err := agent.JudgePairs(ctx, m, texts)
	if err != nil && ctx.Err() == nil {
		call.Notify(fault.New("%s did not judge which facts replace others, so the built-in guesses stand: %w", m.Name(), err).Next("%s", fault.Hint(err)))
	}
	for i, verdict := range verdicts {
		if verdict != "" {
			judged = append(judged, event.Guess{Older: pairs[i].Older.Name, Newer: pairs[i].Newer.Name, Degree: verdict})
		}
	}
	return judged
}

// Meet pairs personal facts with the wider ones that have come since, in the personal store. A failure is only a notice.
func (ss Stores) Meet(ctx context.Context, reach plan.Reach) {
	if personal := ss[len(ss)-1]; personal.Scope() == fact.Personal && personal.Exists() {
		personal.Try(ctx, func() error {
			_, err := Record(ctx, personal, func(d *Draft) error {
				d.Plan.Facts.Meet(reach)
				return nil
			})
			return err
		})
	}
}

// Keep records e, a person's word that the facts with some ids hold beside those that they are paired with.
func Keep(ctx context.Context, call *store.Call, ids []string, e event.Event) (r report.Confirmed, err error) {
	r.Written, err = Record(ctx, call, func(d *Draft) error {
		e.Actor = d.Actor(ctx, e.Actor)
		kept, err := d.Plan.Facts.Keep(ids, e)
		r.Facts = fact.RefsOf(kept)
		return err
	})
	return r, err
}

// PairedWith returns ids, and those of the facts that they are paired with.
func (ss Stores) PairedWith(ctx context.Context, ids []string) (all []string, err error) {
	err = store.ReadLayers(ctx, ss, func(layers store.Layers) error {
		pairs := plan.ReadPairs(layers.Together(0), time.Time{})
		all = slices.Clone(ids)
		for _, id := range ids {
			if b, err := pairs.Resolve(id); err == nil {
				for _, p := range pairs.With(b) {
					all = append(all, p.Older.Name, p.Newer.Name)
				}
			}
		}
		return pairs.Err
	})
	return all, err
}
