package memory_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, dir string) *memory.Store {
	s := must(memory.Open(t.Context(), dir, memory.Options{Create: true}))
	t.Cleanup(func() { s.Close() })
	return s
}

// tree returns the files below dir.
func tree(dir string) map[string]string {
	files := make(map[string]string)
	fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[path] = string(must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	})
	return files
}

// Whatever has been written, the pages that the writes wove are the ones that the
// log alone gives back, once they and the cache are deleted.
func TestTheLogIsTheOnlyTruth(outer *testing.T) {
	outer.Parallel()
	testenv.Property(outer, 8, func(t *rapid.T) {
		ctx, repo := t.Context(), testenv.Repo(outer)
		dir := filepath.Join(repo, "knowledge")
		s := open(outer, dir)
		pick := func(label string, options ...string) string { return rapid.SampledFrom(options).Draw(t, label) }
		ids := must(s.Remember(ctx, memory.Statement{Text: "The cache is small"})).Facts
		for range 14 {
			switch pick("action", "remember", "remember", "supersede", "retract", "end", "document") {
			case "remember":
				ids = append(ids, must(s.Remember(ctx, memory.Statement{
					Text:    pick("text", "one", "two", "It uses the cache", "On 2026-01-02 it failed", "To start it, run make"),
					Subject: pick("subject", "api", "API", "people/al", "a/b/c", "C++"), Key: pick("key", "", "k"),
					Trust: event.Trust(rapid.IntRange(1, 2).Draw(t, "trust")),
					At:    rapid.SampledFrom([]time.Time{{}, time.Unix(1e9, 0), time.Unix(11e8, 0)}).Draw(t, "at"),
				})).Facts...)
			case "supersede":
				st := memory.Statement{Text: "three", Subject: pick("subject", "", "db"), Supersedes: []string{pick("id", ids...)}}
				ids = append(ids, must(s.Remember(ctx, st)).Facts...)
			case "retract":
				must(s.Forget(ctx, pick("id", ids...), memory.ForgetOptions{}))
			case "end":
				if _, err := s.Forget(ctx, pick("id", ids...), memory.ForgetOptions{Ended: true}); err != nil && !strings.Contains(err.Error(), "cannot end") {
					t.Fatal(err)
				}
			case "document":
				testenv.Write(outer, repo, "doc.md", pick("title", "# A\n", "# B\n")+pick("first", "", "## X\nx\n", "## X\ny\n")+pick("second", "", "## Y\nz\n"))
				in := memory.Intake{Paths: []string{filepath.Join(repo, "doc.md")}}
				must(s.Ingest(ctx, in))
				if again := must(s.Ingest(ctx, in)); again.Commit != "" {
					t.Fatalf("ingesting again wrote %+v", again)
				}
			}
		}
		s.Close()

		woven := tree(filepath.Join(dir, "wiki"))
		os.RemoveAll(filepath.Join(dir, "wiki"))
		os.RemoveAll(filepath.Join(repo, ".git", "engram9"))
		compiled := must(open(outer, dir).Compile(ctx, memory.CompileOptions{}))
		if rebuilt := tree(filepath.Join(dir, "wiki")); !maps.Equal(rebuilt, woven) || compiled.Commit != "" || compiled.PagesWritten == 0 {
			t.Fatalf("%+v\nwoven:\n%v\nrebuilt:\n%v", compiled, woven, rebuilt)
		}
	})
}

