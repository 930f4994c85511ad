package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store/cache"
)

// maxMeanings is how many texts one write may embed, and how many searches it may make.
const maxMeanings = 256

// Meaning compares the statements of a write by what they mean. A likeness is on the
// scale of [embedding.Scale], whatever the model.
//
// It may have no answer: if there is no model or that fails, or once the write has used
// up [maxMeanings]. Judge by words then. Whatever is decided by it must be recorded in
// an event, since a teammate may have another model, or none.
type Meaning struct {
	p        *Planner
	ctx      context.Context    // of the write
	embedder embedding.Embedder // nil if there is none, or it has failed
	failed   func(error)

	scale    embedding.Scale
	vectors  map[string]embedding.Vector // by text
	kept     int                         // those of vectors that do not count towards maxMeanings
	searches int
}

// Use gives m a model, which may be nil. If that fails, failed is called once.
func (m *Meaning) Use(ctx context.Context, e embedding.Embedder, failed func(error)) {
	m.ctx, m.embedder, m.failed = ctx, e, failed
}

// Expect embeds some texts together, which is quicker than one at a time.
func (m *Meaning) Expect(texts ...string) {
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return m.vectors[text] != nil })
	if texts = texts[:min(len(texts), maxMeanings+m.kept-len(m.vectors))]; m.embedder != nil && len(texts) > 0 {
		m.embed(texts)
	}
}

// Keep is [Meaning.Expect] for texts that later writes will need too. Their vectors stay
// in the cache, and it is for the caller to bound their number. It reports whether there is a model.
func (m *Meaning) Keep(texts ...string) bool {
	if m.embedder == nil {
		return false
	}
	space, before := m.embedder.Space(), len(m.vectors)
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		if m.vectors[text] == nil {
			vector, err := m.p.Cache.Vectors.Of(space, text)
			if m.p.Check(err); vector != nil {
				m.vectors[text] = vector
			}
		}
		return m.vectors[text] != nil
	})
	if len(missing) > 0 || len(m.vectors) > before {
		m.p.Check(m.p.Cache.Vectors.Put(space, missing, m.embed(missing)))
	}
	m.kept += len(m.vectors) - before
	return m.embedder != nil
}

// embed notes the vectors of some texts, and returns them unless the model fails.
func (m *Meaning) embed(texts []string) (vectors []embedding.Vector) {
	var err error
	if len(texts) > 0 {
		vectors, err = m.embedder.Statements(m.ctx, texts)
	}
	if err == nil {
		m.scale, err = m.embedder.Scale(m.ctx)
	}
	if err != nil {
		m.embedder = nil
		m.failed(err)
		return nil
	}
	for i, v := range vectors {
		m.vectors[texts[i]] = v
	}
	return vectors
}

// Vector returns a text's vector, or else an empty one.
func (m *Meaning) Vector(text string) embedding.Vector {
	m.Expect(text)
	return m.vectors[text]
}

// Likeness returns how alike two texts are, and whether that is known.
func (m *Meaning) Likeness(a, b string) (likeness float64, known bool) {
	m.Expect(a, b)
	return m.Known(a, b), m.has(a) && m.has(b)
}

// Known returns how alike two texts are if both have been embedded, and else 0.
func (m *Meaning) Known(a, b string) float64 {
	if x, y := m.vectors[a], m.vectors[b]; len(x) > 0 && len(y) > 0 {
		return m.scale.Likeness(embedding.Cosine(x, y))
	}
	return 0
}

func (m *Meaning) has(text string) bool { return len(m.vectors[text]) > 0 }

// A Near is a current fact, and its likeness to a text.
type Near struct {
	*compiler.Belief
	Likeness float64
}

// Nearest returns up to limit current facts that keep accepts, nearest to text first, however
// far that is. They are from every layer in view, where a fact with a key is read with that and
// its subject, unless it says them. This write's own facts count too, if their texts have been embedded.
func (m *Meaning) Nearest(text string, limit int, keep func(*event.Event) bool) (nearest []Near) {
	vector := m.Vector(text)
	if m.searches++; len(vector) == 0 || m.embedder == nil || m.searches > maxMeanings {
		return nil
	}
	wanted := func(e *event.Event) bool { return e != nil && e.Kind == event.Fact && keep(e) }
	// Some may have been replaced by this write, or in another layer.
	matches, err := m.p.Cache.Matches.Nearest(m.embedder.Space(), vector, m.scale, 2*limit, func(m cache.Match) bool { return wanted(m.Event) })
	m.p.Check(err)
	for _, match := range matches {
		nearest = append(nearest, Near{m.p.Beliefs.Named(match.Name), match.Likeness})
	}
	for _, e := range m.p.Events {
		if own := m.vectors[e.Content]; len(own) > 0 && wanted(e) {
			nearest = append(nearest, Near{m.p.Beliefs.Holding(e), m.scale.Likeness(embedding.Cosine(vector, own))})
		}
	}
	slices.SortStableFunc(nearest, func(a, b Near) int { return cmp.Compare(b.Likeness, a.Likeness) })
	seen := make(map[*compiler.Belief]bool)
	nearest = slices.DeleteFunc(nearest, func(n Near) bool {
		again := seen[n.Belief]
		seen[n.Belief] = true
		return again || n.Belief == nil || !n.IsCurrent()
	})
	return nearest[:min(len(nearest), limit)]
}
