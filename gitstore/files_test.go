package gitstore

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteFiles(t *testing.T) {
	t.Parallel()
	f := project(t)
	page := filepath.Join(f.dir, "kb", "page.md")
	before := must(os.Stat(page))
	f.ok(f.open().WriteFiles(files("kb/page.md", "old\n", "kb/a/b", "first", "kb/a/b", "last", "kb/gone/x.md", deleted, "src", deleted)))
	f.equal("an equal file was left alone", os.SameFile(before, must(os.Stat(page))), true)
	f.equal("the emptied folder exists", exists(filepath.Join(f.dir, "kb", "gone")), false)
	f.equal("a path given twice", f.read("kb/a/b"), "last")
	f.equal("status", f.git("status --porcelain -uall"), "D kb/gone/x.md\n?? kb/a/b")
}

func TestWriteFilesRefuses(t *testing.T) {
	t.Parallel()
	f, outside := project(t), t.TempDir()
	f.symlink(outside, "out")
	f.symlink(".git", "meta")
	f.symlink("src/a.go", "z.go")
	r, before := f.open(), f.state()
	for _, path := range []string{
		"", ".", "../x", "/x", "kb//x", "kb/../x", "kb/", "nul\x00",
		".git/x", "kb/.GIT/x", ".git. /x", "git~1/x", ".g\u200cit/x", `kb\.git\x`, ".git::$INDEX_ALLOCATION/x",
		"out/x", "meta/x", "z.go", "src", "src/a.go/x",
	} {
		if err := r.WriteFiles(files("kb/page.md", "new\n", "kb/gone/x.md", deleted, path, "x")); err == nil {
			t.Errorf("%q was written", path)
		}
	}
	f.fails(r.WriteFiles(files("meta/HEAD", deleted)), "symlink")
	f.equal("state", f.state(), before)
	f.equal("files written outside", len(must(os.ReadDir(outside))), 0)
}
