package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GoSources returns a repository of real code: one commit that has the Go toolchain's
// src/net and src/go in each of folders.
func GoSources(t testing.TB, folders ...string) string {
	t.Helper()
	repo := Repo(t)
	ask := exec.Command("go", "env", "GOROOT")
	ask.Dir = repo // outside this module, whose go.mod may ask for a download
	root, err := ask.Output()
	if err != nil {
		t.Fatalf("go env GOROOT: %v", err)
	}
	for _, folder := range folders {
		for _, name := range []string{"net", "go"} {
			source := filepath.Join(strings.TrimSpace(string(root)), "src", name)
			if err := os.CopyFS(filepath.Join(repo, folder, name), os.DirFS(source)); err != nil {
				t.Fatal(err)
			}
		}
	}
	Git(t, repo, "add", "--all")
	Git(t, repo, "-c", "gc.auto=0", "commit", "--quiet", "--message=Add the sources")
	return repo
}
