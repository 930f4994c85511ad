package memory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// pullThesaurus puts a tiny model in use, and returns its file.
func pullThesaurus(t *testing.T) string {
	t.Helper()
	folder := modeltest.SentenceFolder(t, "invoices bills", "deploys shipping", "office desks", "backups copies")
	_, file, err := embedding.Pull(t.Context(), folder, func(string, int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func openEveryLayer(t *testing.T, repo string, opts memory.Options) *memory.Store {
	opts.Create = true
	s := must(memory.Open(t.Context(), filepath.Join(repo, "knowledge"), opts))
	t.Cleanup(func() { s.Close() })
	return s.With(memory.Scopes{})
}

func TestAPulledModelSearchesEveryLayerAndTheRepository(t *testing.T) {
	modeltest.OwnCache(t)
	ctx, repo := t.Context(), testenv.Repo(t)
	testenv.Write(t, repo, "docs/ops.md", "# Operations\n\nBackups run at night, in the second region.\n")
	testenv.Git(t, repo, "add", ".")
	testenv.Git(t, repo, "commit", "-qm", "Begin")
	s := openEveryLayer(t, repo, memory.Options{})
	for scope, text := range map[fact.Scope]string{fact.Team: "Invoices last seven years", fact.Personal: "Deploys wait for a canary", fact.Global: "The office shuts at six"} {
		must(s.With(memory.Scopes{Write: scope}).Remember(ctx, memory.Statement{Text: text}))
	}
	want := func(question, from, notice string) {
		t.Helper()
		r, got := must(s.Recall(ctx, memory.Query{Question: question})), ""
		for _, h := range r.Hits {
			got += string(h.From)
		}
		if got != from || !strings.Contains(fmt.Sprint(r.Notices), notice) || notice == "" && len(r.Notices) > 0 {
			t.Errorf("%q gave %+v, with %v", question, r.Hits, r.Notices)
		}
	}
	want("bills", "", "")
	file := pullThesaurus(t)
	for question, from := range map[string]string{"bills": "team", "shipping": "personal", "desks": "global", "copies": "docs", "zebras": ""} {
		want(question, from, "")
	}
	if c := must(s.Context(ctx, memory.Task{Question: "bills", Unasked: true})); !strings.Contains(c.Context, "seven years") {
		t.Errorf("the context is %q", c.Context)
	}

	// The new section takes the old one's number, and must not take its vector.
	testenv.Write(t, repo, "docs/ops.md", "# Operations\n\nNothing runs at night, in any region at all.\n")
	want("copies", "", "")

	os.Remove(file)
	want("seven bills", "team", "going on without embeddings")
}

func TestAReadThatMustNotWaitLeavesABacklog(t *testing.T) {
	modeltest.OwnCache(t)
	ctx, repo := t.Context(), testenv.Repo(t)
	s := openEveryLayer(t, repo, memory.Options{})
	records := `{"content":"Invoices last seven years","subject":"a"}`
	for i := range 9 {
		records += fmt.Sprintf("\n"+`{"content":"Shard %d is spare","subject":"b"}`, i)
	}
	must(s.Ingest(ctx, memory.Intake{Reader: strings.NewReader(records), Format: "json"}))
	must(s.Recall(ctx, memory.Query{Question: "spare"})) // so that only vectors are behind
	pullThesaurus(t)

	behind := false
	hurried := openEveryLayer(t, repo, memory.Options{Behind: func() { behind = true }})
	want := func(question string, hits int, wantBehind bool) {
		t.Helper()
		behind = false
		if r := must(hurried.Recall(ctx, memory.Query{Question: question})); len(r.Hits) != hits || behind != wantBehind {
			t.Errorf("%q gave %+v, and behind is %v", question, r.Hits, behind)
		}
	}
	want("bills", 0, true)
	want("seven", 1, true)
	if err := s.Embed(ctx); err != nil {
		t.Fatal(err)
	}
	want("bills", 1, false)
	must(s.Remember(ctx, memory.Statement{Text: "The office shuts at six"}))
	want("desks", 1, false) // one text is no backlog
}

func TestTheRealModelFindsOtherWords(t *testing.T) {
	modeltest.UsePulled(t)
	ctx, s := t.Context(), openEveryLayer(t, testenv.Repo(t), memory.Options{})
	const invoices = "Invoices are kept for seven years"
	for _, text := range []string{invoices, "Deploys wait for a canary", "The API listens on port 8080"} {
		must(s.Remember(ctx, memory.Statement{Text: text}))
	}
	if hits := must(s.Recall(ctx, memory.Query{Question: "How long do we retain billing records?"})).Hits; len(hits) == 0 || hits[0].Text != invoices {
		t.Errorf("a paraphrase gave %+v", hits)
	}
	for prompt, speaks := range map[string]bool{"How long must billing records be retained?": true, "Add a command that archives the logs": false, "go on": false} {
		if c := must(s.Context(ctx, memory.Task{Question: prompt, Unasked: true})); strings.Contains(c.Context, invoices) != speaks {
			t.Errorf("unasked, %q gave %q", prompt, c.Context)
		}
	}
	if hits := must(s.Recall(ctx, memory.Query{Question: "Who painted the Mona Lisa?"})).Hits; len(hits) > 0 {
		t.Errorf("an unrelated question gave %+v", hits)
	}
}
