package cache

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
)

// Pages is what the log compiles to, and which of those files may be out of date.
type Pages struct {
	*db
	beliefs *Beliefs
}

// A Page is what the cache knows of a page without rendering it.
type Page struct {
	compiler.Listing
	Slug        string
	Subject     string
	Authored    bool   // a file that the log has nothing for
	Handwritten bool   // that, or it began as one
	Blob        string // the git id of its bytes, if they are unchanged since SetBlob
}

func (ps *Pages) where(where string, params ...any) ([]Page, error) {
	return collect(ps.db, `SELECT path, title, description, status, topic, subject, authored, handwritten, blob FROM listings `+where+` ORDER BY path`, params,
		func(p *Page) []any {
			return []any{&p.Path, &p.Title, &p.Description, &p.Status, &p.Slug, &p.Subject, &p.Authored, &p.Handwritten, &p.Blob}
		})
}

// All returns every page, by path.
func (ps *Pages) All() ([]Page, error) { return ps.where("") }

// Paths returns the path of every page.
func (ps *Pages) Paths() ([]string, error) { return column[string](ps.db, `SELECT path FROM listings`) }

// At returns the pages that have any of some paths.
func (ps *Pages) At(paths []string) ([]Page, error) {
	return ps.where(`WHERE path IN (SELECT value FROM json_each(?))`, jsonList(paths))
}

// Subfolders returns the names of a folder's folders that have pages, at any depth.
func (ps *Pages) Subfolders(folder string) (names []string, err error) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	below, err := column[string](ps.db, `SELECT folder FROM pages WHERE folder > ?1 AND folder < ?1 || char(1114111)
		UNION SELECT folder FROM authored WHERE folder > ?1 AND folder < ?1 || char(1114111)`, prefix)
	for _, dir := range below {
		if name, _, _ := strings.Cut(dir[len(prefix):], "/"); dir != "." {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// In returns the pages directly inside a folder.
func (ps *Pages) In(folder string) ([]Page, error) { return ps.where(`WHERE folder = ?`, folder) }

// Named returns the pages whose subject's slug is slug, or ends in it.
func (ps *Pages) Named(slug string) ([]Page, error) {
	return ps.where(`WHERE topic = ?1 OR leaf = ?1`, slug)
}

// Hosting returns the pages on which the current facts about a subject's slug are filed.
func (ps *Pages) Hosting(slug string) ([]Page, error) {
	beliefs, err := ps.beliefs.Of(slug)
	var paths []string
	for _, b := range beliefs {
		if b.Slug == slug && b.IsCurrent() {
			paths = append(paths, b.Path)
		}
	}
	pages, pagesErr := ps.At(paths)
	return pages, errors.Join(err, pagesErr)
}

// AnyBelow reports whether any page is in a folder, at any depth.
func (ps *Pages) AnyBelow(folder string) (bool, error) {
	// "0" is the character after "/".
	return ps.exists(`SELECT 1 FROM listings WHERE path > ?1 || '/' AND path < ?1 || '0' LIMIT 1`, folder)
}

// Each visits the pages of some subjects, and of all that are tied to them.
func (ps *Pages) Each(slugs []string, visit func(*compiler.Page) error) error {
	visit = ps.following(visit)
	return ps.beliefs.eachCluster(slugs, func(c *cluster) error {
		for _, p := range compiler.Pages(c.beliefs) {
			if err := visit(p); err != nil {
				return err
			}
		}
		return nil
	})
}

// SetBlob records what a page rendered to, which spares rendering it again.
func (ps *Pages) SetBlob(path, blob string) error {
	return ps.exec(`UPDATE pages SET blob = ? WHERE path = ?`, blob, path)
}

// After returns the first pages, by path, whose paths sort after one.
func (ps *Pages) After(path string, limit int) ([]Page, error) {
	return ps.where(`WHERE path IN (SELECT path FROM listings WHERE path > ? ORDER BY path LIMIT ?)`, path, limit)
}

// Unchecked returns a git tree of the wiki, and the paths at which that may not be what
// the log compiles to. ok is false if no tree has been checked.
func (ps *Pages) Unchecked() (tree string, paths []string, ok bool, err error) {
	if err = ps.scan(`SELECT tree, 1 FROM checked`, nil, &tree, &ok); ok {
		paths, err = column[string](ps.db, `SELECT path FROM unchecked`)
	}
	return tree, paths, ok, err
}

// SetChecked says that a tree is what the log compiles to, but for some paths. If the
// cache knows that already, nothing is written.
func (ps *Pages) SetChecked(tree string, but []string) error {
	list := jsonList(but)
	return errors.Join(
		ps.exec(`DELETE FROM checked WHERE tree != ?`, tree),
		ps.exec(`INSERT OR IGNORE INTO checked VALUES (?)`, tree),
		ps.exec(`DELETE FROM unchecked WHERE path NOT IN (SELECT value FROM json_each(?))`, list),
		ps.exec(`INSERT OR IGNORE INTO unchecked SELECT value FROM json_each(?)`, list))
}

// markUnchecked notes that a page's bytes may have changed and, if relisted, its line in the index.
func (ps *Pages) markUnchecked(page string, relisted bool) error {
	index := page
	if relisted {
		index = path.Join(path.Dir(page), "index.md")
	}
	return ps.exec(`INSERT OR IGNORE INTO unchecked VALUES (?), (?)`, page, index)
}
