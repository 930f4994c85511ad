package store

import (
	"context"
	"errors"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/pages"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/store/transfer"
	"github.com/engram9/engram9/internal/text/redact"
)

// A Depth says how hard to look for changes to the log.
type Depth int

const (
	Quick   Depth = iota // HEAD, pending writes and known files: a cost that does not grow with the log
	Scan                 // also list the work tree, for files that nobody has committed
	Rebuild              // trust nothing that the cache holds
)

// Read runs read on a cache that is level with the log. If the cache turns out
// to be damaged, read runs again on a new one.
func (s *Store) Read(ctx context.Context, depth Depth, read func(*cache.Tx) error) error {
	ctx, err := s.begin(ctx)
	if err != nil {
		return err
	}
	if s.Private() {
		return s.readPrivate(ctx, depth, read)
	}
	return s.cache.read(ctx, s.View(), depth, read)
}

// Annotate is Read for a caller that adds to the cache what the log does not hold.
func (s *Store) Annotate(ctx context.Context, write func(*cache.Tx) error) error {
	ctx, err := s.begin(ctx)
	if err != nil {
		return err
	}
	return s.cache.update(ctx, s.View(), Quick, write)
}

// Problems returns the lines of the log that cannot be read, each with its place.
func Problems(f *folder.Folder, tx *cache.Tx) ([]*fault.Error, error) {
	problems, err := tx.Files.Problems()
	for _, p := range problems {
		p.Next("%s; the other lines are still read", rawlog.LineHint(p, "restore the file from git history, and commit it"))
		p.File = f.Shown(p.File)
	}
	return problems, err
}

// Texts returns the Markdown of some pages, by path. A compiled one comes from the log, so it
// is current on any branch.
func (s *Store) Texts(tx *cache.Tx, listed []cache.Page) (map[string]string, error) {
	v := s.View()
	if s.Sparse { // only then are people's pages read from HEAD
		if err := v.ReadHead(context.Background()); err != nil {
			return nil, err
		}
	}
	wiki := pages.Of(v)
	texts, redactor := make(map[string]string, len(listed)), redact.New(false)
	var slugs []string
	for _, p := range listed {
		if !p.Authored {
			slugs = append(slugs, p.Slug)
			continue
		}
		data, err := wiki.Read(p.Path)
		if err != nil {
			return nil, err
		}
		texts[p.Path], _ = redactor.Text(wiki.Legible(p.Path, data))
	}
	return texts, tx.Pages.Each(slugs, func(p *compiler.Page) error {
		texts[p.Path] = string(p.Standalone())
		return nil
	})
}

// Export returns the wiki as [transfer.Export] does. It fails if a line of the log cannot be read.
func (s *Store) Export(ctx context.Context) (files map[string][]byte, err error) {
	v := s.View()
	err = s.cache.read(ctx, v, Scan, func(tx *cache.Tx) error {
		problems, err := Problems(s.Folder, tx)
		if err = errors.Join(err, fault.Join(problems)); err == nil {
			files, err = transfer.Export(v, tx)
		}
		return err
	})
	return files, err
}