// A store of each released format must open whole, and upgrade with no event
// added, even if every page has been touched. Never regenerate one.
func TestFrozenFormat1(t *testing.T) {
	t.Parallel()
	ctx, repo := t.Context(), testenv.Repo(t)
	dir := filepath.Join(repo, "knowledge")
	if err := os.CopyFS(dir, os.DirFS("../testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	testenv.Git(t, repo, "add", ".")
	testenv.Git(t, repo, "commit", "-m", "an old store")
	s := open(t, dir)

	log, pages := tree(filepath.Join(dir, "raw")), tree(filepath.Join(dir, "wiki"))
	for name, text := range pages {
		if strings.Contains(text, "x-engram9-digest") {
			testenv.Write(t, filepath.Join(dir, "wiki"), name, text+"\n")
		}
	}
	if r := must(s.Upgrade(ctx)); r.Commit == "" || len(r.Edits) == 0 {
		t.Errorf("upgrade = %+v", r)
	}
	pairings := 0 // the only events that an upgrade adds
	for name, text := range tree(filepath.Join(dir, "raw")) {
		n := strings.Count(text, `"kind":"pairing"`)
		if pairings += n; log[name] == "" && name != ".ignore" && n != strings.Count(text, "\n")-1 {
			t.Errorf("the upgrade wrote %s", name)
		}
	}
	for name, text := range tree(filepath.Join(dir, "wiki")) {
		if ids := regexp.MustCompile(`evt_\w+`); !slices.Equal(distinct(ids.FindAllString(text, -1)), distinct(ids.FindAllString(pages[name], -1))) {
			t.Errorf("%s no longer shows the same facts:\n%s", name, text)
		}
	}
	if stale := must(s.Check(ctx, memory.CompileOptions{})).Stale; len(stale) > 0 || testenv.Git(t, repo, "status", "--porcelain") != "" {
		t.Errorf("the upgrade left pages behind: %v", stale)
	}
	// TestFrozenObjections holds the first, no team's store has the second, and TestFrozenRender2 holds the rest.
	logged, kinds := pairings, map[string]bool{"pairing": pairings > 0, "objection": true, "dismissal": true, "undo": true}
	for name, text := range log {
		for line := range strings.Lines(text) {
			var e struct{ Kind string }
			json.Unmarshal([]byte(line), &e)
			kinds[e.Kind] = true
		}
		if logged += strings.Count(text, "\n") - strings.Count(text, `{"kind":"purged"`); name != "events.jsonl" {
			logged-- // the seal
		}
	}
	for _, file := range must(filepath.Glob("../compiler/event/*.go")) {
		for _, m := range regexp.MustCompile(` Kind = "(\w+)"`).FindAllSubmatch(must(os.ReadFile(file)), -1) {
			if !kinds[string(m[1])] {
				t.Errorf("the frozen store has no %s event", m[1])
			}
		}
	}
	lessons := must(s.RecallApplicable(ctx, execution.RecallRequest{ConsumerAgentID: "b", ConsumerExecutionID: "x", Context: execution.Object(`{"task":"research"}`)}))
	if logged++; lessons.MemorySlice.Confidence != 0.8 || len(must(s.History(ctx, "atlas")).Lineage) != 5 || len(must(s.Trail(ctx))) != 4 {
		t.Errorf("governance is not as it was written: %+v", lessons)
	}
	if st := must(s.Status(ctx)); st.UncompiledCount != 0 || st.EventCount != logged || st.Meter.Conflicts != 2 || st.Meter.Outcomes != 3 || st.ArchivedPageCount != 1 {
		t.Errorf("status = %+v, want %d events, a conflict of two, three outcomes and an archived page", st, logged)
	}
	var story []string
	for _, e := range must(s.History(ctx, "api")).Entries {
		story = append(story, fmt.Sprint(e.Text, ": ", e.Status, " ", e.Signed))
	}
	want := "The API listens on port 3000: superseded true, The API listens on port 8080: current true, " +
		"The API timeout is 5 s: retracted true, The API is in beta: ended true"
	if got := strings.Join(story, ", "); got != want {
		t.Errorf("history = %s\nwant %s", got, want)
	}
	if r := must(s.Remember(ctx, memory.Statement{Text: "The API listens on port 9090"})); r.Op != report.Superseded {
		t.Errorf("a new write gave %+v", r)
	}
}

func distinct(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }

func TestLargeBatchIsSplitWithinOneCommit(t *testing.T) {
	t.Parallel()
	repo := testenv.Repo(t)
	s := open(t, filepath.Join(repo, "knowledge"))
	var records bytes.Buffer
	for i := range 10 {
		fmt.Fprintf(&records, `{"subject":"s","content":"record %d","padding":%q}`+"\n", i, strings.Repeat("x ", 450_000))
	}
	if r := must(s.Ingest(t.Context(), memory.Intake{Reader: &records})); r.Added != 10 {
		t.Errorf("ingested %+v", r)
	}
	files := tree(filepath.Join(repo, "knowledge", "raw"))
	delete(files, ".ignore")
	for name, text := range files {
		if len(text) > 8<<20 {
			t.Errorf("%s has %d bytes", name, len(text))
		}
	}
	if commits := testenv.Git(t, repo, "rev-list", "--count", "HEAD"); len(files) != 2 || commits != "1" {
		t.Errorf("%d files in %s commits", len(files), commits)
	}

	_, err := s.Remember(t.Context(), memory.Statement{Text: strings.Repeat("x ", event.MaxContent)})
	if err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("an oversized text gave %v", err)
	}
}

// Two handles stand for two long-running processes, each used by many goroutines.
func TestOpenStoresSeeEachOthersWrites(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testenv.Repo(t), "knowledge")
	stores := []*memory.Store{open(t, dir), open(t, dir)}
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			must(stores[i%2].Remember(t.Context(), memory.Statement{Text: fmt.Sprint("value ", i), Subject: "s", Key: "k"}))
			if hits := must(stores[1-i%2].Recall(t.Context(), memory.Query{Question: "value"})).Hits; len(hits) != 1 {
				t.Errorf("one key has %d current values", len(hits))
			}
		})
	}
	all.Wait()
	if h := must(stores[0].History(t.Context(), "s")); len(h.Entries) != 12 || len(h.Transitions) != 11 {
		t.Errorf("%d entries and %d transitions", len(h.Entries), len(h.Transitions))
	}
}
