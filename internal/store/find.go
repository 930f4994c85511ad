package store

import (
	"context"
	"errors"
	"path"
	"path/filepath"

	"github.com/engram9/engram9/gitstore"
)

// Find returns the nearest store at or above dir, or "" if there is none.
func Find(ctx context.Context, dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	var candidates []string
	for above := ""; dir != above; dir, above = filepath.Dir(dir), dir {
		candidates = append(candidates, dir, filepath.Join(dir, DefaultDir))
	}
	for _, c := range candidates {
		if exists(filepath.Join(c, configFile)) {
			return c, nil
		}
	}
	return findCommitted(ctx, candidates), nil
}

// findCommitted looks for a store that a sparse checkout has left off the disk.
func findCommitted(ctx context.Context, candidates []string) string {
	repo, err := gitstore.Open(ctx, candidates[0])
	if err != nil {
		return ""
	}
	defer repo.Close()
	head, _ := repo.Head(ctx)
	for _, c := range candidates {
		rel, err := repo.Rel(c)
		if err != nil || Outside(rel) {
			break
		}
		if entry, _ := repo.Lookup(head.Commit, path.Join(rel, configFile)); entry.ID != "" {
			return c
		}
	}
	return ""
}

// Default returns where a new store goes: at the top of the repository that
// holds dir, or in dir if there is none.
func Default(ctx context.Context, dir string) (string, error) {
	repo, err := gitstore.Open(ctx, dir)
	if errors.Is(err, gitstore.ErrNotRepository) {
		return filepath.Join(dir, DefaultDir), nil
	} else if err != nil {
		return "", err
	}
	defer repo.Close()
	return filepath.Join(repo.Root(), DefaultDir), nil
}
