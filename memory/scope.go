package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/judge/notes"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/system/process"
	"github.com/engram9/engram9/memory/fact"
)

// Scopes say which layers of memory are read and written.
type Scopes struct {
	Read fact.Scope // all of them if empty

	// Write is where writes go. If it is empty, a person's statements and documents go to
	// the team, conversations to their personal memory, and what they say of a fact to
	// that fact's layer. Whatever names a private fact is private in any case.
	Write fact.Scope
	// Agent says that the writer is no person. Its writes are personal unless Write is
	// [fact.Team], and one that it would have global waits in the inbox.
	Agent bool
}

// With returns the store as its user has it, with their personal and global memory.
// A Store that [Open] returns knows the team's alone. Closing either closes both.
func (s *Store) With(scopes Scopes) *Store { return &Store{s.opened, &scopes} }

// Scopes returns what [Store.With] was given, and whether s came from that.
func (s *Store) Scopes() (Scopes, bool) { return *cmp.Or(s.scopes, new(Scopes)), s.scopes != nil }

// A layer is one store, and the queues that its writes go through.
type layer struct {
	pool       *store.Pool
	statements *judge.Statements
	notes      *notes.Queue
}

// private is the user's own layers. They are opened when first wanted, and made when first written.
type private struct {
	mu               sync.Mutex
	global, personal *layer
}

func (o *opened) layerOn(pool *store.Pool, epochRequired bool) (*layer, error) {
	queue, err := notes.Open(pool, o.models.Ingest, epochRequired)
	return &layer{pool, &judge.Statements{Pool: pool, ByModel: o.models.Ingest != nil}, queue}, err
}

// layers returns those that s can reach, the team's first and the personal last.
func (s *Store) layers(ctx context.Context) (all []*layer, err error) {
	if all = []*layer{s.layer}; s.scopes == nil {
		return all, nil
	}
	s.private.mu.Lock()
	defer s.private.mu.Unlock()
	add := func(l **layer, scope fact.Scope, dir func(*folder.Folder) string, wider ...*layer) {
		if *l == nil && err == nil {
			var pools []*store.Pool
			for _, w := range wider {
				pools = append(pools, w.pool)
			}
			var pool *store.Pool
			if pool, err = s.pool.Private(ctx, scope, dir, pools...); pool != nil {
				*l, err = s.layerOn(pool, false)
			}
		}
		if *l != nil {
			all = append(all, *l)
		}
	}
	first := s.private.personal == nil && s.private.global == nil
	// The global store is every project's, so no one project has a say in its writes.
	add(&s.private.global, fact.Global, func(*folder.Folder) string { return folder.GlobalDir() })
	add(&s.private.personal, fact.Personal, (*folder.Folder).PersonalDir, all...)
	if first && slices.ContainsFunc(all[1:], func(l *layer) bool { return l.pool.Call().Exists() }) {
		for _, l := range all {
			l.pool.Warm(ctx) // side by side
		}
	}
	return all, err
}

// layerOf returns a layer that [Store.layers] has opened.
func (s *Store) layerOf(scope fact.Scope) *layer {
	s.private.mu.Lock()
	defer s.private.mu.Unlock()
	return map[fact.Scope]*layer{fact.Team: s.layer, fact.Global: s.private.global, fact.Personal: s.private.personal}[scope]
}

// stores begins a request that may use any layer that s can reach.
func (s *Store) stores(ctx context.Context) (stores judge.Stores, err error) {
	layers, err := s.layers(ctx)
	for _, l := range layers {
		stores = append(stores, l.pool.Call())
	}
	return stores, err
}

// sources begins a request that only reads.
func (s *Store) sources(ctx context.Context) ([]*store.Call, error) {
	stores, err := s.stores(ctx)
	if err != nil || s.scopes == nil || cmp.Or(s.scopes.Read, fact.All) == fact.All {
		return stores, err
	}
	only, err := stores.In(s.scopes.Read)
	return []*store.Call{only}, err
}

// acrossLayers is [request] for one that may use any layer that s can reach.
func acrossLayers[R any, P result[R]](ctx context.Context, s *Store, do func(judge.Stores) (R, error)) (r R, err error) {
	stores, err := s.stores(ctx)
	if err == nil {
		r, err = do(stores)
	}
	P(&r).Add(store.Notices(stores).Notices...)
	return r, err
}

// writeTo is [request] for a write that goes to usual, unless the scopes say otherwise.
func writeTo[R any, P result[R]](ctx context.Context, s *Store, usual fact.Scope, do func(*store.Call) (R, error)) (R, error) {
	return acrossLayers[R, P](ctx, s, func(stores judge.Stores) (r R, err error) {
		call, err := s.target(ctx, stores, usual)
		if err != nil {
			return r, err
		}
		return do(call)
	})
}

// writeAbout is writeTo for a write that names facts, and usually goes where they are.
func writeAbout[R any, P result[R]](ctx context.Context, s *Store, ids []string, do func(*store.Call) (R, error)) (R, error) {
	return acrossLayers[R, P](ctx, s, func(stores judge.Stores) (r R, err error) {
		homes, err := stores.Homes(ctx, ids)
		var call *store.Call
		switch {
		case err != nil:
		case !homes[fact.Personal] && !homes[fact.Global]:
			call, err = s.target(ctx, stores, fact.Team)
		case len(homes) == 1 && homes[fact.Global] && !s.scopes.Agent && s.scopes.Write != fact.Personal:
			call, err = stores.In(fact.Global)
		default:
			call, err = stores.In(fact.Personal)
		}
		if err != nil {
			return r, err
		}
		return do(call)
	})
}

// target returns the store for a write that goes to usual, unless the scopes say otherwise.
func (s *Store) target(ctx context.Context, stores judge.Stores, usual fact.Scope) (*store.Call, error) {
	if s.scopes == nil {
		return stores[0], nil
	}
	to := cmp.Or(s.scopes.Write, usual)
	if s.scopes.Agent && s.scopes.Write != fact.Team {
		to = fact.Personal
	}
	switch variable := process.Disposable(); {
	case to == fact.All:
		return nil, fault.Usage("a write goes to one layer, not to all").Next("choose team, personal or global")
	case to == fact.Personal && s.scopes.Write != fact.Personal && variable != "":
		return nil, fault.Usage("nothing was written: %s is set, so this clone will be thrown away, and personal memory with it", variable).
			Next("to write to the team's store, for review in a pull request, give --scope team or set ENGRAM9_SCOPE=team")
	case to == fact.Personal && !slices.ContainsFunc(stores, func(c *store.Call) bool { return c.Scope() == to }):
		return s.firstPersonal(ctx, stores[0])
	}
	return stores.In(to)
}

// firstPersonal makes a repository of a store that is in none, as its first write would, since personal memory lives in one.
func (s *Store) firstPersonal(ctx context.Context, team *store.Call) (*store.Call, error) {
	err := team.Hold(func(st *store.Store) error {
		_, err := st.Write(ctx, store.Change{Kind: store.Init})
		return err
	})
	stores, openErr := s.stores(ctx)
	if err = cmp.Or(err, openErr); err != nil {
		return nil, err
	}
	return stores.In(fact.Personal)
}

// hidePrivateIDs makes texts fit for the team's log. It looks in the user's own layers whatever
// the scopes of s, since an agent may have been served an id by a hook and cite it to a server.
func (s *Store) hidePrivateIDs(ctx context.Context, texts ...*string) error {
	stores, err := s.With(Scopes{}).stores(ctx)
	if err != nil {
		return err
	}
	return stores.HidePrivateIDs(ctx, texts...)
}
