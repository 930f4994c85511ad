package store

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/cache"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/naming"
)

// Compile records what decide returns, brings every page up to date on whatever
// branch this is, and commits the lot.
func (s *Store) Compile(ctx context.Context, depth Depth, decide Decision) (r Receipt, err error) {
	defer s.forgetEdits()
	err = s.locked(ctx, func() error {
		if err := s.mendWorkTree(ctx); err != nil {
			return err
		}
		logs, err := s.settlePurges(ctx)
		if err != nil {
			return err
		}
		trails, err := s.settleTrails(ctx)
		if err != nil {
			return err
		}
		r, err = s.record(ctx, depth, s.wholeLog(decide), landing{compile: true})
		if len(logs)+len(trails) > 0 {
			r.Settled, r.Deferred = slices.Concat(r.Settled, logs, trails), true
		}
		if err == nil && !s.canRender() {
			s.Notify(s.otherRender())
		}
		return err
	})
	return r, err
}

// Check returns the pages, indexes and trails that are not what Compile would make them.
func (s *Store) Check(ctx context.Context, depth Depth, decide Decision) (stale []string, err error) {
	if !s.canRender() {
		return nil, s.otherRender()
	}
	defer s.forgetEdits()
	var c *change
	var events []*event.Event
	err = s.use(ctx, depth, func() error {
		return s.cache.Update(ctx, func(tx *cache.Tx) (err error) {
			if events, err = s.wholeLog(decide)(tx); err != nil {
				return err
			}
			c = &change{}
			if c.kept, err = targetPages(tx, events); err != nil {
				return err
			}
			if err := (&weaver{Store: s, change: c, tx: tx}).everything(); err != nil {
				return err
			}
			return s.gatherTrails(ctx, tx, c, true)
		})
	})
	if err != nil {
		return nil, err
	}
	for _, left := range c.left {
		s.Notify(left)
	}
	stale = append(c.pages, c.kept...)
	for _, e := range events {
		if e.Page != "" {
			stale = append(stale, e.Page)
		}
	}
	slices.Sort(stale)
	return slices.Compact(stale), nil
}

// targetPages returns the pages that show what some events target.
func targetPages(tx *cache.Tx, events []*event.Event) (pages []string, err error) {
	for _, e := range events {
		if len(e.Targets) == 0 || e.SourceType != event.Consolidation {
			continue
		}
		beliefs, err := tx.BeliefsAround(e.Targets[len(e.Targets)-1])
		if e.Kind == event.Restore { // whose targets are archivings too
			beliefs, err = tx.Beliefs(naming.Slug(e.Subject))
		}
		if err != nil {
			return nil, err
		}
		for _, b := range beliefs {
			if slices.Contains(e.Targets, b.Name) {
				pages = append(pages, b.Path)
			}
		}
	}
	return pages, nil
}

// wholeLog refuses to decide while any line is unreadable, since pages compiled
// without it would silently lose what it says.
func (s *Store) wholeLog(decide Decision) Decision {
	return func(tx *cache.Tx) ([]*event.Event, error) {
		problems, err := s.Problems(tx)
		if err = errors.Join(err, fault.Join(s.withoutTornAppend(problems))); err != nil {
			return nil, err
		}
		return decide(tx)
	}
}

func (s *Store) otherRender() *fault.Error {
	return fault.New("the store's pages have render version %d and this engram9 writes %d, so it leaves them alone", s.config.Render, renderVersion).
		At(s.Shown(configFile), 0).Next("compile with the release that the rest of the team uses")
}

// everything weaves the whole wiki. Pages whose bytes the cache can vouch for
// are not rendered again.
func (w *weaver) everything() error {
	published, err := w.publishedFiles(w.head)
	if err != nil {
		return err
	}
	pages, err := w.tx.Pages()
	if err != nil {
		return err
	}
	wanted := make(map[string]bool, len(pages))
	var slugs []string
	for _, p := range pages {
		if wanted[p.Path] = true; p.Authored {
			continue
		}
		if fresh, err := w.holds(p, published[p.Path]); err != nil {
			return err
		} else if !fresh {
			slugs = append(slugs, p.Slug)
		}
	}
	done := 0
	err = w.tx.EachPage(slugs, func(p *compiler.Page) error {
		done++
		w.Progress("Writing pages", min(done, len(slugs)), len(slugs))
		return w.putPage(p, p.Bytes())
	})
	if err != nil {
		return err
	}
	indexes := make(map[string][]byte)
	for _, folder := range folders(pages) {
		maps.Copy(indexes, folder.Indexes())
	}
	for name := range indexes {
		wanted[name] = true
	}
	if err := w.putAll(indexes); err != nil {
		return err
	}
	return w.sweep(wanted, published)
}

// holds reports whether both HEAD and the work tree have p as it last rendered.
func (w *weaver) holds(p cache.Page, published gitstore.ID) (bool, error) {
	if p.Blob == "" || w.repo != nil && p.Blob != string(published) {
		return false, nil
	}
	data, err := w.wikiFile(w.head, p.Path)
	return p.Blob == string(gitstore.BlobID(data)), err
}

func (s *Store) publishedFiles(head gitstore.Head) (map[string]gitstore.ID, error) {
	files := make(map[string]gitstore.ID)
	tree, err := s.committed(head, wikiDir)
	if tree.ID == "" {
		return files, err
	}
	entries, err := s.repo.Diff("", tree.ID)
	for _, e := range entries {
		files[e.Path] = e.ID
	}
	return files, err
}

// folders sorts pages into their folders, and adds the folders above those.
func folders(pages []cache.Page) map[string]*compiler.Folder {
	all := map[string]*compiler.Folder{".": {Path: "."}}
	var folder func(dir string) *compiler.Folder
	folder = func(dir string) *compiler.Folder {
		if all[dir] == nil {
			all[dir] = &compiler.Folder{Path: dir}
			parent := folder(path.Dir(dir))
			parent.Subfolders = append(parent.Subfolders, path.Base(dir))
		}
		return all[dir]
	}
	for _, p := range pages {
		f := folder(path.Dir(p.Path))
		f.Pages = append(f.Pages, p.Listing)
	}
	return all
}

// sweep removes the compiled files that the log no longer calls for, as after a
// revert. Everything else in wiki/ is somebody's own.
func (w *weaver) sweep(wanted map[string]bool, published map[string]gitstore.ID) error {
	names := slices.Collect(maps.Keys(published))
	if err := w.walk(wikiDir, func(name string) { names = append(names, strings.TrimPrefix(name, wikiDir+"/")) }); err != nil {
		return err
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if wanted[name] || !strings.HasSuffix(name, ".md") {
			continue
		}
		data, err := w.wikiFile(w.head, name)
		onDisk := data != nil
		if err == nil && !onDisk {
			data, err = w.published(w.head, name)
		}
		if err != nil {
			return err
		}
		switch who := compiler.Inspect(name, data); {
		case who == compiler.Compiled, w.adopted(name, data):
			w.files = append(w.files, gitstore.File{Path: path.Join(wikiDir, name)})
			if onDisk {
				w.pages = append(w.pages, name)
			}
		case who == compiler.Edited && onDisk:
			w.leave(name, who)
		}
	}
	return nil
}
