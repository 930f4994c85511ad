package memory_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

// An advised is a scripted store whose model always makes the same proposals.
type advised struct {
	*scripted
	texts     map[string]string // by id
	proposals map[string][]agent.Proposal
}

func newAdvised(t *testing.T) *advised {
	a := &advised{newScripted(t), map[string]string{}, map[string][]agent.Proposal{}}
	a.reply = func(r modeltest.Request) modeltest.Reply {
		var all []agent.Proposal
		for _, kind := range slices.Sorted(maps.Keys(a.proposals)) {
			if strings.Contains(r.System, `"kind": "`+kind+`"`) {
				all = append(all, a.proposals[kind]...)
			}
		}
		return modeltest.Reply{Text: `{"proposals": ` + string(must(json.Marshal(all))) + `}`}
	}
	return a
}

func (a *advised) add(t *testing.T, st memory.Statement, day string) string {
	id := a.state(t, st, day)
	a.texts[id] = st.Text
	return id
}

func (a *advised) propose(kind, text string, ids ...string) {
	p := agent.Proposal{Kind: kind, Text: text, Subject: "ci"}
	for _, id := range ids {
		p.Evidence = append(p.Evidence, agent.Evidence{ID: id, Quote: a.texts[id]})
	}
	a.proposals[kind] = append(a.proposals[kind], p)
}

// run consolidates, and wants proposals of just these kinds to be accepted.
func (a *advised) run(t *testing.T, kinds ...string) (report.Compiled, *report.Advised) {
	t.Helper()
	c := must(a.asked.Compile(t.Context(), memory.CompileOptions{Consolidate: true}))
	var got []string
	for _, p := range c.Consolidated.Advised.Accepted {
		got = append(got, p.Kind)
	}
	if !slices.Equal(got, kinds) {
		t.Fatalf("accepted %q, and dropped %+v, with %q", got, c.Consolidated.Advised.Dropped, a.notices)
	}
	return c, c.Consolidated.Advised
}

func TestCompileAgent(t *testing.T) {
	a, ctx := newAdvised(t), t.Context()
	episode := func(text, day string, trust event.Trust) string {
		return a.add(t, memory.Statement{Text: text, Subject: "ci", Type: event.Episodic, Trust: trust}, day)
	}
	fact := func(subject, key, text, day string) string {
		return a.add(t, memory.Statement{Text: text, Subject: subject, Key: key, Type: event.Semantic}, day)
	}
	full := episode("The nightly build died when the runner's disk filled with caches", "2024-03-01", event.T1)
	prune := episode("Pruning old caches on the runner fixed the nightly build", "2024-03-09", event.T3)
	lunch := episode("Lunch arrived late for everybody", "2024-03-10", event.T1)
	anyone := fact("releases", "", "Anyone may ship on a Friday", "2024-01-01")
	frozen := fact("releases", "", "Production is frozen before each weekend", "2024-02-01")
	pager := fact("oncall", "", "The pager covers production at night", "2024-02-02")
	var dbs []string
	for i, db := range []string{"SQLite", "MySQL", "Mongo", "Postgres"} {
		dbs = append(dbs, fact("shop", "database", "The shop stores orders in "+db, fmt.Sprintf("202%d-01-01", i)))
	}
	const lesson = "Old caches fill the runner's disk, and pruning them fixes the nightly build."
	a.propose("fact", lesson, full, prune)
	a.propose("dispute", "", frozen, anyone)
	a.propose("link", "", frozen, pager)
	a.propose("summary", "The shop stored orders in SQLite, MySQL, Mongo and then Postgres.", dbs...)
	// None of these may pass.
	a.propose("fact", "The runner's disk holds 500 GB of caches.", full)
	a.propose("fact", "Pruning old caches never fixed the nightly build.", prune)
	a.propose("fact", "Pruning old caches fixed the build.", prune, lunch)
	a.propose("fact", "Anyone may ship on a Friday.", anyone)
	a.propose("fact", "The runner has caches.")
	a.propose("dispute", "", anyone, pager)
	a.propose("link", "", anyone, pager)
	a.propose("summary", "The shop stored orders in SQLite and MySQL.", dbs[:2]...)

	must(a.asked.Check(ctx, memory.CompileOptions{Consolidate: true}))
	must(a.asked.Compile(ctx, memory.CompileOptions{}))
	if slices.ContainsFunc(a.server.Requests(), func(r modeltest.Request) bool { return strings.Contains(r.System, "proposals") }) {
		t.Fatal("a check or a plain compile asked for proposals")
	}
	c, first := a.run(t, "fact", "dispute", "link", "summary")
	if len(first.Dropped) != 8 || first.Tokens.Input != 3*modeltest.InputTokens {
		t.Errorf("dropped %+v, for %+v", first.Dropped, first.Tokens)
	}
	drawn, link, summary := first.Accepted[0].Fact, first.Accepted[2].Fact, first.Accepted[3].Fact
	for id, want := range map[string]event.Trust{drawn.ID: event.T3, summary.ID: event.T2, anyone: event.T1} {
		if b := must(a.plain.Get(ctx, id)); b.Trust != want || b.Status != "current" {
			t.Errorf("got %+v", b)
		}
	}
	if page := must(a.plain.Page(ctx, "semantic/releases.md")); !strings.Contains(page, "possibly outdated") || !strings.Contains(page, "(oncall.md)") {
		t.Errorf("the page is %s", page)
	}
	if n := strings.Count(strings.Join(slices.Collect(maps.Values(tree(filepath.Join(a.dir, "raw")))), ""), `"model":"openai/stand-in"`); n != 4 {
		t.Errorf("%d events name the model", n)
	}
	if d := must(a.plain.Diff(ctx, c.Commit+"~1", c.Commit)); len(d.Added) != 3 || d.Added[0].Source != "openai/stand-in" || !strings.Contains(fmt.Sprint(d.Pages), "possibly outdated") {
		t.Errorf("the diff is %+v", d)
	}
	if items := must(a.plain.Review(ctx)).Items; len(items) != 1 || !slices.Equal(items[0].Facts, []string{anyone, frozen}) {
		t.Errorf("up for review: %+v", items)
	}
	if again, _ := a.run(t); again.Commit != "" {
		t.Errorf("a second run did %+v", again.Consolidated)
	}

	// The summary follows its history.
	dbs = append(dbs, fact("shop", "database", "The shop stores orders in Spanner", "2025-01-01"))
	a.propose("summary", "The shop stored orders in SQLite at first, and stores orders in Spanner.", dbs[0], dbs[4])
	_, second := a.run(t, "summary")
	if b := must(a.plain.Get(ctx, summary.ID)); b.SupersededBy != second.Accepted[0].Fact.ID {
		t.Errorf("the first summary is %+v", b)
	}

	// What a person turns down stays down, in other words too.
	for _, id := range []string{drawn.ID, link.ID, second.Accepted[0].Fact.ID} {
		must(a.plain.Forget(ctx, id, memory.ForgetOptions{}))
	}
	must(a.plain.Confirm(ctx, []string{anyone}, memory.ConfirmOptions{}))
	a.propose("fact", "Pruning caches fixed the nightly build.", prune)
	a.run(t)

	// A purge takes what was drawn from the fact.
	must(a.plain.Purge(ctx, dbs[1], memory.ForgetOptions{}))
	if page := must(a.plain.Page(ctx, "semantic/shop.md")); strings.Contains(page, "MySQL") {
		t.Errorf("the page is %s", page)
	}

	wiki := filepath.Join(a.dir, "wiki")
	want, calls := tree(wiki), len(a.server.Requests())
	if err := os.RemoveAll(wiki); err != nil {
		t.Fatal(err)
	}
	must(a.plain.Compile(ctx, memory.CompileOptions{Full: true}))
	if !maps.Equal(tree(wiki), want) || len(a.server.Requests()) != calls {
		t.Error("a rebuild without the model differs, or called it")
	}
}

