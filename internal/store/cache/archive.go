package cache

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A link does not tie two clusters, or the whole wiki would soon be one. It is a
// reference to the page's path, and is looked up when its own page is rendered.
const pageRef = "wiki/"

func linkRefs(e *event.Event) []string {
	refs := make([]string, len(e.Links))
	for i, l := range e.Links {
		refs[i] = pageRef + l.Page
	}
	return refs
}

// Archived reports whether the compiled page that facts know by a path is in the archive.
func (ps *Pages) Archived(page string) (bool, error) {
	return ps.exists(`SELECT 1 FROM pages WHERE path = 'archive/' || ?1 AND NOT EXISTS (SELECT 1 FROM pages WHERE path = ?1)`, page)
}

// Vacated reports whether all the facts of a page have been moved from it.
func (ps *Pages) Vacated(page string) (bool, error) {
	return ps.exists(`SELECT 1 FROM vacated WHERE path = ?1 AND NOT EXISTS (SELECT 1 FROM pages WHERE path IN (?1, 'archive/' || ?1)) LIMIT 1`, page)
}

// HasArchive reports whether any compiled page is in the archive.
func (ps *Pages) HasArchive() (bool, error) {
	return ps.exists(`SELECT 1 FROM pages WHERE path > 'archive/' AND path < 'archive0' LIMIT 1`)
}

// following returns a visitor of pages whose links lead to where other pages are now.
func (ps *Pages) following(visit func(*compiler.Page) error) func(*compiler.Page) error {
	return func(p *compiler.Page) (failure error) {
		noting := func(ask func(string) (bool, error)) func(string) bool {
			return func(page string) bool {
				found, err := ask(page)
				failure = cmp.Or(failure, err)
				return found
			}
		}
		p.Follow(noting(ps.Archived))
		p.Unlink(noting(ps.Vacated))
		if err := visit(p); err != nil {
			return err
		}
		return failure
	}
}

// forgetLinking forgets the bytes of the pages that link to any of a cluster's that may
// move or go, and notes those that its facts have left. It is called before the cluster's rows are replaced.
func (ps *Pages) forgetLinking(c *cluster) error {
	var moving []string
	for _, topic := range c.topics {
		was, err := column[string](ps.db, `SELECT path FROM pages WHERE topic = ? AND path LIKE 'archive/%'`, topic)
		if err != nil {
			return err
		}
		left, err := column[string](ps.db, `DELETE FROM vacated WHERE topic = ? RETURNING path`, topic)
		if err != nil {
			return err
		}
		moving = append(append(moving, was...), left...)
	}
	for _, b := range c.beliefs {
		for _, page := range b.Left() {
			if err := ps.exec(`REPLACE INTO vacated VALUES (?, ?)`, b.Slug, page); err != nil {
				return err
			}
			moving = append(moving, page)
		}
		if naming.IsArchived(b.Path) {
			moving = append(moving, b.Path)
		}
	}
	slices.Sort(moving)
	for _, page := range slices.Compact(moving) {
		linking, err := column[string](ps.db, `WITH linking AS (SELECT topic FROM refs CROSS JOIN events USING (n) WHERE target = ?)
			UPDATE pages SET blob = '' WHERE topic IN (SELECT topic FROM linking
				UNION SELECT b FROM ties WHERE a IN linking UNION SELECT a FROM ties WHERE b IN linking
				UNION SELECT a FROM ties WHERE b IN (SELECT b FROM ties WHERE a IN linking)) RETURNING path`, pageRef+naming.Unarchived(page))
		for _, page := range linking {
			err = cmp.Or(err, ps.markUnchecked(page, false))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// relocate gives each match on an archived page that page's path.
func (ps *Pages) relocate(matches []Match) error {
	if some, err := ps.HasArchive(); !some {
		return err
	}
	for i, m := range matches {
		if !m.OnPage() || m.Doc <= 0 || m.Ephemeral() {
			continue
		}
		_, page := naming.Home(m.Event)
		if found, err := ps.Archived(page); err != nil {
			return err
		} else if found {
			moved := *m.Event
			moved.Page, matches[i].Event = naming.Archived(page), &moved
		}
	}
	return nil
}
