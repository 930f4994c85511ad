package memory_test

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A desk is one clone, as its team, its user and the user's agent have it.
type desk struct {
	*testing.T
	repo              string
	team, user, agent *memory.Store
	overMCP           context.Context
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	repo := testenv.Repo(t)
	s := open(t, filepath.Join(repo, "knowledge"))
	d := desk{t, repo, s, s.With(memory.Scopes{}), s.With(memory.Scopes{Agent: true}), memory.WithVia(t.Context(), event.MCP)}
	d.state(memory.Statement{Text: "Builds run on Linux"})
	return d
}

func (d desk) git(args ...string) string { return testenv.Git(d, d.repo, args...) }

func (d desk) state(st memory.Statement) string {
	return must(d.user.Remember(d.Context(), st)).EventID
}

func (d desk) propose(st memory.Statement) string {
	st.Trust, st.Actor, st.SessionID = event.T2, "bot", "session-77"
	return must(d.agent.Remember(d.overMCP, st)).EventID
}

func (d desk) credit(id string, success bool) {
	must(d.agent.Outcome(d.overMCP, memory.Outcome{Facts: []string{id}, Success: success, Note: "session-77", Actor: "bot", Trust: event.T2}))
}

func (d desk) share(ids ...string) {
	must(d.user.Share(d.Context(), memory.Selection{IDs: ids, All: ids == nil}))
}

func (d desk) inbox() []fact.Offer { return must(d.user.Inbox(d.Context())).Items }

func (d desk) hits(s *memory.Store, question string) []memory.Hit {
	return must(s.Recall(d.Context(), memory.Query{Question: question})).Hits
}

// offers wants the inbox to be so, each item as "why: text".
func (d desk) offers(want ...string) {
	d.Helper()
	var got []string
	for _, o := range d.inbox() {
		got = append(got, fmt.Sprint(o.Why, ": ", o.Text))
	}
	if !slices.Equal(got, want) {
		d.Errorf("the inbox has %q, want %q", got, want)
	}
}

// recalls wants the hits to be so, each as "layer: text".
func (d desk) recalls(s *memory.Store, question string, want ...string) {
	d.Helper()
	var got []string
	for _, h := range d.hits(s, question) {
		got = append(got, fmt.Sprint(h.From, ": ", h.Text))
	}
	if !slices.Equal(got, want) {
		d.Errorf("%q gives %q, want %q", question, got, want)
	}
}

// keeps wants the team's log to hold none of some texts.
func (d desk) keeps(private ...string) {
	d.Helper()
	var log bytes.Buffer
	if err := d.team.Events(d.Context(), &log); err != nil {
		d.Fatal(err)
	}
	for _, text := range private {
		if strings.Contains(log.String(), text) {
			d.Errorf("the team's log has %q:\n%s", text, &log)
		}
	}
}

func said(text string) memory.Statement { return memory.Statement{Text: text} }

// teamFactOfAnAgent is one that another agent may replace.
func (d desk) teamFactOfAnAgent(text string) string {
	return d.state(memory.Statement{Text: text, Trust: event.T2, At: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)})
}

func TestSharingKeepsWhatAFactIs(t *testing.T) {
	d := newDesk(t)
	testenv.Write(t, d.repo, "api.go", "package api\n")
	at, until := time.Date(2021, 3, 4, 0, 0, 0, 0, time.UTC), time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)
	old := d.teamFactOfAnAgent("Sessions live in Redis")
	between := d.propose(memory.Statement{Text: "Sessions live in Memcached", Supersedes: []string{old}, At: at.AddDate(0, 0, -1)})
	id := d.propose(memory.Statement{
		Text: "Sessions live in Postgres", Supersedes: []string{between}, At: at, Until: until, Paths: []string{filepath.Join(d.repo, "api.go")},
	})
	if o := d.inbox(); len(o) != 1 || len(o[0].Replaces) != 1 || o[0].Replaces[0].ID != old || !o[0].Until.Equal(until) || !slices.Equal(o[0].Paths, []string{"api.go"}) {
		t.Fatalf("offered %+v", o)
	}
	d.share()
	d.offers()
	d.keeps(between, "Memcached", "session-77")
	for _, s := range []*memory.Store{d.team, d.user} {
		d.recalls(s, "sessions", "team: Sessions live in Postgres")
		hits := must(s.Recall(t.Context(), memory.Query{Path: filepath.Join(d.repo, "api.go")})).Hits
		if len(hits) != 1 || hits[0].ID != id || hits[0].Actor != "bot" || hits[0].Trust != event.T2 || !hits[0].ValidFrom.Equal(at) || !hits[0].ValidTo.Equal(until) {
			t.Errorf("tied to the file: %+v", hits)
		}
	}
}

