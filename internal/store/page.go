package store

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/redact"
)

// Page returns the text of a page. A compiled one comes from the log, so it is
// current on any branch. Only a path that the cache lists is ever opened.
func (s *Store) Page(ctx context.Context, name string) (text string, err error) {
	err = s.Read(ctx, Quick, func(tx *cache.Tx) error {
		pages, err := tx.PagesIn(path.Dir(name))
		if err != nil {
			return err
		}
		i := slices.IndexFunc(pages, func(p cache.Page) bool { return p.Path == name })
		switch {
		case i < 0:
			return fault.Usage("%w", fs.ErrNotExist).At(wikiDir+"/"+name, 0)
		case pages[i].Authored:
			data, err := s.wikiFile(s.head, name)
			text, _ = redact.New(false).Text(strings.ToValidUTF8(decoded(data), "\ufffd"))
			return err
		}
		return tx.EachPage([]string{pages[i].Slug}, func(p *compiler.Page) error {
			if p.Path == name {
				text = string(p.Standalone())
			}
			return nil
		})
	})
	return text, err
}