func TestConsolidationOutlivesItsModel(t *testing.T) {
	a := newAdvised(t)
	for _, day := range []string{"2024-03-01", "2024-03-02", "2024-03-03"} {
		a.add(t, memory.Statement{Text: "The nightly build failed because the disk was full", Subject: "ci", Type: event.Episodic}, day)
	}
	a.add(t, memory.Statement{Text: "Visitors sign in at reception", Subject: "office"}, "2024-01-01")
	a.reply = modeltest.InTurn(modeltest.Reply{Status: http.StatusInternalServerError})
	c, advice := a.run(t)
	if len(c.Consolidated.Promoted) != 1 || len(a.notices) != 1 || len(a.server.Requests()) != 1 || advice.Waiting != 2 {
		t.Errorf("got %+v and %+v, with %q", c.Consolidated, advice, a.notices)
	}
}

func TestAdviceIsBoundedAndCheckedAgain(t *testing.T) {
	a := newAdvised(t)
	var lines []string
	for i := range 500 {
		lines = append(lines, fmt.Sprintf(`{"content": "Shelf %d was counted", "subject": "stock", "memory_type": "episodic", "valid_from": "2024-01-01T00:00:00Z"}`, i))
	}
	file := filepath.Join(t.TempDir(), "stock.jsonl")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	must(a.plain.Ingest(t.Context(), memory.Intake{Paths: []string{file}}))
	id := a.add(t, memory.Statement{Text: "Pruning old caches fixed the build", Subject: "ci", Type: event.Episodic}, "2025-01-01")
	a.propose("fact", "Pruning old caches fixes the build.", id)
	reply := a.reply
	a.reply = func(r modeltest.Request) modeltest.Reply {
		must(a.asked.Forget(t.Context(), id, memory.ForgetOptions{})) // no lock is held
		return reply(r)
	}
	_, advice := a.run(t)
	if n := len(a.server.Requests()); n != 4 || advice.Waiting != 6 || !strings.Contains(advice.Dropped[0].Reason, "changed meanwhile") {
		t.Errorf("after %d calls, got %+v", n, advice)
	}
}
