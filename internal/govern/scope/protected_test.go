package scope_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/govern/scope"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/testenv"
)

// A guarded is a repository whose mandate, from the tag "mandate" on, keeps db/ for one principal.
type guarded struct {
	*testing.T
	dir string
	key *signing.Key
}

func (g guarded) git(line string) { testenv.Git(g.T, g.dir, strings.Fields(line)...) }

func (g guarded) commit(name, text string) { commit(g.T, g.dir, name, text) }

func (g guarded) text(protected string) string {
	return fmt.Sprintf("---\nprincipals: [%q]\nprotected: [%s]\n---\nShip it.\n", g.key.Public(), protected)
}

func (g guarded) confirm(protected string) {
	testenv.Write(g.T, g.dir, mandate+".sig", string(must(g.key.Sign(acm.Namespace, []byte(g.text(protected))))))
	g.commit(mandate, g.text(protected))
}

// sign makes a commit as the principal.
func (g guarded) sign(name, text string) {
	repo := must(gitstore.Open(g.Context(), g.dir))
	defer repo.Close()
	must(repo.Commit(g.Context(), gitstore.Change{
		Parent: must(repo.Head(g.Context())), Message: "Migrate", Files: []gitstore.File{{Path: name, Data: []byte(text)}}, Signer: g.key,
	}))
}

// breaches returns the paths of a check's errors under a rule.
func (g guarded) breaches(dir, since, rule string) string {
	var paths []string
	for _, f := range must(scope.Check(g.Context(), dir, since)).Findings {
		if f.Rule == rule && f.Severity == acm.Error {
			paths = append(paths, f.Path)
		}
	}
	return strings.Join(paths, " ")
}

func TestOnlyAPrincipalChangesAProtectedPath(t *testing.T) {
	const merge = "merge -q --no-ff --no-edit "
	for name, c := range map[string]struct {
		work func(guarded)
		want string
		free bool // db/ may be edited afterwards
	}{
		"signed":  {work: func(g guarded) { g.sign("db/1.sql", "b"); g.commit("main.go", "") }},
		"undone":  {work: func(g guarded) { g.commit("DB/2.sql", "b"); g.git("revert --no-edit HEAD") }, want: "DB/2.sql DB/2.sql"},
		"renamed": {work: func(g guarded) { g.git("mv db/1.sql 1.sql"); g.git("commit -qm move") }, want: "db/1.sql"},
		"merged": {want: "db/3.sql", work: func(g guarded) {
			g.git("checkout -qb side")
			g.sign("db/2.sql", "b")
			g.commit("db/3.sql", "c")
			g.git("checkout -q trunk")
			g.git(merge + "side")
		}},
		"from before the mandate": {want: "db/2.sql", work: func(g guarded) {
			g.git("checkout -qb side mandate~1")
			g.commit("db/2.sql", "b")
			g.git("checkout -q trunk")
			g.git(merge + "side")
		}},
		"an old branch catches up": {work: func(g guarded) {
			g.sign("db/1.sql", "b")
			g.git("checkout -qb side mandate~1")
			g.commit("main.go", "")
			g.git(merge + "trunk")
		}},
		"a merge drops a change": {want: "db/1.sql", work: func(g guarded) {
			g.sign("db/1.sql", "b")
			g.git("checkout -qb side mandate")
			g.git(merge + "-s ours trunk")
		}},
		"lifted":      {work: func(g guarded) { g.confirm("other"); g.commit("db/1.sql", "b") }, free: true},
		"unconfirmed": {work: func(g guarded) { g.commit(mandate, g.text("other")); g.commit("db/1.sql", "b") }, want: "db/1.sql " + mandate},
		"principals dropped": {want: "db/1.sql " + mandate, work: func(g guarded) {
			g.git("rm -q " + mandate + ".sig")
			g.commit(mandate, "Anything goes.\n")
			g.commit("db/1.sql", "b")
		}},
		"replayed": {want: mandate, work: func(g guarded) { g.confirm("db, api"); g.git("revert --no-edit HEAD") }},
		"a lower mandate removed": {want: "api/" + mandate, work: func(g guarded) {
			g.sign("api/"+mandate, "---\nprotected: [v1]\n---\nBreak no client.\n")
			g.git("rm -qr api")
			g.git("commit -qm remove")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := guarded{t, testenv.Repo(t), must(signing.From(testenv.Key()))}
			g.git("checkout -qb trunk")
			g.commit("db/1.sql", "a")
			g.confirm("db")
			g.git("tag mandate")
			c.work(g)
			for since, want := range map[string]string{"": c.want, "mandate": c.want, "HEAD": ""} {
				if got := g.breaches(g.dir, since, "protected-path"); got != want {
					t.Errorf("since %q: got %q, want %q", since, got, want)
				}
			}
			if bar := must(scope.Barred(t.Context(), g.dir, []string{"db/9.sql"})); (bar == nil) != c.free {
				t.Errorf("an edit meets %+v", bar)
			}
			if name == "renamed" {
				shallow := t.TempDir()
				g.git("clone -q --depth 1 --no-local . " + shallow)
				if got := g.breaches(shallow, "", "shallow-history"); got != mandate {
					t.Errorf("a shallow clone: got %q", got)
				}
			}
		})
	}
}
