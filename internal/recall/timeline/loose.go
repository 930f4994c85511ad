package timeline

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/recall/tense"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// How well loose words name a belief.
const (
	unnamed   = iota
	byMost    // most of them are in it
	byText    // all are
	byPart    // all are in its subject
	byKey     // all are in its subject and key
	bySubject // they are its subject's name
)

// A guess is a subject, or one belief of it, that loose words may mean.
type guess struct {
	cache.Match
	fit int
}

func (g guess) whole() bool { return g.fit == bySubject || g.fit == byPart }

// String returns a name for g that leaves no doubt.
func (g guess) String() string {
	if g.whole() {
		return g.Subject
	}
	return g.Subject + " " + g.Key
}

func fit(m cache.Match, words string) int {
	switch {
	case m.IsNote() || m.Name == m.Page:
	case coverage(m.Subject, words) == 1 && coverage(words, path.Base(m.Subject)) == 1:
		return bySubject
	case coverage(m.Subject, words) == 1:
		return byPart
	case coverage(m.Subject+" "+m.Key, words) == 1:
		return byKey
	case coverage(about(m.Event), words) == 1:
		return byText
	case coverage(about(m.Event), words) > 0.5:
		return byMost
	}
	return unnamed
}

// loosely returns the story that words describe, such as "the api's port".
func loosely(tx *cache.Tx, name string, now time.Time) (Story, error) {
	words := tense.Topic(name)
	question := rank.Parse(words, now)
	matches, err := rank.Best(tx, rank.Query{Question: question, Now: now, Limit: spare, Past: true})
	if err != nil {
		return Story{}, err
	}
	var best []guess
	for _, m := range matches {
		switch g := (guess{m, fit(m, words)}); {
		case g.fit == unnamed:
		case len(best) == 0 || g.fit > best[0].fit:
			best = []guess{g}
		case g.fit == best[0].fit && !slices.ContainsFunc(best, func(o guess) bool { return naming.Key(o.String()) == naming.Key(g.String()) }):
			best = append(best, g)
		}
	}
	if len(best) == 0 || len(question.Keywords) == 0 {
		return Story{}, unknown(tx, name)
	}
	g := best[0]
	// Texts have their rank to decide between them. Names have nothing.
	if len(best) > 1 && g.fit > byText {
		var names []string
		for _, o := range best {
			names = append(names, wording.Quote(o.String()))
		}
		slices.Sort(names)
		return Story{}, fault.Usage("%q could mean more than one thing", name).Next("name one of %s", wording.List(names, 5))
	}
	story := Story{Subject: g.Subject, Loose: true}
	if g.whole() {
		story.Beliefs, err = ofSubject(tx, naming.Slug(g.Subject))
		return story, err
	}
	cluster, err := tx.Beliefs.Around(g.Name)
	i := slices.IndexFunc(cluster, func(b *compiler.Belief) bool { return b.Name == g.Name })
	if i < 0 {
		return Story{}, cmp.Or(err, unknown(tx, name))
	}
	story.Fact = cluster[i]
	story.Beliefs = lineage(cluster, func(b *compiler.Belief) bool {
		return b == story.Fact || b.Slug == story.Fact.Slug && keyOf(b) != "" && keyOf(b) == keyOf(story.Fact)
	})
	return story, nil
}