func TestASharedFactIsTheTeamsToEnd(t *testing.T) {
	d := newDesk(t)
	port, queue := d.propose(said("The API listens on port 9090")), d.propose(said("The worker reads the queue"))
	d.share()
	must(d.team.Remember(t.Context(), memory.Statement{Text: "The API listens on port 7070", Supersedes: []string{port}}))
	must(d.team.Forget(t.Context(), queue, memory.ForgetOptions{}))
	d.recalls(d.user, "port", "team: The API listens on port 7070")
	d.recalls(d.user, "9090")
	d.recalls(d.user, "worker")
	d.offers()
}

func TestSharedOnOneBranchAndServedOnceOnAll(t *testing.T) {
	d := newDesk(t)
	plain, edited := d.propose(said("The worker reads the queue")), d.propose(said("The cache holds 5 GB"))
	d.git("branch", "before")
	d.git("checkout", "-qb", "feature")
	must(d.user.Share(t.Context(), memory.Selection{All: true, Edits: map[string]string{edited: "The cache holds 6 GB"}}))
	if again := must(d.user.Share(t.Context(), memory.Selection{IDs: []string{plain}})); again.Commit != "" || len(again.Shared) > 0 {
		t.Errorf("sharing again gave %+v", again)
	}
	d.keeps(edited, "5 GB")
	for branch, layer := range map[string]string{"feature": "team", "before": "personal"} {
		d.git("checkout", "-q", branch)
		d.recalls(d.user, "worker", layer+": The worker reads the queue")
		d.recalls(d.user, "cache", layer+": The cache holds 6 GB")
		d.offers()
	}
}

func TestANameThatIsEditedOutIsNotShared(t *testing.T) {
	d := newDesk(t)
	id := d.propose(memory.Statement{Text: "Bob breaks billing unless someone checks", Subject: "people/bob"})
	must(d.user.Share(t.Context(), memory.Selection{All: true, Edits: map[string]string{id: "Billing needs two reviewers"}}))
	d.keeps("bob", "Bob", "bot")
	d.recalls(d.user, "billing", "team: Billing needs two reviewers")
}

func TestAnUndoneShareIsOfferedItemByItem(t *testing.T) {
	d := newDesk(t)
	wrong, used := d.teamFactOfAnAgent("Logging goes through zap"), d.state(said("Deploys happen on Tuesdays"))
	must(d.agent.Forget(d.overMCP, wrong, memory.ForgetOptions{Trust: event.T2, Reason: "it is slog"}))
	d.credit(used, true)
	d.propose(memory.Statement{Text: "Bob is slow", Subject: "people/bob"})
	good := d.propose(said("The worker reads the queue"))
	d.share()
	d.git("reset", "-q", "--hard", "HEAD~")
	d.offers("proposed: Wrong: Logging goes through zap\nReason: it is slog", "discarded: The worker reads the queue", "discarded: Bob is slow", "credit: Deploys happen on Tuesdays")
	d.share(good)
	d.keeps("Bob", "slog")
	d.recalls(d.team, "worker", "team: The worker reads the queue")
}

func TestCreditCountsOnce(t *testing.T) {
	d := newDesk(t)
	ids := map[string]string{"deploys": d.state(said("Deploys happen on Tuesdays")), "worker": d.propose(said("The worker reads the queue"))}
	want := func(s *memory.Store, uses, wins int) {
		t.Helper()
		for question := range ids {
			if h := d.hits(s, question); len(h) != 1 || h[0].Uses != uses || h[0].Wins != wins {
				t.Errorf("%s: %+v, want %d of %d", question, h, wins, uses)
			}
		}
	}
	for round := 1; round <= 2; round++ {
		for _, id := range ids {
			d.credit(id, true)
			d.credit(id, true)
			d.credit(id, false)
		}
		want(d.user, 3*round, 2*round)
		d.share()
		want(d.user, 3*round, 2*round)
		want(d.team, 3*round, 2*round)
		d.offers()
	}
	d.keeps("session-77")
}

