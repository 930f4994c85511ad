package store

import "path/filepath"

// StateFile returns the path of a file that belongs to this store in this work tree and is never
// committed. Outside git there is none.
func (s *Store) StateFile(name string) (path string, ok bool) {
	if s.repo == nil {
		return "", false
	}
	return filepath.Join(s.stateDir(), name), true
}
