package gitstore

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

func TestPackedObjectsAreReadAsGitReadsThem(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		dir, text := t.TempDir(), strings.Repeat("a line that the versions share\n", 50)
		testenv.Git(t, dir, "init", "--quiet", "--object-format="+format)
		var versions []string
		for i := range 4 {
			text += fmt.Sprintln("line", i)
			versions = append(versions, text)
			testenv.Write(t, dir, "page.md", text)
			testenv.Git(t, dir, "add", "page.md")
			testenv.Git(t, dir, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--quiet", "--message=Grow")
		}
		testenv.Git(t, dir, "gc", "--quiet")
		r := must(Open(t.Context(), dir))
		defer r.Close()
		for _, throughGit := range []bool{false, true} {
			for _, want := range versions {
				if got := must(r.Read(r.BlobID([]byte(want)))); string(got) != want || (r.objects.batch != nil) != throughGit {
					t.Errorf("%s: read %d bytes of %d; git should have served it: %v", format, len(got), len(want), throughGit)
				}
			}
			r.objects.unpacked = unpackBudget
		}
	}
}

func TestOnlyAPlainWorkTreeIsFoundWithoutGit(t *testing.T) {
	for change, plain := range map[string]bool{
		"version":                          true,
		"config core.bare true":            false,
		"config core.worktree ../below":    false,
		"config extensions.noop true":      false,
		"init --quiet below":               false,
		"init --quiet --bare below":        false,
		"symbolic-ref HEAD refs/heads/new": false,
	} {
		root := must(filepath.EvalSymlinks(testenv.Repo(t)))
		testenv.Git(t, root, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--quiet", "--allow-empty", "--message=Begin")
		testenv.Write(t, root, "below/file", "")
		want := must(Open(t.Context(), root)).layout // from git, as there is no state yet
		must(0, os.Mkdir(want.stateFile(""), 0o777))
		testenv.Git(t, root, strings.Fields(change)...)
		_, canTell := ownFolder(root)
		if got, ok := plainLayout(filepath.Join(root, "below")); ok != (plain && canTell) || ok && got != want {
			t.Errorf("after git %s: found %+v, %v", change, got, ok)
		}
	}
}