func TestRepeatsAreFolded(t *testing.T) {
	d := newDesk(t)
	about := func(subject, text string) memory.Statement { return memory.Statement{Subject: subject, Text: text} }
	d.propose(said("The worker reads the queue"))
	d.propose(said("The queue is read by the worker."))
	different := []memory.Statement{
		about("worker", "The worker does not read the queue"), about("worker", "The worker never reads the queue"), about("queue", "The queue reads the worker"),
		about("upload", "An upload may take 5 MB"), about("upload", "An upload may take 5 Mb"), about("upload", "An upload may take 50 MB"),
		about("api", "It restarts nightly"), about("db", "It restarts nightly"),
		{Text: "Rotate the keys", Subject: "a/keys", When: "2999-01-01"}, {Text: "Rotate the keys", Subject: "b/keys", When: "2999-06-01"},
	}
	for _, st := range different {
		d.propose(st)
	}
	offers := d.inbox()
	if len(offers[0].Repeats) != 1 || offers[0].Text != "The worker reads the queue" {
		t.Errorf("first is %+v", offers[0])
	}
	for _, o := range offers[1:] {
		if len(o.Repeats) > 0 {
			t.Errorf("%q took in %+v", o.Text, o.Repeats)
		}
	}
	d.share(offers[0].ID)
	if hits := d.hits(d.user, "worker queue"); slices.ContainsFunc(hits, func(h memory.Hit) bool { return h.ID == offers[0].Repeats[0].ID }) {
		t.Errorf("the repeat is still served: %+v", hits)
	}
}

func TestTheBestComeFirst(t *testing.T) {
	d := newDesk(t)
	d.credit(d.state(said("Deploys happen on Tuesdays")), true)
	d.state(memory.Statement{Text: "The API listens on port 8080", Pin: true})
	d.propose(said("The API listens on port 9090"))
	d.credit(d.propose(said("The cache holds 5 GB")), true)
	d.propose(said("The worker reads the queue"))
	d.propose(said("Always use that format"))
	d.propose(memory.Statement{Text: "Bob is slow", Subject: "people/bob"})
	d.offers("proposed: The API listens on port 9090", "proposed: The cache holds 5 GB", "proposed: The worker reads the queue",
		"proposed: Always use that format", "proposed: Bob is slow", "credit: Deploys happen on Tuesdays")
	if caution := d.inbox()[0].Caution; !strings.Contains(caution, "pinned") {
		t.Errorf("the caution is %q", caution)
	}
}

func TestADismissedFactStaysPrivateInAnyWords(t *testing.T) {
	d := newDesk(t)
	head, id := d.git("rev-parse", "HEAD"), d.propose(said("The worker reads the queue"))
	must(d.user.Dismiss(t.Context(), memory.Selection{IDs: []string{id}}))
	d.recalls(d.user, "worker", "personal: The worker reads the queue")
	d.propose(said("The worker reads the queue"))
	d.propose(said("The queue is read by the worker"))
	d.offers()
	if d.share(); d.git("rev-parse", "HEAD") != head {
		t.Error("something was committed")
	}
	d.share(id) // a change of mind
	d.recalls(d.team, "worker", "team: The worker reads the queue")
}

func TestAnAgentDisplacesNoPersonInAnyLayer(t *testing.T) {
	for _, scope := range []fact.Scope{fact.Team, fact.Personal} {
		t.Run(string(scope), func(t *testing.T) {
			d := newDesk(t)
			person := d.team.With(memory.Scopes{Write: scope})
			redis := must(person.Remember(t.Context(), said("Sessions live in Redis"))).EventID
			zap := must(person.Remember(t.Context(), said("Logging goes through zap"))).EventID
			id := d.propose(memory.Statement{Text: "Sessions live in Postgres", Supersedes: []string{redis}})
			must(d.agent.Forget(d.overMCP, zap, memory.ForgetOptions{Trust: event.T2}))
			told := must(d.agent.Context(t.Context(), memory.Task{}))
			if !slices.Contains(told.Facts, redis) || !slices.Contains(told.Facts, zap) || slices.Contains(told.Facts, id) {
				t.Errorf("the agent is told:\n%s", told.Context)
			}
			if n := len(must(d.user.Review(t.Context())).Items); n != 2 {
				t.Errorf("%d objections wait", n)
			}
			must(d.user.Confirm(t.Context(), []string{zap}, memory.ConfirmOptions{}))
			d.offers("proposed: Sessions live in Postgres")
			d.share()
			d.recalls(d.user, "sessions", "team: Sessions live in Postgres")
			d.recalls(d.user, "logging", string(scope)+": Logging goes through zap")
			if n := len(must(d.user.Review(t.Context())).Items); n != 0 {
				t.Errorf("%d objections are left", n)
			}
		})
	}
}

