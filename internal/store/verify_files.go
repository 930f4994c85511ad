package store

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/engram9/engram9/gitstore"
)

// filesAt returns the files below a folder of the store at a commit, by their
// paths within the store.
func (s *Store) filesAt(commit gitstore.ID, dir string) (map[string]gitstore.ID, error) {
	files := make(map[string]gitstore.ID)
	tree, err := s.committed(gitstore.Head{Commit: commit}, dir)
	if !tree.Dir {
		return files, err
	}
	entries, err := s.repo.Diff("", tree.ID)
	for _, e := range entries {
		files[path.Join(dir, e.Path)] = e.ID
	}
	return files, err
}

// logSources lists the whole log without the cache's help.
func (s *Store) logSources(ctx context.Context) (head gitstore.Head, sources []source, err error) {
	pending, err := s.pending()
	if err == nil && s.repo != nil {
		head, err = s.repo.Head(ctx)
	}
	if err != nil {
		return head, nil, err
	}
	sources, err = s.sourcesAt(head, pending)
	return head, sources, err
}

func (s *Store) sourcesAt(head gitstore.Head, pending []string) (sources []source, err error) {
	committed, err := s.filesAt(head.Commit, rawDir)
	if err != nil {
		return nil, err
	}
	names := slices.AppendSeq(slices.Clone(pending), maps.Keys(committed))
	if err := s.walk(rawDir, func(name string) { names = append(names, name) }); err != nil {
		return nil, err
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		src, err := s.locate(head, name, pending)
		if err != nil {
			return nil, err
		}
		if isLogFile(name) && (src.disk != "" || src.Blob != "") {
			sources = append(sources, src)
		}
	}
	return sources, nil
}

// readSource is contents for a reader that holds no lock, under which a pending
// file may land.
func (s *Store) readSource(src source) ([]byte, error) {
	data, err := s.contents(src)
	if missing(err) && src.disk != "" {
		return os.ReadFile(s.file(src.Path))
	}
	return data, err
}
