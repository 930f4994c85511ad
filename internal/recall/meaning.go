package recall

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// What a read that must not wait spends on meaning. It leaves any more to another process.
const (
	briefTexts = 4
	briefTime  = time.Second
)

// A meaning is a question as a model has it.
type meaning struct {
	embedder embedding.Embedder
	vector   embedding.Vector
	scale    embedding.Scale
	hurried  bool // the read must not wait

	near     map[*cache.Tx]rank.Near
	backlog  backlog // what the last search found worth waiting for
	caughtUp bool    // as far as this read will
	lagging  bool    // the last search went on without some vectors
}

// A backlog is where texts are waiting for their vectors.
type backlog struct {
	layers   map[fact.Scope]bool
	followed string // the folder of the repository's index, if there too
	digests  string // likewise, of the index of digests
}

var errBacklog = errors.New("some texts are waiting for their vectors")

// readFor is [readAll] for a request, which view gets with its meaning if a model can give that. Should
// a search find texts without vectors, it embeds as many as a reader would wait for, and view runs again.
func readFor[T any](ctx context.Context, r Reader, q request, view func([]snapshot, request) (T, error)) (T, error) {
	search := func(q request) (T, error) {
		open := readAll[T]
		if q.inThePast() { // the repository is followed only as it stands
			open = read[T]
		}
		return open(ctx, r.Sources, func(sources []snapshot) (T, error) { return view(sources, q) })
	}
	if strings.TrimSpace(q.Question) == "" {
		return search(q)
	}
	first := r.Sources[0]
	m := &meaning{embedder: first.Embedder(), hurried: first.Behind() != nil}
	if m.embedder == nil {
		return search(q)
	}
	if err := m.read(ctx, q.Question); err != nil {
		first.Notify(store.WithoutMeaning(err))
		return search(q)
	}
	q.meaning = m
	result, err := search(q)
	var failure error
	if errors.Is(err, errBacklog) {
		work, cancel := m.patience(ctx)
		defer cancel()
		failure, m.caughtUp = r.embed(work, m.embedder, m.backlog, new(store.BriefEmbedding)), true
		result, err = search(q)
	}
	const lagging = "some texts have no embedding yet, so only their words can match"
	switch {
	case !m.lagging:
	case m.hurried:
		first.Behind()()
	case failure != nil:
		first.Notify(fault.New(lagging+": %w", failure).Next("%s", fault.Hint(failure)))
	default:
		first.Notify(fault.New(lagging).Next(`"engram9 compile" embeds them all`))
	}
	return result, err
}

func (m *meaning) patience(ctx context.Context) (context.Context, context.CancelFunc) {
	if m.hurried {
		return context.WithTimeout(cache.Impatient(ctx), briefTime)
	}
	return ctx, func() {}
}

func (m *meaning) read(ctx context.Context, question string) (err error) {
	ctx, cancel := m.patience(ctx)
	defer cancel()
	if m.vector, err = m.embedder.Question(ctx, question); err == nil {
		m.scale, err = m.embedder.Scale(ctx)
	}
	return err
}

// nearIn returns the documents of the i'th source that are near in meaning: none, if m is nil.
func (m *meaning) nearIn(sources []snapshot, i int) (rank.Near, error) {
	if m == nil {
		return rank.Near{}, nil
	} else if near, ok := m.near[sources[i].tx]; ok {
		return near, nil
	}
	m.backlog, m.lagging = backlog{layers: make(map[fact.Scope]bool)}, false
	neighbours := make([][]embedding.Neighbour, len(sources))
	for i, s := range sources {
		vectors := s.tx.Vectors
		if s.followed() && s.repo.Dir == "" { // it has nowhere to keep any
			continue
		} else if s.followed() {
			vectors = s.tx.Followed().Vectors()
		} else if s.digests() {
			vectors = s.tx.SessionVectors()
		}
		all, waiting, err := vectors.Neighbours(m.embedder.Space(), m.vector, m.scale)
		if err != nil {
			return rank.Near{}, err
		}
		neighbours[i], m.lagging = all, m.lagging || waiting > 0
		switch {
		case waiting == 0 || m.caughtUp || m.hurried && waiting > briefTexts:
		case !s.indexed():
			m.backlog.layers[s.name] = true
		case waiting > embedding.Batch: // its texts are long
		case s.digests():
			m.backlog.digests = sessions.Of(s.store.Folder).IndexDir()
		default:
			m.backlog.followed = s.repo.Dir
		}
	}
	if len(m.backlog.layers) > 0 || m.backlog.followed+m.backlog.digests != "" {
		return rank.Near{}, errBacklog
	}
	m.near = make(map[*cache.Tx]rank.Near)
	for i, near := range rank.NearOf(neighbours...) {
		m.near[sources[i].tx] = near
	}
	return m.near[sources[i].tx], nil
}

// Embed gives every text its vector, if there is a model.
func (r Reader) Embed(ctx context.Context) error {
	e := r.Sources[0].Embedder()
	if e == nil {
		return nil
	}
	all, err := readAll(ctx, r.Sources, func(sources []snapshot) (backlog, error) {
		all := backlog{layers: make(map[fact.Scope]bool)}
		for _, s := range sources {
			if all.layers[s.name] = true; s.followed() {
				all.followed = s.repo.Dir
			} else if s.digests() {
				all.digests = sessions.Of(s.store.Folder).IndexDir()
			}
		}
		return all, nil
	})
	if err == nil {
		err = r.embed(ctx, e, all, nil)
	}
	if err != nil {
		return fault.New("not every text has its embedding: %w", err).Next("%s", fault.Hint(err))
	}
	return nil
}

// embed works a backlog off, within the budget of a [store.Embedding].
func (r Reader) embed(ctx context.Context, e embedding.Embedder, b backlog, budget *int) (err error) {
	work := store.Embedding{Embedder: e, Budget: budget, Progress: r.Sources[0].Progress}
	for _, source := range r.Sources {
		if b.layers[source.Scope()] && source.Exists() {
			err = cmp.Or(err, source.Borrow(ctx, func(s *store.Store) error { return work.OfStore(ctx, s) }))
		}
	}
	if b.digests != "" {
		err = cmp.Or(err, work.OfSessions(ctx, b.digests))
	}
	if b.followed != "" {
		err = cmp.Or(err, work.OfFollowed(ctx, b.followed))
	}
	if work.Refused > 0 {
		r.Sources[0].Notify(fault.New("the embedding endpoint refused %s, which only words will find", wording.Count(work.Refused, "text")))
	}
	return cmp.Or(work.Failure, err)
}
