package gitstore

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLookupAndList(t *testing.T) {
	t.Parallel()
	f := project(t)
	f.symlink("page.md", "kb/link")
	commit, r := f.userCommits("kb/empty", ""), f.open()
	id := func(path string) ID { return ID(f.git("rev-parse HEAD:" + path)) }
	for path, want := range map[string]Entry{
		".": {".", id(""), true}, "kb": {"kb", id("kb"), true}, "kb/page.md": {"kb/page.md", BlobID([]byte("old\n")), false},
		"kb/link": {}, "kb/page.md/x": {}, "absent/x": {},
	} {
		f.equal(path, must(r.Lookup(commit, path)), want)
		f.equal(path+" in no commit", must(r.Lookup("", path)), Entry{})
	}
	want := []Entry{{"empty", id("kb/empty"), false}, {"gone", id("kb/gone"), true}, {"page.md", id("kb/page.md"), false}}
	f.equal("List", fmt.Sprint(must(r.List(id("kb")))), fmt.Sprint(want))
	f.equal("an empty file is nil", must(r.Read(id("kb/empty"))) == nil, false)

	_, err := r.Read(BlobID([]byte("absent")))
	f.fails(err, "missing")
	_, err = r.Read(id("kb"))
	f.fails(err, "is a tree")
	f.equal("a read after failures", string(must(r.Read(id("src/a.go")))), "a\n")
}

func TestReadsSurviveGC(t *testing.T) {
	t.Parallel()
	f := project(t)
	f.git("gc -q")
	r := f.open()
	for i := range 3 {
		text := fmt.Sprint("version ", i)
		commit := must(r.Commit(t.Context(), f.change(r, "kb/page.md", text)))
		f.git("gc -q --prune=now")
		f.equal("content", string(must(r.Read(must(r.Lookup(commit, "kb/page.md")).ID))), text)
	}
}

// Random changes, among names that sort differently as files and as folders,
// must give the trees and the differences that git gives.
func TestTreesAgreeWithGit(t *testing.T) {
	t.Parallel()
	f := unborn(t)
	r, random := f.open(), rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "a.b", "a-", "a0", "é"}
	previous := ID(f.git("mktree"))
	for range 20 {
		var pairs []string
		for _, entry := range must(r.Diff("", previous)) {
			if random.IntN(3) == 0 {
				pairs = append(pairs, entry.Path, deleted)
			}
		}
		for range 2 {
			path := names[random.IntN(len(names))]
			for random.IntN(3) > 0 {
				path += "/" + names[random.IntN(len(names))]
			}
			pairs = append(pairs, path, fmt.Sprint(random.IntN(3)))
		}
		commit, err := r.Commit(t.Context(), f.change(r, pairs...))
		if err != nil {
			f.fails(err, "in the way")
		}
		if commit == "" {
			continue
		}
		root := must(r.Lookup(commit, ".")).ID
		f.equal("tree", root, ID(f.git("write-tree")))
		var paths strings.Builder
		for _, entry := range must(r.Diff(previous, root)) {
			paths.WriteString(entry.Path + "\x00")
			f.equal(entry.Path+" is deleted", entry.ID == "", f.read(entry.Path) == deleted)
		}
		f.equal("Diff", paths.String(), f.git("diff-tree -r -z --name-only", string(previous), string(root)))
		previous = root
	}
	f.equal("status", f.git("status --porcelain"), "")
}
