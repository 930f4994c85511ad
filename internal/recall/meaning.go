package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

const (
	maxNeighbours = 200
	recallBatches = 4 // of new texts that a recall embeds before it answers

	unembedded    = "some facts have no embedding yet, so only their words can match"
	checkEndpoint = "check the endpoint, or unset ENGRAM9_EMBED_MODEL"
)

// meaningOf returns a question's vector, and embeds a few of the texts that lack theirs.
// If there is no embedder, or it fails, there is none, and words alone decide.
func (r Reader) meaningOf(ctx context.Context, question string) embedding.Vector {
	if r.Embedder == nil || strings.TrimSpace(question) == "" {
		return nil
	}
	asked, err := r.Embedder.Embed(ctx, []string{question})
	if err != nil {
		r.Sources[0].Notify(fault.New("going on without embeddings: %w", err).Next(checkEndpoint))
		return nil
	}
	for _, s := range r.Sources {
		if !readable(ctx, s) {
			continue
		}
		if whole, err := r.embed(ctx, s, recallBatches); err != nil {
			s.Notify(fault.New(unembedded+": %w", err).Next(checkEndpoint))
		} else if !whole {
			s.Notify(fault.New(unembedded).Next(`"engram9 compile" embeds them all`))
		}
	}
	return asked[0]
}

// readable keeps a private store's own fault from being blamed on the embedder.
func readable(ctx context.Context, s *store.Call) bool {
	return s.Scope() == fact.Team || s.Try(ctx, func() error { return s.Read(ctx, func(*store.Store, *cache.Tx) error { return nil }) })
}

// Embed gives every current fact its embedding, if there is an embedder.
func (r Reader) Embed(ctx context.Context) error {
	if r.Embedder == nil {
		return nil
	}
	for _, s := range r.Sources {
		if !readable(ctx, s) {
			continue
		}
		if _, err := r.embed(ctx, s, -1); err != nil {
			return fault.New("not every fact has its embedding: %w", err).Next(checkEndpoint)
		}
	}
	return nil
}

// embed gives vectors to at most some batches of the texts that lack one, and reports
// whether none is left. It holds no lock while it waits for the endpoint.
func (r Reader) embed(ctx context.Context, source *store.Call, batches int) (whole bool, err error) {
	var texts []string
	var vectors []embedding.Vector
	var failure error
	for space := r.Embedder.Space(); ; batches-- {
		var next []string
		err = source.Borrow(ctx, func(s *store.Store) error {
			return s.Annotate(ctx, func(tx *cache.Tx) (err error) {
				if err = tx.Vectors.Put(space, texts, vectors); err == nil {
					next, err = tx.Vectors.Unembedded(space, embedding.Batch)
				}
				return err
			})
		})
		if n := len(slices.DeleteFunc(vectors, func(v embedding.Vector) bool { return !v.Refused() })); n > 0 {
			source.Notify(fault.New("the embedding endpoint refused %s, which only words will find", wording.Count(n, "text")))
		}
		if texts, err = next, cmp.Or(err, failure); err != nil || len(texts) == 0 || batches == 0 {
			return len(texts) == 0, err
		}
		vectors, failure = r.Embedder.EmbedEach(ctx, texts)
	}
}
