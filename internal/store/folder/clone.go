package folder

import (
	"os"
	"path/filepath"
	"strings"
)

// PrivateDir returns the folder of all that a clone knows and its team does not.
func (f *Folder) PrivateDir() string { return filepath.Dir(f.PersonalDir()) }

// KeptDirs returns the [Folder.KeptDir] of each store of the repository that has one.
func (f *Folder) KeptDirs() (dirs []string) {
	entries, _ := os.ReadDir(f.PrivateDir()) // a purge finds out when it writes there
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "kept-") {
			dirs = append(dirs, filepath.Join(f.PrivateDir(), e.Name()))
		}
	}
	return dirs
}

// OtherStateDirs returns the store's [Folder.StateDir] in each of the clone's other work trees.
func (f *Folder) OtherStateDirs() (dirs []string) {
	common := f.Repo.CommonDir()
	gitDirs := []string{common}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // no folder, no work trees
	for _, e := range linked {
		gitDirs = append(gitDirs, filepath.Join(common, "worktrees", e.Name()))
	}
	for _, gitDir := range gitDirs {
		dir := filepath.Join(gitDir, filepath.Base(f.Repo.StateDir()), filepath.Base(f.StateDir()))
		if FileExists(dir) && resolved(dir) != resolved(f.StateDir()) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
