package memory_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestGivenKeyWinsOverGitsSettings(t *testing.T) {
	repo := testenv.Repo(t)
	testenv.Git(t, repo, "config", "commit.gpgsign", "true")
	testenv.Git(t, repo, "config", "gpg.program", "no-such-gpg")
	opts := memory.Options{Create: true, Key: testenv.Key(), Notify: func(n memory.Notice) { t.Errorf("notice: %v", n) }}
	store, err := memory.Open(t.Context(), filepath.Join(repo, "knowledge"), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if _, err := store.Remember(t.Context(), memory.Statement{Subject: "api", Text: "The port is 80"}); err != nil {
		t.Fatal(err)
	}
	if commit := testenv.Git(t, repo, "cat-file", "commit", "HEAD"); !strings.Contains(commit, "BEGIN SSH SIGNATURE") {
		t.Errorf("the commit has no SSH signature:\n%s", commit)
	}
}
