package compiler

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/engram9/engram9/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden compiles the first file of each archive, a log, and wants the rest.
// A change to one of these is a change of render version.
func TestGolden(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no golden files")
	}
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = time.FixedZone("far", -11*3600)
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		want := txtar.Format(archive)
		pages := compile(testenv.Events(t, bytes.Split(bytes.TrimSpace(archive.Files[0].Data), []byte("\n"))))
		archive.Files = archive.Files[:1]
		for _, path := range slices.Sorted(maps.Keys(pages)) {
			archive.Files = append(archive.Files, txtar.File{Name: path, Data: pages[path]})
		}
		got := txtar.Format(archive)
		if *update {
			testenv.Write(t, ".", name, string(got))
		} else if !bytes.Equal(got, want) {
			t.Errorf("%s differs; run with -update and review the diff. Got:\n%s", name, got)
		}
	}
}

func TestInspect(t *testing.T) {
	const name = "semantic/s.md"
	page := string(compile(shorthand("a A"))[name])
	for _, c := range []struct {
		path, text string
		want       Authorship
	}{
		{name, page, Compiled},
		{name, "\ufeff" + strings.ReplaceAll(page, "\n", "\r\n"), Compiled},
		{name, page + "More.\n", Edited},
		{name, strings.Replace(page, "concept", "guide", 1), Edited},
		{"semantic/moved.md", page, Edited},
		{name, "# Mine\n", Authored},
	} {
		if got := Inspect(c.path, []byte(c.text)); got != c.want {
			t.Errorf("Inspect(%s) = %d, want %d, for:\n%s", c.path, got, c.want, c.text)
		}
	}
}

func TestLongIndexSplits(t *testing.T) {
	folder := Folder{Path: "semantic", Subfolders: []string{"people"}}
	for i := range 2500 {
		folder.Pages = append(folder.Pages, Listing{Path: fmt.Sprintf("semantic/service-%d.md", i), Title: "Service"})
	}
	before := folder.Indexes()

	link := regexp.MustCompile(`\]\((.*?)\)`)
	reached := 0
	var visit func(index string)
	visit = func(index string) {
		links := link.FindAllSubmatch(before[index], -1)
		if len(links) > maxIndex {
			t.Errorf("%s has %d entries", index, len(links))
		}
		for _, m := range links {
			if target := path.Join(path.Dir(index), string(m[1])); before[target] != nil {
				visit(target)
			} else if strings.HasPrefix(target, "semantic/service-") || target == "semantic/people/index.md" {
				reached++
			}
		}
	}
	if visit("semantic/index.md"); reached != 2501 {
		t.Errorf("the index leads to %d of 2501 entries", reached)
	}

	folder.Pages = append(folder.Pages, Listing{Path: "semantic/service-77a.md", Title: "New"})
	changed := 0
	for name, index := range folder.Indexes() {
		if !bytes.Equal(index, before[name]) {
			changed++
		}
	}
	if changed != 1 {
		t.Errorf("one new page changed %d indexes", changed)
	}
}
