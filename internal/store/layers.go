package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// Private returns the pool of a private store in dir, as used from p's project. The store
// is made by its first write. Its writes are judged with the facts of wider in view.
func (p *Pool) Private(ctx context.Context, scope fact.Scope, dir func(*folder.Folder) string, wider ...*Pool) (private *Pool, err error) {
	err = p.Call().Borrow(ctx, func(team *Store) error {
		if dir(team.Folder) == "" {
			return nil
		}
		opts := p.opts
		opts.Create, opts.scope, opts.project, opts.wider = true, scope, new(*team.Folder), wider
		opts.Notify = oncePerFault(opts.Notify)
		private, err = OpenPool(ctx, dir(team.Folder), opts)
		return err
	})
	return private, err
}

// Scope says which layer of memory the store is.
func (c *Call) Scope() fact.Scope { return c.pool.first.Scope }

// Exists reports whether the store has been made. The team's always counts as made.
func (c *Call) Exists() bool {
	if c.Scope() == fact.Team {
		return true
	}
	// A folder that is closed to us may hide one. But many a service has a home that it cannot read.
	_, err := os.Lstat(c.pool.Dir())
	return err == nil || c.Scope() == fact.Personal && errors.Is(err, fs.ErrPermission)
}

// Notices returns what the calls of one request have had to tell.
func Notices(calls []*Call) (all notice.List) {
	for _, c := range calls {
		all.Add(c.Notices...)
	}
	return all
}

// A Layer is one store as it stands for the length of a read.
type Layer struct {
	Scope fact.Scope
	Store *Store
	Tx    *cache.Tx
}

// Layers are stores that are read together, the one that most people share first.
type Layers []Layer

// Logs returns their caches.
func (ls Layers) Logs() []*cache.Tx {
	all := make([]*cache.Tx, len(ls))
	for i, l := range ls {
		all[i] = l.Tx
	}
	return all
}

// Together returns the memory that they add up to, as [cache.Tx.Among] has it for the i'th.
func (ls Layers) Together(i int) *cache.Tx { return ls[i].Tx.Among(ls.Logs()) }

// Own returns what this layer alone makes of a belief of several, or nil if it has no part in it.
func (l Layer) Own(b *compiler.Belief) (*compiler.Belief, error) {
	for _, s := range b.Statements {
		cluster, err := l.Tx.Beliefs.Around(s.Name)
		if i := slices.IndexFunc(cluster, func(own *compiler.Belief) bool { return slices.Contains(own.Names(), s.Name) }); i >= 0 {
			return cluster[i], nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// Home returns the place of the widest layer that has b.
func (ls Layers) Home(b *compiler.Belief) (int, error) {
	var ids []string
	for _, s := range b.Statements {
		ids = append(ids, naming.BareID(s.ID))
	}
	for i, l := range ls[:len(ls)-1] {
		if has, err := l.Tx.Log.Has(ids...); len(has) > 0 || err != nil {
			return i, err
		}
	}
	return len(ls) - 1, nil
}

// ReadLayers runs view with several stores open. If a cache turns out to be damaged, view runs
// again. Beside the first, a private store that cannot be read is left out, with a notice.
func ReadLayers(ctx context.Context, calls []*Call, view func(Layers) error) error {
	var open func(opened Layers, rest []*Call) error
	open = func(opened Layers, rest []*Call) error {
		if len(rest) == 0 {
			return view(opened)
		}
		next := rest[0]
		var viewErr error
		read := func() error {
			return next.Read(opened.within(ctx), func(s *Store, tx *cache.Tx) error {
				viewErr = open(append(slices.Clip(opened), Layer{next.Scope(), s, tx}), rest[1:])
				return viewErr
			})
		}
		if len(opened) == 0 || next.Scope() == fact.Team {
			return read()
		}
		var err error
		if next.Try(ctx, func() error {
			if err = read(); errors.Is(err, viewErr) { // not this store's own failure
				return nil
			}
			return err
		}) {
			return err
		}
		return open(opened, rest[1:])
	}
	return open(nil, calls)
}

// EachLayer holds several stores in turn. It passes over the same ones as [ReadLayers] does.
func EachLayer(ctx context.Context, calls []*Call, use func(*Store) error) error {
	if err := calls[0].Hold(use); err != nil {
		return err
	}
	for _, c := range calls[1:] {
		c.Try(ctx, func() error { return c.Hold(use) })
	}
	return ctx.Err()
}

// InView runs view on tx, the store's own cache, together with those that its writes are judged by.
func (s *Store) InView(ctx context.Context, tx *cache.Tx, view func(Layers) error) error {
	calls := make([]*Call, len(s.wider))
	for i, p := range s.wider {
		calls[i] = p.Call()
	}
	return ReadLayers(ctx, calls, func(wider Layers) error { return view(append(slices.Clip(wider), Layer{s.Scope, s, tx})) })
}
