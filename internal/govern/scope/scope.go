// Package scope finds the .acm folders that govern a place, and reads their mandates
// from the disk and from git.
package scope

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
)

// levels is how far above the top of a repository, or a folder in none, a scope may be.
const levels = 4

// Find returns the authority over a folder. A mandate that does not count is no
// error here: [acm.Authority.Err] reports it.
func Find(ctx context.Context, dir string) (acm.Authority, error) {
	repo, err := open(ctx, dir)
	if err != nil {
		return acm.Authority{}, err
	}
	if repo != nil {
		defer repo.Close()
	}
	return In(ctx, repo, dir)
}

// In is [Find] for a repository that is open, or nil outside git. Each of also that is
// within the repository adds its scopes to dir's. With no scope it runs no process,
// unless HEAD is packed.
func In(ctx context.Context, repo *gitstore.Repo, dir string, also ...string) (a acm.Authority, err error) {
	p, starts := project{repo: repo}, []string{"."}
	if repo == nil {
		p.top, err = filepath.Abs(dir)
	} else {
		p.top = repo.Root()
		starts[0], err = repo.Rel(dir)
		for _, other := range also {
			if rel, err := repo.Rel(other); err == nil && filepath.IsLocal(rel) {
				starts = append(starts, rel)
			}
		}
	}
	if err == nil {
		err = p.readHead(ctx)
	}
	if err != nil {
		return a, err
	}
	var scopes []string
	for _, start := range starts {
		scopes = append(scopes, p.upward(start)...)
	}
	// The path of a higher folder is the shorter.
	slices.SortFunc(scopes, func(a, b string) int { return cmp.Or(len(p.dir(a))-len(p.dir(b)), cmp.Compare(a, b)) })
	for _, scope := range slices.Compact(scopes) {
		m, err := p.mandate(ctx, scope)
		if err != nil {
			return acm.Authority{}, err
		}
		a.Mandates = append(a.Mandates, m)
	}
	return a, nil
}

// A project is the folder from which scopes are named.
type project struct {
	top  string
	repo *gitstore.Repo // nil outside git
	head gitstore.ID
}

// open returns the repository that holds dir, or nil if none does.
func open(ctx context.Context, dir string) (*gitstore.Repo, error) {
	repo, err := gitstore.Open(ctx, dir)
	if errors.Is(err, gitstore.ErrNotRepository) {
		return nil, nil
	}
	return repo, err
}

func (p *project) readHead(ctx context.Context) error {
	if p.repo == nil {
		return nil
	}
	head, err := p.repo.Head(ctx)
	p.head = head.Commit
	return err
}

func (p project) dir(scope string) string { return filepath.Join(p.top, filepath.FromSlash(scope)) }

// upward returns the scopes at and above a folder.
func (p project) upward(folder string) (scopes []string) {
	for above := 0; above <= levels; folder = path.Join(folder, "..") {
		dir := p.dir(folder)
		if onDisk(dir) || p.inHead(folder) {
			scopes = append(scopes, folder)
		}
		if _, err := os.Lstat(filepath.Join(dir, acm.RootMarker)); err == nil || dir == filepath.Dir(dir) {
			break
		}
		if folder == "." || !filepath.IsLocal(folder) {
			above++
		}
	}
	return scopes
}

func onDisk(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, acm.Folder))
	return err == nil && info.IsDir()
}

// inHead keeps a scope in force that a sparse checkout hides, or that was deleted
// without a commit. If HEAD cannot be read it says yes, and reading the mandate fails.
func (p project) inHead(scope string) bool {
	if p.repo == nil || !filepath.IsLocal(scope) {
		return false
	}
	entry, err := p.repo.Lookup(p.head, path.Join(scope, acm.Folder))
	return entry.Dir || err != nil
}
