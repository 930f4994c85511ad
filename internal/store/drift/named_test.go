package drift

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/internal/text/symbols"
)

type spiedProject struct {
	repo   *gitstore.Repo
	looked bool
}

func (p *spiedProject) Code(context.Context, string) *gitstore.Repo {
	p.looked = true
	return p.repo
}

func (p *spiedProject) Encloses(name string) bool { return strings.HasPrefix(name, "knowledge/") }

func namedProject(t *testing.T) *spiedProject {
	dir := testenv.Repo(t)
	for name, text := range map[string]string{
		"internal/store/store.go": "package store\ntype Store struct{}\nfunc (s *Store) Flush() {}\nfunc Open() {}\nfunc Run() {}\nfunc lock() {}\nconst Pending = 1\n",
		"internal/queue/retry.go": "package queue\ntype RetryPolicy int\nfunc Open() {}\nfunc parseDelay() {}\ntype config int\nconst AsciiDoc, MAX_TRIES = 1, 2\n",
		"api/util.go":             "package api\n", "web/util.go": "package web\n",
		"app/billing.py":        "def charge_card():\n    pass\ndef refund():\n    pass\n",
		"web/app/[id]/page.tsx": "export const a = 1\n",
		"vendor/x/Node.js":      "", "vendor/x/only.go": "package x\nfunc VendoredThing() {}\n",
		"db/migrations/1.sql": "create table t;", "Makefile": "all:\n", "go.mod": "module x\n", "README.md": "# X\n", "yarn.lock": "",
		"knowledge/engram9.yaml": "", "data/big.csv": strings.Repeat("a,b\n", maxFile), ".gitignore": ".env\n", "docs/résumé.md": "text",
	} {
		testenv.Write(t, dir, name, text)
	}
	for i := range maxChanges + 1 {
		testenv.Write(t, dir, "flags.yaml", fmt.Sprint(i))
		testenv.Git(t, dir, "add", "-A")
		testenv.Git(t, dir, "commit", "-qm", "Change a flag")
	}
	testenv.Write(t, dir, ".env", "A=1")
	testenv.Write(t, dir, "scratch.go", "package x\nfunc ScratchThing() {}\n")
	repo, err := gitstore.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return &spiedProject{repo: repo}
}

func TestTiesOfNamedCode(t *testing.T) {
	t.Parallel()
	const store, retry = "internal/store/store.go", "internal/queue/retry.go"
	p := namedProject(t)
	cases := map[string]string{
		"Keep internal/store/store.go small.":                     store,
		"Keep it small (`./internal/store/store.go`), always":     store,
		"The bug is at store.go:42.":                              store,
		"See **store/store.go#L10-L20**":                          store,
		`Keep internal\store\store.go small`:                      store,
		"Keep " + p.repo.Root() + "/" + store + " small":          store,
		"Run the tests before you touch store.go":                 store,
		"Never take the lock in store.go twice":                   store,
		"Flush in store/store.go must hold the lock":              store + "#Store.Flush",
		"In store.go, `lock` is not reentrant":                    store + "#lock",
		"store.go#Open is slow":                                   store + "#Open",
		"store.go's Open is slow":                                 store + "#Open",
		"Store.Flush and (*Store).Flush() are one thing":          store + "#Store.Flush",
		"`Flush` must hold the lock":                              store + "#Store.Flush",
		"Call `queue.Open` once":                                  retry + "#Open",
		"RetryPolicy decides; parseDelay reads it":                retry + "#RetryPolicy " + retry + "#parseDelay",
		"Never raise MAX_TRIES":                                   retry + "#MAX_TRIES",
		"Files in migrations/ are never edited":                   "db/migrations",
		"Nothing imports internal/queue":                          "internal/queue",
		"Test with `go test ./internal/queue/...`":                "internal/queue",
		"The Makefile is the way in":                              "Makefile",
		"web/app/[id]/page.tsx renders on the server":             "web/app/[id]/page.tsx",
		"Update docs/résumé.md yearly":                            "docs/résumé.md",
		"util.go is a dumping ground":                             "",
		"Items are `{Name, Value :: config()}` pairs":             "",
		"Pages may be in AsciiDoc":                                "",
		"Call Open() once":                                        "",
		"Never call os.Open or res.Flush()":                       "",
		"A job starts as `Pending`":                               "",
		"Secrets go in .env, trials in scratch.go (ScratchThing)": "",
		"only.go has VendoredThing":                               "",
		"data/big.csv has the prices":                             "",
		"Tidy go.mod and yarn.lock, and see README.md":            "",
		"Flags are in flags.yaml":                                 "",
		"Settings are in knowledge/engram9.yaml":                  "",
		"The route /api/util.go is gone, as is ../web/util.go":    "",
		"Use a store/queue pair and/or a lock":                    "",
	}
	if _, err := symbols.Parse("a.py", nil); err == nil {
		cases["charge_card() is not idempotent"] = "app/billing.py#charge_card"
		cases["The refund function in billing.py is slow"] = "app/billing.py#refund"
		cases["Run app/billing.py::refund by hand"] = "app/billing.py#refund"
		cases["billing.refund is slow"] = "app/billing.py#refund"
	}
	finder := NewFinder(t.Context(), p)
	for text, want := range cases {
		var got []string
		for _, c := range finder.Ties(text) {
			if got = append(got, c.String()); c.Digest == "" {
				t.Errorf("%s: %s cannot drift", text, c)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestProseCostsNoLookAtTheCode(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"Flush the store, then open the queue.",
		"We use Node.js, TypeScript and PostgreSQL on GitHub, e.g. for the API.",
		"Release v1.2.3 is at https://example.com/store/store.go and example.com",
		"Ask alice@example.com about the user(s) on macOS or an iPhone",
		"Run `make test` before a merge",
	} {
		p := new(spiedProject)
		if NewFinder(t.Context(), p).Ties(text); p.looked {
			t.Errorf("looked at the code for %q", text)
		}
	}
}
