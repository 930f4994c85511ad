package judge

import (
	"context"
	"maps"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// Stores are one request's use of the layers of memory, the team's first and the personal last.
type Stores []*store.Call

// In returns the store of a scope.
func (ss Stores) In(scope fact.Scope) (*store.Call, error) {
	switch i := slices.IndexFunc(ss, func(c *store.Call) bool { return c.Scope() == scope }); {
	case i >= 0:
		return ss[i], nil
	case scope == fact.Global:
		return nil, fault.New("there is no folder for your global memory").Next("set HOME or XDG_DATA_HOME")
	}
	return nil, fault.Usage("personal memory is kept in a git repository, and this store is in none").Next(`run "engram9 init", or give --scope team`)
}

// AnyPrivate reports whether a private store has been made.
func (ss Stores) AnyPrivate() bool { return slices.ContainsFunc(ss[1:], (*store.Call).Exists) }

// Homes returns the layers that have the facts with some ids. It passes over an id that names none.
func (ss Stores) Homes(ctx context.Context, ids []string) (homes map[fact.Scope]bool, err error) {
	if homes = make(map[fact.Scope]bool); !ss.AnyPrivate() {
		return homes, nil
	}
	return homes, store.ReadLayers(ctx, ss, func(layers store.Layers) error {
		p := newPlanner(layers)
		for _, id := range ids {
			if b, err := p.Beliefs.Resolve(id); err == nil {
				i, err := layers.Home(b)
				homes[layers[i].Scope] = true
				p.Check(err)
			}
		}
		return p.Err()
	})
}

// Remember records a statement in a wider store than the personal one, by write. That store
// never learns of a personal fact, so those that the statement replaces are ended in their own.
func (ss Stores) Remember(ctx context.Context, to fact.Scope, e event.Event, write func(event.Event) (report.Remembered, error)) (r report.Remembered, err error) {
	var named []string
	if len(e.Supersedes) > 0 && ss.AnyPrivate() {
		err = store.ReadLayers(ctx, ss, func(layers store.Layers) (err error) {
			named, err = withoutPersonal(layers, to, &e)
			return err
		})
	}
	if err == nil {
		r, err = write(e)
	}
	if err != nil {
		return r, err
	}
	replaced := make(map[string]string)
	for _, name := range named {
		replaced[name] = r.EventID
	}
	for by, ended := range ss.retire(ctx, r.Facts, replaced) {
		for i, p := range r.Details {
			if p.ID == by {
				r.Op, r.Details[i].Op, r.Details[i].Supersedes = report.Superseded, report.Superseded, append(p.Supersedes, ended...)
			}
		}
	}
	if r.Op != report.Duplicate && r.Op != report.Pending {
		ss.Meet(ctx, plan.InPassing)
	}
	return r, nil
}

// withoutPersonal takes the personal facts out of what e supersedes, and returns them. In
// their place come the facts of the layer to that they had replaced.
func withoutPersonal(layers store.Layers, to fact.Scope, e *event.Event) (personal []string, err error) {
	p := newPlanner(layers)
	scopeOf := func(b *compiler.Belief) fact.Scope {
		i, err := layers.Home(b)
		p.Check(err)
		return layers[i].Scope
	}
	var wider []string
	for _, id := range e.Supersedes {
		b, err := p.Beliefs.Resolve(id)
		switch {
		case err != nil:
			return nil, err
		case scopeOf(b) == to:
			wider = append(wider, id)
			continue
		case scopeOf(b) != fact.Personal:
			return nil, fault.Usage("%s is in the %s store, so a %s fact cannot replace it", naming.Brief(b.Name), scopeOf(b), to).
				Next("give --scope %s, or --scope personal to replace it for yourself in this project", scopeOf(b))
		}
		personal = append(personal, b.Name)
		for _, old := range b.ReplacedBeyond(func(old *compiler.Belief) bool { return scopeOf(old) == fact.Personal }) {
			if scopeOf(old) == to {
				wider = append(wider, old.Name)
			}
		}
	}
	e.Supersedes = wider
	return personal, p.Err()
}

// retire ends the personal facts that some wider ones have outdated, and those that replaced
// gives a successor for. It returns them by their successors. A failure is only a notice.
func (ss Stores) retire(ctx context.Context, wider []string, replaced map[string]string) (ended map[string][]fact.Ref) {
	personal := ss[len(ss)-1]
	if personal.Scope() != fact.Personal || len(wider)+len(replaced) == 0 {
		return nil
	}
	end := func(layers store.Layers, p *plan.Planner) {
		ended = make(map[string][]fact.Ref)
		successors := maps.Clone(replaced)
		for _, name := range wider {
			if b := p.Beliefs.Named(name); b != nil {
				for _, old := range p.Facts.OutdatedBy(b) {
					successors[old.Name] = name
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(successors)) {
			old, next := p.Beliefs.Named(name), p.Beliefs.Named(successors[name])
			if old == nil || next == nil || old == next || !old.IsCurrent() || plan.Yields(next, old) {
				continue
			}
			home, err := layers.Home(old)
			if p.Check(err); home == len(layers)-1 {
				p.Facts.End(old, event.Event{Actor: next.Actor, Trust: next.Trust}, replacedBy+next.Name, nil)
				ended[next.Name] = append(ended[next.Name], fact.RefOf(old))
			}
		}
	}
	if !personal.Try(ctx, func() error {
		// Mostly there is nothing to end, and then nobody should wait for the personal store's lock.
		err := personal.Read(ctx, func(st *store.Store, tx *cache.Tx) error {
			return st.InView(ctx, tx, func(layers store.Layers) error {
				p := newPlanner(layers)
				end(layers, p)
				return p.Err()
			})
		})
		if err == nil && len(ended) > 0 {
			_, err = Record(ctx, personal, func(d *Draft) error {
				end(d.Layers, d.Plan)
				return nil
			})
		}
		return err
	}) {
		return nil
	}
	return ended
}