func TestAPersonalReplacementComesWithTheTeamsFact(t *testing.T) {
	d := newDesk(t)
	testenv.Write(t, d.repo, "api.go", "package api\n")
	file := filepath.Join(d.repo, "api.go")
	old := d.teamFactOfAnAgent("The API listens on port 8080")
	d.propose(memory.Statement{Text: "The API listens on port 9090", Supersedes: []string{old}, Paths: []string{file}, At: time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)})
	const question = "which port does the API listen on"
	for _, q := range []memory.Query{
		{Question: question}, {Question: question, Limit: 1}, {Question: "9090", Limit: 1}, {Path: file, Limit: 1},
		{Question: question, Limit: 1, AsOf: time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)}, {Question: "which port did the API listen on in 2022", Limit: 1},
	} {
		if hits := must(d.user.Recall(t.Context(), q)).Hits; len(hits) == 0 || len(hits[0].Overrides) != 1 || hits[0].Overrides[0].ID != old {
			t.Errorf("%+v gives %+v", q, hits)
		}
	}
	if a := must(d.user.Recall(t.Context(), memory.Query{Question: question, Limit: 1, Answer: true})).Answer.Text; !strings.Contains(a, "9090") || !strings.Contains(a, "8080") {
		t.Errorf("the answer is %q", a)
	}
	for _, task := range []memory.Task{{}, {Question: question}, {Question: question, Unasked: true}, {Path: file, Unasked: true}} {
		var text string
		for task.Budget = 10; task.Budget <= 130; task.Budget += 6 {
			if text = must(d.agent.Context(t.Context(), task)).Context; strings.Contains(text, "9090") && !strings.Contains(text, "8080") {
				t.Errorf("%+v gives %q", task, text)
			}
		}
		if !strings.Contains(text, "9090") {
			t.Errorf("%+v gives %q", task, text)
		}
	}
	d.recalls(d.team, "port", "team: The API listens on port 8080")
}

func TestATeamStatementOutdatesAPersonalOne(t *testing.T) {
	d := newDesk(t)
	d.propose(said("The API listens on port 9090"))
	must(d.team.With(memory.Scopes{Write: fact.Personal}).Remember(t.Context(), said("We use npm")))
	d.state(said("The API listens on port 7070"))
	d.state(said("We switched from npm to pnpm"))
	d.recalls(d.user, "port", "team: The API listens on port 7070")
	d.recalls(d.user, "npm", "team: We switched from npm to pnpm")
	d.offers()
}

// What a teammate said may arrive after the agent has written.
func TestAnOfferForeseesWhatItReplaces(t *testing.T) {
	d := newDesk(t)
	d.propose(memory.Statement{Text: "We switched from npm to pnpm", At: time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)})
	d.propose(memory.Statement{Text: "The API listens on port 9090", At: time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)})
	npm := must(d.team.Remember(t.Context(), memory.Statement{Text: "We use npm", At: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)})).EventID
	must(d.team.Remember(t.Context(), said("The API listens on port 7070")))
	if o := d.inbox(); len(o) != 2 || len(o[0].Replaces) != 1 || o[0].Replaces[0].ID != npm || len(o[1].Replaces) > 0 || !strings.Contains(o[1].Caution, "7070") {
		t.Errorf("offered %+v", o)
	}
	d.share()
	d.recalls(d.user, "npm", "team: We switched from npm to pnpm")
	d.recalls(d.user, "port", "team: The API listens on port 7070")
	d.offers()
}
