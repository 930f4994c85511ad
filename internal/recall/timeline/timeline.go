// Package timeline picks out the beliefs that tell the story of a subject or of
// one fact, and answers questions about the past from them.
package timeline

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// ErrUnknown means that a name matches nothing in the log.
var ErrUnknown = errors.New("no subject or id")

// minSuffix keeps an unknown subject such as "db" from being taken for the end
// of some id.
const minSuffix = 4

// A Story is the beliefs that a name stands for.
type Story struct {
	Subject string
	Beliefs []*compiler.Belief // oldest first
	Loose   bool               // the name was no subject or id, and was matched by its words
	Fact    *compiler.Belief   // what those led to, unless a whole subject

	Guesses map[*compiler.Belief]fact.Guess // for each belief whose Successor is only a guess
}

// Of returns the story of a subject or the end of one, a page, an ingested
// document, an id or the end of one, or else of what name's words describe.
func Of(tx *cache.Tx, name string, now time.Time) (s Story, err error) {
	name = strings.TrimSpace(name)
	slug, err := findSubject(tx, name)
	if err != nil {
		return Story{}, err
	}
	if slug != "" {
		s.Beliefs, err = ofSubject(tx, slug)
	} else if s.Beliefs, err = ofID(tx, name); errors.Is(err, cache.ErrUnknownID) {
		s, err = loosely(tx, name, now)
	}
	if err != nil {
		return Story{}, err
	}
	for _, b := range s.Beliefs {
		if s.Subject == "" && (slug == "" || b.Slug == slug) {
			s.Subject = b.Subject
		} else if s.Subject == "" && filedUnder(b, slug) {
			s.Subject = b.PageSubject()
		}
	}
	err = s.followGuesses(tx)
	s.Beliefs = oldestFirst(s.Beliefs)
	return s, err
}

func findSubject(tx *cache.Tx, name string) (string, error) {
	slug := naming.Slug(name)
	if _, inWiki, _ := strings.Cut(name, "wiki/"); naming.ValidPage(cmp.Or(inWiki, name)) {
		slug = naming.SlugOf(cmp.Or(inWiki, name))
	}
	if ingest.IsDocument(name) {
		sections, err := tx.Log.From(name + "#")
		if err != nil {
			return "", err
		}
		if len(sections) > 0 && sections[0].Is(event.ShapeSection) {
			slug = naming.Slug(sections[0].Subject)
		}
	}
	pages, err := tx.Pages.Named(slug)
	var slugs []string
	for _, p := range pages {
		if p.Slug == slug {
			return slug, nil
		}
		slugs = append(slugs, p.Slug)
	}
	slices.Sort(slugs)
	switch slugs = slices.Compact(slugs); len(slugs) {
	case 0:
		// A subject has no page if all its facts were purged, or are filed under a topic.
		beliefs, beliefsErr := tx.Beliefs.Of(slug)
		if !slices.ContainsFunc(beliefs, func(b *compiler.Belief) bool { return b.Slug == slug }) {
			slug = ""
		}
		return slug, cmp.Or(err, beliefsErr)
	case 1:
		return slugs[0], nil
	}
	return "", fault.Usage("more than one subject is called %q", name).Next("name one of %s", wording.List(slugs, 5))
}

// ofSubject includes what its statements replaced or gave way to on other pages.
func ofSubject(tx *cache.Tx, slug string) ([]*compiler.Belief, error) {
	cluster, err := tx.Beliefs.Of(slug)
	joined := kinship(cluster)
	for b := range joined {
		// Another document's sections are that document's own story.
		joined[b] = slices.DeleteFunc(joined[b], func(o *compiler.Belief) bool { return o.Is(event.ShapeSection) })
	}
	return joined.reach(cluster, func(b *compiler.Belief) bool { return b.Slug == slug || filedUnder(b, slug) }), err
}

func filedUnder(b *compiler.Belief, slug string) bool {
	return b.Path != "" && naming.Slug(b.PageSubject()) == slug
}

func ofID(tx *cache.Tx, id string) ([]*compiler.Belief, error) {
	named, err := tx.Beliefs.Resolve(id)
	exact, exactErr := tx.Log.WithID(id)
	if err = cmp.Or(exactErr, err); errors.Is(err, cache.ErrUnknownID) || len(id) < minSuffix && len(exact) == 0 {
		return nil, cache.ErrUnknownID
	} else if err != nil {
		return nil, err
	}
	names := []string{named.Name}
	if named.Status == compiler.Extracted {
		if names, err = tx.Log.Citing(named.Name); err != nil {
			return nil, err
		}
	}
	var all []*compiler.Belief
	for _, name := range names {
		cluster, err := tx.Beliefs.Around(name)
		if err != nil {
			return nil, err
		}
		for _, b := range lineage(cluster, func(b *compiler.Belief) bool { return slices.Contains(b.Names(), name) }) {
			if !slices.ContainsFunc(all, func(o *compiler.Belief) bool { return o.Name == b.Name }) {
				all = append(all, b)
			}
		}
	}
	return all, nil
}

// lineage returns the chosen beliefs with all that are joined to them by
// supersession or conflict.
func lineage(cluster []*compiler.Belief, chosen func(*compiler.Belief) bool) chain {
	joined := kinship(cluster)
	for _, b := range cluster {
		if b.Conflict != nil { // the first stands for all, or a large conflict would cost its square
			joined.join(b, b.Conflict[0])
		}
	}
	return joined.reach(cluster, chosen)
}

// kinship returns, for each belief, those that it replaces or that replace it.
func kinship(cluster []*compiler.Belief) links {
	byName := make(map[string]*compiler.Belief)
	for _, b := range cluster {
		for _, s := range b.Statements {
			byName[s.ID], byName[s.Name] = b, b
		}
	}
	joined := make(links)
	for _, b := range cluster {
		for _, s := range b.Statements {
			for _, name := range slices.Concat(s.Supersedes, s.SupersededBy) {
				joined.join(b, byName[name])
			}
		}
	}
	return joined
}

// reach returns the beliefs that l leads to from the chosen, in cluster's order.
func (l links) reach(cluster chain, chosen func(*compiler.Belief) bool) chain {
	reached := make(map[*compiler.Belief]int)
	for _, b := range cluster.where(chosen) {
		l.label(reached, b, 1)
	}
	return cluster.where(func(b *compiler.Belief) bool { return reached[b] != 0 && b.Status != compiler.Extracted })
}

// unknown suggests the subjects that name may have meant.
func unknown(tx *cache.Tx, name string) error {
	problem := fault.New("%w %q", ErrUnknown, name).Next(`"engram9 recall" finds facts by their words`)
	pages, err := tx.Pages.All()
	if err != nil {
		return err
	}
	var near []string
	slug := naming.Slug(name)
	for _, p := range pages {
		related := strings.Contains(p.Slug, slug) || strings.Contains("-"+slug+"-", "-"+p.Slug+"-")
		if related && !slices.Contains(near, p.Subject) && len(near) < 50 {
			near = append(near, p.Subject)
		}
	}
	if len(near) > 0 {
		problem.Next("did you mean %s?", wording.List(near, 4))
	}
	return problem
}
