package recall

import (
	"context"
	"slices"
	"sync"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// A Reader serves one request.
type Reader struct {
	// Sources are the stores to read, the one that most people share first. That one alone
	// has pages, and is told of whatever concerns the whole read.
	Sources []*store.Call
	Model   model.Model // nil to answer by quotation
}

// A snapshot is a source as it stands for the length of one read.
type snapshot struct {
	name     fact.Scope
	store    *store.Store
	tx       *cache.Tx
	workTree func() *drift.Tree // nil outside git
	copies   func() *input.Copies

	layers    store.Layers    // the stores that are read with it, itself included
	peers     []snapshot      // theirs, in the same order
	together  *cache.Tx       // tx, with the beliefs that they add up to
	forgotten map[string]bool // its facts that were found, and that another layer withholds
	repo      *repository     // nil unless it is read too; see [readAll]

	onDisk  map[string]logfile.State // of the log files that the check has looked at
	lessons func(id string) bool     // reports whether one is ineligible; nil until first needed
	planner *plan.Planner            // that lessons reads through
}

func (s *snapshot) layer() store.Layer { return store.Layer{Scope: s.name, Store: s.store, Tx: s.tx} }

// home returns the widest layer that has b.
func (s *snapshot) home(b *compiler.Belief) (*snapshot, error) {
	i, err := s.layers.Home(b)
	return &s.peers[i], err
}

// read runs view with all of sources open. If a cache turns out to be damaged, view runs again.
func read[T any](ctx context.Context, sources []*store.Call, view func([]snapshot) (T, error)) (result T, err error) {
	err = store.ReadLayers(ctx, sources, func(layers store.Layers) (err error) {
		code := sync.OnceValue(func() *drift.Tree { return drift.WorkTree(ctx, layers[0].Store, "") })
		copies := sync.OnceValue(func() *input.Copies { return input.CopiesOf(code(), layers[0].Store.Redactor()) })
		opened := make([]snapshot, len(layers))
		for i, l := range layers {
			opened[i] = snapshot{
				name: l.Scope, store: l.Store, tx: l.Tx, workTree: code, copies: copies, layers: layers, peers: opened,
				together: layers.Together(i), forgotten: map[string]bool{}, onDisk: map[string]logfile.State{},
			}
		}
		if result, err = view(opened); err == nil {
			opened[0].noteForgotten()
			err = noteBroken(opened)
		}
		return err
	})
	return result, err
}

// noteForgotten keeps a private retraction from hiding the team's fact silently.
func (s *snapshot) noteForgotten() {
	var ids []string
	for name := range s.forgotten {
		ids = append(ids, naming.Brief(name))
	}
	if slices.Sort(ids); len(ids) > 0 {
		s.store.Notify(fault.New("left out %s that the team has, and that you or your agent forgot: %s", wording.Count(len(ids), "fact"), wording.List(ids, 3)).
			Next(`"engram9 recall --scope team" shows what others are told`))
	}
}
