package recall

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/recall/timeline"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory/fact"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stated returns the log line of a person's fact from a day of January 2020. Fields override those.
func stated(day int, id, subject, text string, fields ...string) string {
	return fmt.Sprintf(`{"id":%q,"timestamp":"2020-01-%02dT09:00:00Z","actor":"Ann","trust_tier":1,"kind":"fact","subject":%q,"content":%q%s}`+"\n",
		id, day, subject, text, strings.Join(append([]string{""}, fields...), ","))
}

// source returns a store whose log is some lines, in a repository of its own.
func source(t *testing.T, scope fact.Scope, lines ...string) *store.Call {
	dir := testenv.Repo(t)
	testenv.Write(t, dir, "raw/events.jsonl", string(must(logfile.Seal([]byte(strings.Join(lines, "")), must(signing.From(testenv.Key()))))))
	notify := func(e *fault.Error) { t.Error(e) }
	pool := must(store.OpenPool(t.Context(), dir, store.Options{Notify: notify, Progress: func(string, int, int) {}}))
	t.Cleanup(func() { pool.Close() })
	if scope == fact.Team {
		return pool.Call()
	}
	private := must(pool.Private(t.Context(), scope, (*folder.Folder).Dir))
	t.Cleanup(func() { private.Close() })
	return private.Call()
}

// listed words items as "id@source flag flag", with commas between.
func listed[T any](items []T, itemOf func(T) fact.Item) string {
	var all []string
	for _, one := range items {
		it := itemOf(one)
		all = append(all, strings.Join(append([]string{it.ID + "@" + string(it.From)}, it.Flags...), " "))
	}
	return strings.Join(all, ", ")
}

func ofHit(h fact.Hit) fact.Item           { return h.Item }
func ofEntry(e fact.Entry) fact.Item       { return e.Item }
func ofReviewed(r fact.Reviewed) fact.Item { return r.Item }

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func contextOf(t *testing.T, r Reader, task Task) string {
	_, b, err := r.Context(t.Context(), task, func(context.Context, *store.Store) (acm.Authority, error) { return acm.Authority{}, nil })
	return must(b, err).Text
}

func TestTwoSourcesAreReadAsOne(t *testing.T) {
	t.Parallel()
	team := []string{
		stated(1, "port", "api", "The API listens on port 3000", `"key":"port"`),
		stated(2, "backups", "backups", "Backups of the ledger go to tape"),
		stated(3, "rule", "git", "Never force-push", `"pin":true`),
	}
	for i := range 20 {
		team = append(team, stated(4, fmt.Sprint("w", i), fmt.Sprint("worker", i), "It drains a queue"))
	}
	ctx, r := t.Context(), Reader{Sources: []*store.Call{source(t, "team", team...), source(t, "personal",
		stated(5, "nightly", "schedule", "Ledger backups run nightly"),
		stated(6, "tabs", "editor", "Indent with tabs", `"pin":true`),
		stated(7, "docs", "api", "The API has docs in the wiki"),
		stated(8, "vim", "editor", "The editor is Vim", `"key":"name"`),
		stated(9, "helix", "editor", "The editor is Helix", `"key":"name"`, `"supersedes":["vim"]`),
		stated(10, "trial", "licence", "The trial is running", `"valid_to":"2020-02-01T00:00:00Z"`),
	)}}

	for question, want := range map[string]string{
		"ledger tape":                   "backups@team, nightly@personal",
		"ledger nightly":                "nightly@personal, backups@team",
		"Which port does the API use?":  "port@team, docs@personal",
		"What was the previous editor?": "vim@personal superseded, helix@personal, tabs@personal",
	} {
		hits := must(r.Recall(ctx, Query{Question: question})).Hits
		expect(t, question, listed(hits, ofHit), want)
		if hits[0].Score != 1 || hits[1].Score >= 1 {
			t.Errorf("%s: the scores are %v and %v", question, hits[0].Score, hits[1].Score)
		}
	}
	expect(t, "the best one", listed(must(r.Recall(ctx, Query{Question: "ledger nightly", Limit: 1})).Hits, ofHit), "nightly@personal")
	expect(t, "similar", listed(must(r.Similar(ctx, fact.Ref{Text: "ledger backups nightly"}, 5)), ofHit), "nightly@personal, backups@team")
	expect(t, "history", listed(must(r.History(ctx, "api")).Entries, ofEntry), "port@team, docs@personal")
	expect(t, "get", must(r.Get(ctx, "vim")).SupersededBy, "helix")
	expect(t, "review", listed(must(r.Review(ctx))[0].Details, ofReviewed), "trial@personal stale")
	expect(t, "context", contextOf(t, r, Task{Question: "tape"}),
		"Pinned:\n- [rule] git: Never force-push (team, Ann 2020-01-03)\n- [tabs] editor: Indent with tabs (personal, Ann 2020-01-06)\n"+
			"Relevant:\n- [backups] Backups of the ledger go to tape (team, Ann 2020-01-02)\n")
	if known := contextOf(t, r, Task{}); !strings.Contains(known, "Known:\n- [helix]") || !strings.Contains(known, "[port]") {
		t.Errorf("with no task, the context is %s", known)
	}
	if slices.ContainsFunc(must(r.Pages(ctx, "", 100)), func(p fact.Listing) bool { return strings.Contains(p.Path, "editor") }) {
		t.Error("the pages are not the team's alone")
	}
	_, noID := r.Get(ctx, "nothing")
	if _, noSubject := r.History(ctx, "nothing"); !errors.Is(noID, cache.ErrUnknownID) || !errors.Is(noSubject, timeline.ErrUnknown) {
		t.Errorf("what neither has gives %v and %v", noID, noSubject)
	}
}
