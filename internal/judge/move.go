package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// MoveFacts moves the facts with some ids to a subject, or to the page at a path.
func MoveFacts(ctx context.Context, call *store.Call, ids []string, subject string) (r report.FactsMoved, err error) {
	if subject = strings.TrimSpace(subject); subject == "" {
		return r, fault.Usage("the subject is empty").Next(`"engram9 list" shows the subjects`)
	}
	change := Change{Headline: "move: " + wording.Count(len(ids), "fact"), Plan: func(d *Draft) error {
		to, err := destination(d.Plan, subject)
		if err != nil {
			return err
		}
		to.By, r.Moved = d.Store.User(ctx), []report.MovedFact{}
		var facts []*compiler.Belief
		for _, id := range ids {
			b, err := d.Plan.Beliefs.Resolve(id)
			if err != nil {
				return err
			}
			named := []*compiler.Belief{b}
			if b.Status == compiler.Extracted {
				named = plan.Current(d.Plan.Beliefs.WithExtracted(b))
			}
			facts = append(facts, plan.Filter(named, func(b *compiler.Belief) bool { return !slices.Contains(facts, b) })...)
		}
		for _, b := range facts {
			moved, err := d.Plan.Facts.Move(b, to)
			if err != nil {
				return err
			} else if moved != b {
				r.Moved = append(r.Moved, report.MovedFact{Ref: fact.RefOf(moved), From: b.Path})
			}
		}
		return nil
	}}
	err = call.Hold(func(st *store.Store) (err error) {
		r.Written, _, err = Write(ctx, st, change)
		return err
	})
	return r, err
}

// ownID matches one of our ids, which may be that of a layer that the write cannot see.
var ownID = lazy.Regexp(`^(evt_\d{8}_\d{6}_)?[0-9a-f]{12}$`)

// destination reads a name as a page's path, as the end of one subject, or else as a subject of its own.
func destination(p *plan.Planner, name string) (plan.Move, error) {
	if ownID().MatchString(name) || len(p.Beliefs.WithID(name)) > 0 {
		return plan.Move{}, fault.Usage("%s is the id of a fact, and no subject", name).Next("give the subject last")
	}
	pages, err := p.Cache.Pages.At([]string{name})
	if len(pages) == 0 && err == nil {
		pages, err = p.Cache.Pages.Named(naming.Slug(name))
	}
	if exact := slices.DeleteFunc(slices.Clone(pages), func(page cache.Page) bool { return page.Slug != naming.Slug(name) }); len(exact) > 0 {
		pages = exact
	}
	if len(pages) == 0 || slices.ContainsFunc(pages, func(page cache.Page) bool { return page.Slug != pages[0].Slug }) {
		return plan.Move{Subject: name}, err
	}
	to := plan.Move{Subject: pages[0].Subject}
	if top, _, _ := strings.Cut(naming.Unarchived(name), "/"); pages[0].Path == name {
		to.Type, _ = event.ParseMemoryType(top)
	}
	return to, err
}
