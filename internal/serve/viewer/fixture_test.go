package viewer

import (
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const runbook = `# Runbook

<script>alert(2)</script>

See [the API](api.md), <b onclick="alert(3)">this</b>, [that](javascript:alert(4)), <javascript:alert(5)>,
[nothing](gone.md), [the code](../../../api.go#L1) and ![a picture](http://127.0.0.1:1/x.png).

> [!CAUTION]
> Mind the gap.
`

// A project has something for each part of the site, and text that must stay text.
type project struct {
	*Viewer
	url string
	ids map[string]string // by a fact's text
}

func newProject(t *testing.T) *project {
	repo, ctx := testenv.Repo(t), t.Context()
	testenv.Write(t, repo, "api.go", "package api\n")
	testenv.Write(t, repo, "STYLE.md", "# Style\n\nWebhook handlers are idempotent.\n")
	testenv.Write(t, repo, "docs/deploys.md", "# Deploys\n\nRun [it](../api.go).\n\n> [!WARNING]\n> Never on Fridays.\n")
	testenv.Git(t, repo, "add", ".")
	testenv.Git(t, repo, "commit", "-m", "Start")
	testenv.Git(t, repo, "remote", "add", "origin", "https://alice:sesame@github.example/acme/shop.git")

	store := must(memory.Open(ctx, filepath.Join(repo, "knowledge"), memory.Options{Create: true}))
	t.Cleanup(func() { store.Close() })
	p := &project{ids: make(map[string]string)}
	for _, s := range []memory.Statement{
		{Subject: "api", Key: "port", Text: "The API listens on port 3000", At: time.Date(2020, 1, 12, 0, 0, 0, 0, time.Local)},
		{Subject: "api", Key: "port", Text: "The API listens on port 8080", Source: "PR #412"},
		{Subject: "api", Text: "Handshakes need TLS 1.4", At: time.Date(2999, 3, 1, 0, 0, 0, 0, time.Local)},
		{Subject: `<i>"C#"</i>`, Text: "Café <img src=x onerror=alert(1)> `<b>`", Source: "javascript:alert(6)", Actor: "<i>Eve</i>"},
		{Subject: "db", Key: "engine", Text: "It is SQLite"},
		{Subject: "db", Key: "engine", Text: "It is Postgres"},
		{Subject: "db", Key: "engine", Text: "It is MySQL", Trust: event.T2, Actor: "Bob"},
		{Subject: "db", Text: "Nobody takes backups"},
		{Subject: "pdf", Text: "Invoices are rendered by wkhtmltopdf"},
		{Subject: "office", Text: "The printer supports staples"},
	} {
		p.ids[s.Text] = must(store.Remember(ctx, s)).EventID
	}
	must(store.Forget(ctx, p.ids["Nobody takes backups"], memory.ForgetOptions{}))
	must(store.Undo(ctx))
	must(store.Move(ctx, []string{p.ids["Invoices are rendered by wkhtmltopdf"]}, "billing"))
	must(store.Remember(ctx, memory.Statement{Subject: "billing", Text: "Invoices are now rendered by Chromium"}))
	must(store.Archive(ctx, "semantic/office.md", memory.MoveOptions{}))
	must(store.Ingest(ctx, memory.Intake{Paths: []string{filepath.Join(repo, "docs")}}))
	for _, success := range []bool{true, false} {
		must(store.Outcome(ctx, memory.Outcome{Facts: []string{p.ids["The API listens on port 8080"]}, Success: success}))
	}
	must(store.With(memory.Scopes{Write: fact.Personal, Agent: true}).Remember(memory.WithVia(ctx, event.MCP),
		memory.Statement{Subject: "staging", Text: "Staging resets on Mondays <img src=x onerror=alert(7)>", Source: "mcp", Trust: event.T2}))
	testenv.Write(t, store.Dir(), "wiki/semantic/run book #1.md", runbook)

	p.Viewer = must(New(ctx, store))
	p.due = time.Now().Add(time.Hour)
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

// get returns a page's text on one line, with each link's address before its words: "(./index.html) Overview".
func (p *project) get(file string) string {
	response := must(http.Get(p.url + "/" + strings.TrimPrefix(file, "/")))
	defer response.Body.Close()
	text := regexp.MustCompile(`<a [^>]*href="([^"]*)"[^>]*>`).ReplaceAllString(string(must(io.ReadAll(response.Body))), " ($1) ")
	return html.UnescapeString(strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(text, " ")), " "))
}

// shows wants a page to match some patterns, but none that begins with "!".
func (p *project) shows(t *testing.T, file string, patterns ...string) {
	t.Helper()
	text := p.get(file)
	for _, pattern := range patterns {
		if wanted, negated := strings.CutPrefix(pattern, "!"); regexp.MustCompile(wanted).MatchString(text) == negated {
			t.Errorf("%s fails %s:\n%s", file, pattern, text)
		}
	}
}
