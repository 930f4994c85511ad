package memory

import (
	"context"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
)

// A Query asks what is known.
type Query struct {
	Question string    // in plain words
	Path     string    // only what is about this folder, FILE or FILE#Symbol; the question may then be empty
	Limit    int       // the most hits to return; 8 if zero
	AsOf     time.Time // ask what was true then, rather than now
	KnownAt  time.Time // go by what had been recorded by then
	Explain  bool      // give each hit its signals
	Answer   bool      // also answer the question: by the store's model if it has one, else by quotation
}

// Recalled holds the answers to a query.
type Recalled struct {
	Hits         []Hit         `json:"hits"`           // best first
	Time         *fact.Reading `json:"time,omitempty"` // set if the timeline answered
	*fact.Answer               // if one was asked for
	notice.List
}

// A Hit is a fact, a note or an authored page that a search found.
type Hit = fact.Hit

// Recall returns the current facts that best answer a question.
func (s *Store) Recall(ctx context.Context, q Query) (Recalled, error) {
	switch {
	case strings.TrimSpace(q.Question) == "" && q.Path == "":
		return Recalled{}, fault.Usage("the question is empty").Next(`ask one, as in: engram9 recall "Which port does the API use?"`)
	case q.Path != "" && !q.KnownAt.IsZero():
		return Recalled{}, fault.Usage("--path cannot go with --known-at").Next("use --as-of, or leave one out")
	case q.Limit < 0:
		return Recalled{}, fault.Usage("the limit is %d", q.Limit).Next("ask for at least one fact")
	}
	return reading(ctx, s, func(r recall.Reader) (Recalled, error) {
		found, err := r.Recall(ctx, recall.Query{
			Question: q.Question, Path: q.Path, Limit: q.Limit, AsOf: q.AsOf, KnownAt: q.KnownAt, Explain: q.Explain, Answer: q.Answer,
		})
		return Recalled{Hits: found.Hits, Time: found.Time, Answer: found.Answer}, err
	})
}

// Embed gives every fact, and the followed text, its embedding, if a model has been pulled or the environment
// names one. Recall embeds a few by itself, so this is for a store that has gained many.
func (s *Store) Embed(ctx context.Context) error {
	_, err := reading(ctx, s, func(r recall.Reader) (notice.List, error) { return notice.List{}, r.Embed(ctx) })
	return err
}

// reading is [request] for one that only reads, in the layers that the scopes of s choose.
func reading[R any, P result[R]](ctx context.Context, s *Store, do func(recall.Reader) (R, error)) (r R, err error) {
	sources, err := s.sources(ctx)
	if err != nil {
		return r, err
	}
	r, err = do(recall.Reader{Sources: sources, Model: s.models.Query})
	P(&r).Add(store.Notices(sources).Notices...)
	return r, err
}
