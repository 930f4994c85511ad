package memory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// The store has a move, two undos and a signer. It must compile to the pages that it already has. Never regenerate it.
func TestFrozenRender2(t *testing.T) {
	t.Parallel()
	ctx, repo := t.Context(), testenv.Repo(t)
	dir := filepath.Join(repo, "knowledge")
	if err := os.CopyFS(dir, os.DirFS("../testdata/render-2")); err != nil {
		t.Fatal(err)
	}
	testenv.Git(t, repo, "add", ".")
	testenv.Git(t, repo, "commit", "-m", "a store")
	s := open(t, dir)

	if stale := must(s.Check(ctx, memory.CompileOptions{})).Stale; len(stale) > 0 {
		t.Errorf("these would be rewritten: %v", stale)
	}
	var facts []string
	for _, it := range must(s.List(ctx, "api")).Facts {
		facts = append(facts, fmt.Sprint(it.Text, ": ", it.Actor, " ", it.Uses))
	}
	want := "The API listens on port 8080: Ada 1, Errors are JSON problem details: Bob 0, Every route needs a bearer token: Ada 0"
	if got := strings.Join(facts, ", "); got != want {
		t.Errorf("facts = %s\nwant %s", got, want)
	}
}
