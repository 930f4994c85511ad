package store

import (
	"context"
	"slices"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store/cache"
)

// An Embedding is the work of giving a cache's documents their vectors.
type Embedding struct {
	Embedder embedding.Embedder
	// Budget, unless it is nil, is the bytes of text that may yet be embedded. It can be shared.
	Budget   *int
	Progress func(task string, done, total int) // may be nil

	Refused int   // how many texts the model would not embed
	Failure error // the model's, which ends the work. Its methods return only a cache's.
}

// What a text counts for in a budget: a model has a cost for each, and reads only the start.
const leastText, mostText = 256, 1024

// OfStore embeds the documents of a store. It cannot be called inside a transaction.
func (e *Embedding) OfStore(ctx context.Context, s *Store) error {
	if s.Private() { // only a read has it heed what the other layers have purged
		if err := s.Read(ctx, Quick, func(*cache.Tx) error { return nil }); err != nil {
			return err
		}
	}
	return e.run(ctx, func(write func(*cache.Vectors) error) error {
		return s.Annotate(ctx, func(tx *cache.Tx) error { return write(tx.Vectors) })
	})
}

// OfFollowed embeds the documents of the index of a repository, which is in dir.
func (e *Embedding) OfFollowed(ctx context.Context, dir string) error {
	return e.ofIndex(ctx, dir, func(tx *cache.Tx) *cache.Vectors { return tx.Followed().Vectors() })
}

// OfSessions embeds the documents of the index of digests, which is in dir.
func (e *Embedding) OfSessions(ctx context.Context, dir string) error {
	return e.ofIndex(ctx, dir, (*cache.Tx).SessionVectors)
}

func (e *Embedding) ofIndex(ctx context.Context, dir string, vectors func(*cache.Tx) *cache.Vectors) error {
	db, err := cache.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer db.Close()
	return e.run(ctx, func(write func(*cache.Vectors) error) error {
		return db.Update(ctx, func(tx *cache.Tx) error { return write(vectors(tx)) })
	})
}

// run embeds the newest documents first. It holds no lock while the model works.
func (e *Embedding) run(ctx context.Context, update func(func(*cache.Vectors) error) error) error {
	space := e.Embedder.Space()
	var waiting []int32
	if err := update(func(vs *cache.Vectors) (err error) {
		waiting, err = vs.Waiting(space)
		return err
	}); err != nil {
		return err
	}
	slices.Reverse(waiting)
	for done := 0; done < len(waiting) && e.Failure == nil; done += embedding.Batch {
		if e.Progress != nil {
			e.Progress("Embedding", done, len(waiting))
		}
		var texts []string
		var vectors []embedding.Vector
		link := func(vs *cache.Vectors) (err error) {
			if err = vs.Put(space, texts, vectors); err == nil {
				texts, err = vs.Link(space, waiting[done:min(done+embedding.Batch, len(waiting))])
			}
			vectors = nil // as it may run again
			return err
		}
		if err := update(link); err != nil || len(texts) > 0 && !e.afford(texts) {
			return err
		} else if len(texts) == 0 {
			continue
		}
		vectors, e.Failure = e.Embedder.Statements(ctx, texts)
		for _, v := range vectors {
			if v.Refused() {
				e.Refused++
			}
		}
		if err := update(link); err != nil {
			return err
		}
	}
	return nil
}

// afford takes texts out of the budget, unless that is spent.
func (e *Embedding) afford(texts []string) bool {
	if e.Budget == nil || *e.Budget <= 0 {
		return e.Budget == nil
	}
	for _, text := range texts {
		*e.Budget -= min(max(len(text), leastText), mostText)
	}
	return true
}

// BriefEmbedding is a budget that takes a second or two, for work that someone is waiting on.
const BriefEmbedding = 256 * leastText

// WithoutMeaning words the notice that a model has failed.
func WithoutMeaning(err error) *fault.Error {
	return fault.New("going on without embeddings: %w", err).Next("%s", fault.Hint(err))
}

// working returns the model that find does, or nil if there is none that works.
func working(find func() (embedding.Embedder, error), notify func(*fault.Error)) embedding.Embedder {
	if find == nil {
		return nil
	}
	e, err := find()
	if err != nil {
		notify(WithoutMeaning(err))
		return nil
	}
	return e
}

// Embedder returns the model of meaning, or nil.
func (c *Call) Embedder() embedding.Embedder { return working(c.pool.opts.Embedder, c.Notify) }

// Behind is [Store.Behind].
func (c *Call) Behind() func() { return c.pool.opts.Behind }

// EmbedderForWrite returns the model of meaning, or nil. It first embeds a batch of
// whatever is waiting in the layers that the store's writes are judged by.
func (s *Store) EmbedderForWrite(ctx context.Context) embedding.Embedder {
	e := working(s.embedder, s.Notify)
	if e == nil {
		return nil
	}
	work := Embedding{Embedder: e, Budget: new(embedding.Batch * leastText)}
	ctx = cache.WithPatience(ctx, time.Second)
	if s.attach(ctx) == nil && s.Established() {
		work.OfStore(ctx, s) // what is wrong with a store is for the write to report
	}
	for _, p := range s.wider {
		if call := p.Call(); call.Exists() {
			call.Borrow(ctx, func(wider *Store) error { return work.OfStore(ctx, wider) })
		}
	}
	if work.Failure != nil {
		s.Notify(WithoutMeaning(work.Failure))
		return nil
	}
	return e
}
