package recall

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// Pages lists at most limit pages in order of path, beginning after the given one.
func (r Reader) Pages(ctx context.Context, after string, limit int) ([]fact.Listing, error) {
	return read(ctx, r.Sources[:1], func(team []snapshot) ([]fact.Listing, error) {
		pages, err := team[0].tx.Pages.After(after, limit)
		listings := make([]fact.Listing, len(pages))
		for i, p := range pages {
			listings[i] = listingOf(p)
		}
		return listings, err
	})
}

func listingOf(p cache.Page) fact.Listing {
	return fact.Listing{Path: p.Path, Title: p.Title, Description: p.Description}
}

// Page returns the Markdown of a page, without what the check withholds. Only a path that the cache lists is ever opened.
func (r Reader) Page(ctx context.Context, path string) (string, error) {
	return read(ctx, r.Sources[:1], func(team []snapshot) (string, error) {
		s := &team[0]
		found, err := s.tx.Pages.At([]string{path})
		if err != nil {
			return "", err
		} else if len(found) == 0 {
			return "", fault.Usage("%w", fs.ErrNotExist).At(folder.Wiki+"/"+path, 0)
		}
		return s.pageText(found[0])
	})
}

func (s *snapshot) pageText(p cache.Page) (string, error) {
	withheld, err := s.withheldOn(p.Path)
	if err != nil {
		return "", err
	} else if len(withheld) == 0 {
		texts, err := s.store.Texts(s.tx, []cache.Page{p})
		return texts[p.Path], err
	}
	text, err := s.tx.Pages.Without(p, func(b *compiler.Belief) bool { return withheld[b.Name] })
	return text + "\nLeft out, as a file or a seal has changed: " + wording.Count(len(withheld), "fact") + ".\n", err
}

// withheldOn returns the names of a page's current facts that their own files do not bear out.
func (s *snapshot) withheldOn(page string) (map[string]bool, error) {
	beliefs, err := s.tx.Beliefs.On(page)
	withheld := make(map[string]bool)
	for _, c := range s.lookedUp(slices.DeleteFunc(beliefs, func(b *compiler.Belief) bool { return b.Path != page || !b.IsCurrent() })...) {
		it, p := served{candidate: c}, purpose{advice: true}
		if err = errors.Join(err, it.checkSeal(p), it.flagOutdated()); it.withheld(p) {
			withheld[c.match.Name] = true
		}
	}
	return withheld, err
}
