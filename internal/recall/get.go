package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/follow"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// A Belief is an item, with what replaced it and what it is in conflict with.
type Belief struct {
	fact.Item
	SupersededBy string
	Conflicts    []fact.Ref
}

// Get returns the belief with an id, or a unique suffix of one, or else a followed section or commit.
func (r Reader) Get(ctx context.Context, id string) (Belief, error) {
	got, err := r.getRecorded(ctx, id)
	if _, said := sessions.Named(id); said && errors.Is(err, cache.ErrUnknownID) {
		got, err = r.getSaid(ctx, id, err)
		r.noteServed(ctx, "", got.ID)
	} else if errors.Is(err, cache.ErrUnknownID) && follow.MayName(id) {
		return r.getFollowed(ctx, id, err)
	}
	return got, err
}

func (r Reader) getRecorded(ctx context.Context, id string) (Belief, error) {
	return read(ctx, r.Sources, func(sources []snapshot) (got Belief, err error) {
		s := &sources[0]
		b, err := s.together.Beliefs.Resolve(id)
		if err != nil {
			return got, err
		}
		rivals := slices.DeleteFunc(slices.Clone(b.Conflict), func(other *compiler.Belief) bool { return other == b })
		items, err := check(append(s.lookedUp(b), s.lookedUp(rivals...)...), purpose{now: time.Now()})
		if err != nil {
			return got, err
		}
		got = Belief{Item: items[0].Item, Conflicts: []fact.Ref{}}
		got.Credit = fact.CreditOf(b)
		for _, rival := range items[1:] {
			got.Conflicts = append(got.Conflicts, rival.Ref)
		}
		if b.Successor != nil {
			got.SupersededBy = b.Successor.Name
		}
		return got, nil
	})
}

// leastSuffix keeps a subject such as "db" or "cafe" from being taken for the end of an id.
const leastSuffix = 6

// Show is [Reader.Get] for a name that may also be a page's path or a subject.
func (r Reader) Show(ctx context.Context, name string) (Belief, error) {
	name = strings.TrimSpace(name)
	got, idErr := r.Get(ctx, name)
	if idErr == nil && (got.ID == name || len(name) >= leastSuffix) {
		return got, nil
	}
	page, err := read(ctx, r.Sources, func(layers []snapshot) (fact.Item, error) { return pagesNamed(layers, name) })
	switch {
	case err != nil || page.ID != "":
		return Belief{Item: page, Conflicts: []fact.Ref{}}, err
	case errors.Is(idErr, cache.ErrUnknownID):
		return got, fault.New("%w %q, and there is no such subject or page", cache.ErrUnknownID, name).Next(`"engram9 recall" searches by words, and shows ids`)
	}
	return got, idErr
}

// pagesNamed returns the page of a name as an item, which is zero if there is none. Any
// further page of that subject follows in its text, under a line that says whose it is.
func pagesNamed(layers []snapshot, name string) (it fact.Item, err error) {
	for i := range layers {
		s := &layers[i]
		pages, err := s.pagesNamed(name)
		for _, p := range pages {
			text, textErr := s.pageText(p)
			if err = cmp.Or(err, textErr); it.ID != "" {
				it.Text += fmt.Sprintf("\nAlso in %s memory, as %s:\n\n%s", s.name, p.Path, text)
				continue
			}
			it = fact.Item{
				Ref:  fact.Ref{ID: p.Path, Page: p.Path, Subject: p.Subject, Text: text},
				From: s.name, Status: compiler.Current, Flags: []string{},
			}
		}
		if err != nil {
			return fact.Item{}, err
		}
	}
	return it, nil
}

// pagesNamed returns the page at a path, which may lead to wiki/, or else those of a subject.
func (s *snapshot) pagesNamed(name string) ([]cache.Page, error) {
	_, inWiki, _ := strings.Cut(filepath.ToSlash(name), folder.Wiki+"/")
	if pages, err := s.tx.Pages.At([]string{name, inWiki}); len(pages) > 0 || err != nil || name == "" {
		return pages, err
	}
	slug := naming.Slug(name)
	pages, err := s.tx.Pages.Named(slug)
	if len(pages) == 0 && err == nil {
		return s.tx.Pages.Hosting(slug)
	}
	var slugs []string
	for _, p := range pages {
		slugs = append(slugs, p.Slug)
	}
	if slugs = slices.Compact(slices.Sorted(slices.Values(slugs))); len(slugs) < 2 {
		return pages, err
	} else if !slices.Contains(slugs, slug) {
		return nil, fault.Usage("more than one subject is called %q", name).Next("name one of %s", wording.List(slugs, 5))
	}
	return slices.DeleteFunc(pages, func(p cache.Page) bool { return p.Slug != slug }), err
}

const similarTerms = 32 // of a long text, those at its start

// Similar returns at most limit current facts that share half of f's words, or any word
// and its subject, nearest first.
func (r Reader) Similar(ctx context.Context, f fact.Ref, limit int) ([]fact.Hit, error) {
	terms := search.Terms(f.Text)
	terms = slices.Compact(slices.Sorted(slices.Values(terms[:min(len(terms), similarTerms)])))
	return read(ctx, r.Sources, func(sources []snapshot) ([]fact.Hit, error) {
		now, lists := time.Now(), make([][]candidate, len(sources))
		for i := range sources {
			matches, err := sources[i].tx.Matches.Search(terms, cache.Scope{Now: now}, 4*limit+1)
			if err != nil {
				return nil, err
			}
			for _, m := range matches {
				if len(lists[i]) >= limit || m.Name == f.ID || m.Authored != nil {
					continue
				}
				theirs := search.Terms(m.Content)
				shared := len(slices.DeleteFunc(slices.Clone(terms), func(t string) bool { return !slices.Contains(theirs, t) }))
				if shared > 0 && (2*shared >= len(terms) || f.Subject != naming.Unplaced && strings.EqualFold(m.Subject, f.Subject)) {
					m.Score = float64(shared) / float64(len(terms))
					lists[i] = append(lists[i], sources[i].matched(m)...)
				}
			}
		}
		items, err := check(merge(lists, slices.Repeat([]float64{1}, len(lists))), purpose{now: now, limit: limit})
		return hits(slices.DeleteFunc(items, func(it served) bool { return it.overridden }), false), err
	})
}
