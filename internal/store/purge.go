package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
)

// A purge saves its tombstones first, as any write does. From then on the text is
// hidden, and whichever command commits them does the rest.

func (w *writer) refusePurge() error {
	if w.OlderRender() {
		return fault.New("cannot purge yet: the pages are an older release's, and would keep the text").Next(`run "engram9 upgrade", and purge again`)
	}
	// The other side of a merge or a rebase may still bring the text back.
	if err := w.Repo.Busy(); err != nil {
		return fault.New("nothing was purged, as %w", err).Next("%s; then purge again", fault.Hint(err))
	}
	if _, err := w.key(); err != nil {
		return fault.New("nothing was purged, as a tombstone must be signed: %w", err).Next("%s", fault.Hint(err))
	}
	return nil
}

// refuseEditedPages refuses a purge whose text would stay on a page that holds a hand edit.
func refuseEditedPages(d *Draft, tombstones []*event.Event) error {
	var ids []string
	for _, e := range tombstones {
		ids = append(ids, e.ID)
	}
	edited, err := d.Wiki.Edited()
	for _, page := range edited {
		if d.wiki.ShowsAny(page, ids) {
			return fault.New("nothing was purged, as this page shows the text and was edited by hand").At(d.view.Shown(pages.InStore(page)), 0).
				Next(`run "engram9 compile" to keep the edit, or delete the file to drop it; then purge again`)
		}
	}
	return err
}

// purgeDue reports whether a tombstone is waiting to be committed, as after a
// purge that was cut short. If so, it notes what is to be done after the commit.
func (c *contents) purgeDue() (bool, error) {
	names, err := c.tx.Files.WithTombstones()
	names = slices.DeleteFunc(names, func(name string) bool {
		entry, _ := c.view.Committed(name)
		return entry.ID != "" || !c.pending.Has(name)
	})
	if len(names) == 0 || err != nil {
		return false, err
	}
	noteAsked(c.view.Folder)
	return true, markHistory(c.view.Folder)
}

// purge takes what the tombstones list out of the log, and returns the update of the
// wiki: if weave is set, or a page shows what goes. Otherwise a pull request stays free of pages.
func (c *contents) purge(weave bool) (pages.Update, error) {
	c.purging = true
	ids, err := c.purgeLog()
	if len(ids) > 0 && err == nil { // an inherited tombstone may have listed them
		err = markHistory(c.view.Folder)
	}
	if err != nil || !c.view.CanRender() {
		return pages.Update{}, err
	}
	update, err := c.wiki.UpdateAll(c.tx)
	names := slices.Clone(update.Kept)
	for _, f := range update.Files {
		page := strings.TrimPrefix(f.Path, folder.Wiki+"/")
		if names = append(names, page); f.Data == nil && err == nil {
			// Short of a scan, the cache would keep the name, which may be made from the text.
			err = c.tx.Wiki.Put(page, "", nil)
		}
	}
	if weave || slices.ContainsFunc(names, func(page string) bool { return c.wiki.ShowsAny(page, ids) }) {
		return update, err
	}
	return pages.Update{}, err
}

// purgeLog returns the ids of the events that go.
func (c *contents) purgeLog() (ids []string, err error) {
	tombstones, err := c.tx.Log.Tombstones()
	if err = errors.Join(err, c.tx.ScrubLater()); err != nil {
		return nil, err
	}
	purge := func(data []byte) ([]byte, bool) {
		for _, line := range logfile.Lines(data) {
			if !line.Purged() && tombstones.Lists(line.Digest()) {
				if e, err := event.Parse(line.Text); err == nil {
					ids = append(ids, e.ID)
				}
			}
		}
		data, replaced := logfile.Purge(data, tombstones.Lists)
		return data, replaced > 0
	}
	// The pending files may outlast this commit.
	if err := c.pending.Rewrite(purge); err != nil {
		return nil, err
	}
	for i, f := range c.Files {
		if folder.IsLogFile(f.Path) {
			c.Files[i].Data, _ = purge(f.Data)
		}
	}
	err = rawlog.Each(c.view, "Purging", func(f rawlog.File, data []byte) error {
		data, changed := purge(data)
		if f.Path == folder.SharedLog && !changed {
			// An earlier attempt may have got as far as the work tree.
			committed, err := c.view.ReadAt(c.view.Head.Commit, f.Path)
			if _, changed = purge(committed); err != nil {
				return err
			}
		}
		if !changed {
			return nil
		}
		return c.addPurged(gitstore.File{Path: f.Path, Data: data})
	})
	return ids, err
}

// addPurged adds a purged file, unless that would commit a secret which HEAD lacks.
func (c *contents) addPurged(f gitstore.File) error {
	v := c.view
	if secret := logfile.FirstSecret(f.Data, v.Redactor()); secret > 0 {
		committed, _ := v.ReadAt(v.Head.Commit, f.Path)
		if slices.ContainsFunc(logfile.LostLines(f.Data, committed), func(line int) bool { return line >= secret }) {
			c.Notices = append(c.Notices, fault.New("purged on disk but not committed, as this line has something to redact").
				At(v.Shown(f.Path), secret).Next("edit the line, and compile"))
			return v.Repo.WriteFiles(v.FromTop(f))
		}
	}
	c.Files = append(slices.DeleteFunc(c.Files, func(o gitstore.File) bool { return o.Path == f.Path }), f)
	return nil
}

// Holding returns the files of the work tree, outside the log, that seem to hold
// any of some texts: those that have its longest line.
func (s *Store) Holding(ctx context.Context, texts []string) ([]string, error) {
	var lines []string
	for _, text := range texts {
		longest := slices.MaxFunc(strings.Split(text, "\n"), func(a, b string) int { return len(a) - len(b) })
		longest, _, _ = strings.Cut(longest, "\x00")
		if longest = strings.TrimSuffix(strings.TrimSpace(longest), "."); longest != "" {
			lines = append(lines, longest[:min(len(longest), 1000)])
		}
	}
	names, err := s.Repo.Holding(ctx, lines)
	var files []string
	for _, name := range names {
		if !strings.HasPrefix(name, s.InRepo(folder.Raw)+"/") {
			files = append(files, folder.ShortPath(s.InTree(name)))
		}
	}
	return files, err
}
