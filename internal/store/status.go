package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/trail"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Status sums up a store.
type Status struct {
	cache.Counts
	Branch      string
	Woven       bool               // writes on this branch update pages
	OnDisk      int                // pages in wiki/, other than indexes and the archive
	Archived    int                // pages in wiki/archive/
	Uncommitted int                // events that HEAD does not have
	Stale       []string           // pages and indexes that compile would write
	InConflict  []string           // subjects
	Clashes     []string           // the names of texts that share an id
	Used        []*compiler.Belief // those that an outcome names
	Notices     []*fault.Error
}

// Status sums up the whole store. It changes nothing but the cache.
func (s *Store) Status(ctx context.Context) (st Status, err error) {
	if ctx, err = s.begin(ctx); err != nil {
		return st, err
	}
	v := s.View()
	defer v.StartStatus(ctx)()
	err = s.cache.update(ctx, v, Scan, func(tx *cache.Tx) error {
		st = Status{Branch: v.Head.Branch, Woven: v.Weaves()}
		var errs [7]error
		st.Counts, errs[0] = tx.Counts()
		st.Uncommitted, errs[1] = countUncommitted(v, tx)
		st.Clashes, errs[2] = tx.Beliefs.Clashes()
		st.InConflict, errs[3] = tx.Beliefs.SubjectsInConflict()
		st.Used, errs[4] = tx.Beliefs.Used()
		st.Notices, errs[5] = Problems(s.Folder, tx)
		update := pages.Update{Notices: []*fault.Error{s.OtherRender()}}
		if s.CanRender() {
			update, errs[6] = pages.Of(v).UpdateAll(tx)
		}
		st.Stale, st.Notices = update.Written, append(st.Notices, update.Notices...)
		return cmp.Or(errs[:]...)
	})
	if err != nil {
		return st, err
	}
	if s.Repo != nil {
		if err := s.Repo.CheckLocks(ctx); errors.Is(err, gitstore.ErrBusy) {
			st.Notices = append(st.Notices, fault.New("commits have to wait, as %w", err).Next("%s", fault.Hint(err)))
		}
	}
	current, archived, err := s.PagesOnDisk()
	st.OnDisk, st.Archived = len(current), len(archived)
	return st, err
}

// PagesOnDisk returns the pages in wiki/, other than indexes, with those of the archive apart.
func (s *Store) PagesOnDisk() (current, archived []string, err error) {
	names, err := s.OnDisk(folder.Wiki)
	for _, name := range names {
		switch {
		case !naming.IsPage(name) || !markdown.IsFile(name) || strings.Contains(name, "/."):
		case strings.HasPrefix(name, folder.Wiki+"/archive/"):
			archived = append(archived, name)
		default:
			current = append(current, name)
		}
	}
	return current, archived, err
}

func countUncommitted(v *folder.View, tx *cache.Tx) (count int, err error) {
	names, err := uncommittedLogs(v, tx)
	for _, name := range names {
		ids, idsErr := tx.Files.IDs(name)
		committed, readErr := v.ReadAt(v.Head.Commit, name)
		err = cmp.Or(err, idsErr, readErr)
		count += max(0, len(ids)-len(logfile.Lines(committed)))
	}
	return count, err
}

// Check returns the pages, indexes and trails that a Compile would change. It changes nothing but the cache.
func (s *Store) Check(ctx context.Context, compile Change) (stale []string, err error) {
	if !s.CanRender() {
		return nil, s.OtherRender()
	}
	compile.Kind = Compile
	v := s.View()
	defer v.StartStatus(ctx)()
	var update pages.Update
	err = s.cache.update(ctx, v, compile.depth(), func(tx *cache.Tx) error {
		wiki := pages.Of(v)
		events, err := (&Draft{tx, v, wiki}).decide(compile)
		if err != nil {
			return err
		}
		if stale, err = pagesOf(tx, events); err != nil {
			return err
		}
		if update, err = wiki.UpdateAll(tx); err != nil {
			return err
		}
		trails, err := trail.Of(ctx, v, tx, true)
		update.Add(trails.Update)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, notice := range update.Notices {
		s.Notify(notice)
	}
	stale = slices.Concat(stale, update.Written, update.Kept)
	slices.Sort(stale)
	return slices.Compact(stale), nil
}

// pagesOf returns the pages that some events go to, and those that show what a consolidation targets.
func pagesOf(tx *cache.Tx, events []*event.Event) (names []string, err error) {
	for _, e := range events {
		if e.Page != "" {
			names = append(names, e.Page)
		}
		if len(e.Targets) == 0 || e.SourceType != event.Consolidation {
			continue
		}
		beliefs, err := tx.Beliefs.Around(e.Targets[len(e.Targets)-1])
		if e.Kind == event.Restore { // whose targets are archivings too
			beliefs, err = tx.Beliefs.Of(naming.Slug(e.Subject))
		}
		if err != nil {
			return nil, err
		}
		for _, b := range beliefs {
			if slices.Contains(e.Targets, b.Name) {
				names = append(names, b.Path)
			}
		}
	}
	return names, nil
}
