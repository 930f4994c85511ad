package memory_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// A compile looks only where git and the cache say that something changed. Whatever
// befalls the wiki, it must find what a look at everything does.
func TestACompileMissesNothing(t *testing.T) {
	t.Parallel()
	testenv.Property(t, 12, func(rt *rapid.T) {
		repo := testenv.Repo(t)
		dir := filepath.Join(repo, "knowledge")
		s, n := open(t, dir), 0
		git := func(args ...string) { exec.Command("git", append([]string{"-C", repo}, args...)...).Run() } // it may have nothing to do
		subject := func() string { return rapid.SampledFrom([]string{"a", "b", "x/c", "x/y/d"}).Draw(rt, "subject") }
		file := func() string {
			return filepath.Join(dir, "wiki/semantic", rapid.SampledFrom([]string{subject(), "index", "x/index"}).Draw(rt, "file")+".md")
		}
		remember := func() {
			n++
			must(s.Remember(t.Context(), memory.Statement{Text: fmt.Sprint("It has the number ", n), Subject: subject()}))
		}
		remember()
		steps := map[string]func(){
			"remember": remember,
			"merge":    func() { git("checkout", "-B", "side"); remember(); git("checkout", "-B", "main") },
			"compile":  func() { must(s.Compile(t.Context(), memory.CompileOptions{})) },
			"archive":  func() { s.Archive(t.Context(), subject(), memory.MoveOptions{}) },
			"delete":   func() { os.Remove(file()) },
			"author":   func() { os.WriteFile(file(), fmt.Appendf(nil, "# Mine %d\n\nSome words.\n", n), 0o666) },
			"edit": func() {
				name := file()
				if data, err := os.ReadFile(name); err == nil {
					os.WriteFile(name, append(data, "\nA line of my own.\n"...), 0o666)
				}
			},
			"commit":  func() { git("add", "-A"); git("commit", "-m", "By hand") },
			"restore": func() { git("checkout", "."); git("clean", "-fd") },
			"lose":    func() { git("rm", "-rq", "knowledge/raw"); git("commit", "-m", "Start again") },
		}
		names := slices.Sorted(maps.Keys(steps))
		for range 14 {
			steps[rapid.SampledFrom(names).Draw(rt, "step")]()
			if rapid.Bool().Draw(rt, "checked") {
				continue
			}
			// The thorough check has a copy to itself, so that it teaches this cache nothing.
			twin := t.TempDir()
			if err := os.CopyFS(twin, os.DirFS(repo)); err != nil {
				rt.Fatal(err)
			}
			want := must(open(t, filepath.Join(twin, "knowledge")).Check(t.Context(), memory.CompileOptions{Full: true})).Stale
			if got := must(s.Check(t.Context(), memory.CompileOptions{})).Stale; !slices.Equal(got, want) {
				rt.Fatalf("found %q, and a full check %q", got, want)
			}
		}
	})
}
