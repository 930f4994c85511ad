package store

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A delta is how the cache differs from the log and the wiki.
type delta struct {
	trees   string // the ids of raw/ and wiki/ in HEAD
	moved   bool   // the cache has read other trees
	restart bool   // the cache must be emptied first
	render  bool   // every page is about to be checked
	logs    []changedLog
	pages   map[string]string // the new stamps of changed pages
}

type changedLog struct {
	rawlog.File
	cached gitstore.ID // the blob that the cache holds
}

func (d delta) empty() bool { return !d.restart && !d.moved && len(d.logs)+len(d.pages) == 0 }

// findDelta reads v's Head anew, and compares the cache with the store.
func findDelta(ctx context.Context, v *folder.View, tx *cache.Tx, depth Depth) (d delta, err error) {
	// A write goes from pending to HEAD, so reading in that order cannot miss it.
	pending, err := rawlog.PendingIn(v.Folder).Names()
	if err = errors.Join(err, v.ReadHead(ctx)); err != nil {
		return d, err
	}
	raw, rawErr := v.Committed(folder.Raw)
	wiki, wikiErr := v.Committed(folder.Wiki)
	cached, filled, err := tx.Files.Tree()
	if err = errors.Join(rawErr, wikiErr, err); err != nil {
		return d, err
	}
	d.trees = string(raw.ID + " " + wiki.ID)
	d.moved, d.restart = cached != d.trees, !filled || depth == Rebuild
	d.render = depth == Rebuild
	var logs, names []string // within raw/ and wiki/, what may have changed
	if !d.restart {
		logs, names, err = diffTrees(v.Folder, cached, raw.ID, wiki.ID)
		d.restart = err != nil // the old trees may have been garbage-collected
	}
	if d.restart {
		if logs, names, err = diffTrees(v.Folder, "", raw.ID, wiki.ID); err != nil {
			return d, err
		}
	}
	scan := depth >= Scan || d.restart || v.Repo == nil
	if scan && !d.restart {
		unchecked, known, err := pages.Of(v).Unchecked(tx, wiki.ID)
		if err != nil {
			return d, err
		}
		if scan = !known; known {
			logs, names = append(logs, v.GitStatus().Raw...), append(names, unchecked...)
		}
	}
	err = errors.Join(d.findLogs(v, tx, logs, pending, scan), d.findPages(pages.Of(v), tx, names, scan))
	return d, err
}

// diffTrees returns the files of raw/ and wiki/ that differ from those of a delta's trees.
func diffTrees(f *folder.Folder, trees string, raw, wiki gitstore.ID) (logs, names []string, err error) {
	diff := func(from string, to gitstore.ID) (paths []string) {
		if from == string(to) || err != nil {
			return nil
		}
		var entries []gitstore.Entry
		if err = f.NoRepo; err == nil {
			entries, err = f.Repo.Diff(gitstore.ID(from), to)
		}
		for _, e := range entries {
			paths = append(paths, e.Path)
		}
		return paths
	}
	oldRaw, oldWiki, _ := strings.Cut(trees, " ")
	logs, names = diff(oldRaw, raw), diff(oldWiki, wiki)
	return logs, names, err
}

// findLogs checks the given files of raw/, those that are not committed and, in a scan, all on disk.
func (d *delta) findLogs(v *folder.View, tx *cache.Tx, given, pending []string, scan bool) error {
	names, err := tx.Files.Loose()
	if err == nil && scan {
		var onDisk []string
		onDisk, err = v.OnDisk(folder.Raw)
		names = append(names, onDisk...)
	}
	if err != nil {
		return err
	}
	for _, name := range given {
		names = append(names, path.Join(folder.Raw, name))
	}
	names = append(append(names, pending...), folder.SharedLog)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !folder.IsLogFile(name) {
			continue
		}
		f, err := rawlog.Locate(v, name, pending)
		var had cache.File
		if err == nil && !d.restart {
			had, err = tx.Files.At(name)
		}
		if err != nil {
			return err
		}
		if f.Stamp != had.Stamp || f.Disk == "" && string(f.Blob) != had.Blob {
			d.logs = append(d.logs, changedLog{f, gitstore.ID(had.Blob)})
		}
	}
	return nil
}

// findPages checks the given pages, the authored ones and, in a scan, all on disk.
func (d *delta) findPages(wiki *pages.Wiki, tx *cache.Tx, given []string, scan bool) (err error) {
	var had map[string]string
	if !d.restart {
		if had, err = tx.Wiki.Stamps(scan, given); err != nil {
			return err
		}
	}
	var names []string
	if scan {
		names, err = wiki.OnDisk()
	}
	d.pages = make(map[string]string)
	for _, name := range slices.AppendSeq(append(names, given...), maps.Keys(had)) {
		if !naming.IsPage(name) {
			continue
		}
		if stamp := wiki.Stamp(name); stamp != had[name] {
			d.pages[name] = stamp
		}
	}
	return err
}

// errVanished means that a file went after its delta was found, as a pending one
// does when it is committed.
var errVanished = errors.New("a log file has moved")

// apply reads what has changed into the cache, and folds it.
func (d delta) apply(v *folder.View, tx *cache.Tx) error {
	if d.restart {
		if err := tx.Clear(); err != nil {
			return err
		}
	}
	load, err := tx.Load()
	if err != nil {
		return err
	}
	if d.render {
		load.BlobID = func(page []byte) string { return string(v.BlobID(page)) }
	}
	done := 0
	for f, err := range checkLogs(v, d.logs) {
		v.Progress("Reading the log", done, len(d.logs))
		switch done++; {
		case err != nil:
		case f.known:
			err = load.Restamp(f.File)
		default:
			err = load.Put(f.File, f.lines)
		}
		if err != nil {
			return err
		}
	}
	if err := d.applyPages(v, tx); err != nil {
		return err
	}
	return load.Finish(d.trees, func(done, total int) { v.Progress("Folding facts", done, total) })
}

// applyPages makes the authored pages searchable, and notes which compiled ones are edited.
func (d delta) applyPages(v *folder.View, tx *cache.Tx) error {
	wiki, redactor := pages.Of(v), redact.New(false)
	for i, name := range slices.Sorted(maps.Keys(d.pages)) {
		v.Progress("Reading pages", i, len(d.pages))
		var page *authored.Page
		data, err := wiki.Read(name) // what cannot be read is no page
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			v.Notify(refusal)
		}
		who := compiler.Inspect(name, data)
		if who == compiler.Authored && d.pages[name] != "" {
			if text := wiki.Legible(name, data); strings.TrimSpace(text) != "" {
				text, _ = redactor.Text(text)
				page = new(authored.Shown(name, text))
			}
		}
		err = tx.Wiki.Put(name, d.pages[name], page)
		if err == nil && who == compiler.Edited {
			err = tx.Wiki.MarkEdited(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
