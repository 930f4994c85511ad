package follow

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/internal/text/search"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A project is a repository with an empty store.
type project struct {
	*testing.T
	top    string
	behind func()
}

func newProject(t *testing.T) *project {
	p := &project{T: t, top: testenv.Repo(t)}
	testenv.Write(t, p.top, "knowledge/engram9.yaml", string(folder.NewConfig("main")))
	return p
}

func (p *project) git(args ...string) string { return testenv.Git(p.T, p.top, args...) }

// commit commits everything, after writing files given as name and text. It returns the id.
func (p *project) commit(message string, files ...string) string {
	for pair := range slices.Chunk(files, 2) {
		testenv.Write(p.T, p.top, pair[0], pair[1])
	}
	p.git("add", "-A")
	p.git("commit", "-q", "--allow-empty", "-m", message)
	return p.git("rev-parse", "HEAD")
}

func (p *project) clone(options ...string) *project {
	p.git("config", "uploadpack.allowFilter", "true")
	clone := &project{T: p.T, top: filepath.Join(p.TempDir(), "clone")}
	p.git(slices.Concat([]string{"clone", "-q"}, options, []string{"file://" + filepath.ToSlash(p.top), clone.top})...)
	return clone
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *project) use(use func(*store.Store) error) {
	p.Helper()
	s := must(store.Open(context.Background(), filepath.Join(p.top, "knowledge"), store.Options{
		Notify: func(e *fault.Error) { p.Error(e) }, Progress: func(string, int, int) {}, Behind: p.behind,
	}))
	defer s.Close()
	if err := use(s); err != nil {
		p.Fatal(err)
	}
}

func (p *project) read(view func(*Index)) {
	p.Helper()
	p.use(func(s *store.Store) error {
		return Read(p.Context(), s, nil, func(x *Index) error { view(x); return nil })
	})
}

// found returns the first lines of all that is current and has a word, sorted, with T3 marked.
func (p *project) found(word string) (lines []string) {
	p.read(func(x *Index) {
		for _, m := range must(x.Tx.Matches.Search(search.Terms(word), cache.Scope{Now: time.Now()}, 1000)) {
			line, _, _ := strings.Cut(m.Content, "\n")
			if m.Trust == 3 {
				line += " (T3)"
			}
			lines = append(lines, line)
		}
	})
	return slices.Sorted(slices.Values(lines))
}

func (p *project) expect(word string, want ...string) {
	p.Helper()
	if got := p.found(word); !slices.Equal(got, want) {
		p.Errorf("%q finds %q, want %q", word, got, want)
	}
}

func TestWhichDocumentsAreFollowed(t *testing.T) {
	p := newProject(t)
	followed := []string{".claude/rules/a.md", ".cursor/rules/a.mdc", ".cursorrules", ".github/instructions/a.instructions.md", "README.MD",
		"docs/a #1.rst", "docs/templates/mail.adoc", "web/AGENTS.md", "ü.md"}
	for _, name := range append(followed, "knowledge/wiki/a.md", "vendor/x/README.md", "web/node_modules/x/README.md", "pkg/testdata/a.md",
		"tests/fixtures/a.md", "LICENSE.md", ".changeset/a.md", "other/a.md", "notes.txt", "main.go") {
		testenv.Write(t, p.top, name, name+" mentions a zebra\n")
	}
	testenv.Write(t, p.top, "other/engram9.yaml", "")
	testenv.Write(t, p.top, "binary.md", "\x00\x00\xff zebra")
	testenv.Write(t, p.top, "huge.md", strings.Repeat("zebra\n", MaxFileSize/5))
	os.Symlink("README.MD", filepath.Join(p.top, "link.md")) // where there are none, there is nothing to test
	p.git("add", "-A")                                       // the branch is unborn
	testenv.Write(t, p.top, "untracked.md", "zebra")
	for i := range followed {
		followed[i] += " mentions a zebra"
	}
	p.expect("zebra", followed...)
	p.read(func(x *Index) {
		if s := x.Summary(); s.Documents != len(followed) || len(s.Skipped) != 2 {
			t.Errorf("%+v", s)
		}
	})
}

func TestCatchingUpEqualsStartingAfresh(t *testing.T) {
	p, random := newProject(t), rand.New(rand.NewPCG(1, 2))
	p.commit("Start the zebra")
	contents := func() (all []string) {
		p.read(func(x *Index) {
			for _, m := range must(x.Tx.Matches.Search([]string{"zebra"}, cache.Scope{Now: time.Now()}, 1000)) {
				all = append(all, fmt.Sprintf("%s %s %q %.4f", m.Name, m.Source, m.Content, m.Score))
			}
			all = append(all, fmt.Sprint(x.Summary(), len(must(x.About("docs")))))
		})
		return slices.Sorted(slices.Values(all))
	}
	for step := range 30 {
		name, text := fmt.Sprintf("docs/%d.md", random.IntN(3)), ""
		for _, n := range random.Perm(5)[:3] {
			text += fmt.Sprintf("## Part %d\n\nA zebra has %d stripes.\n\n", n, random.IntN(2))
		}
		switch random.IntN(8) {
		case 0:
			p.git("commit", "-qa", "--amend", "--allow-empty", "-m", fmt.Sprint("Amend the zebra ", step))
		case 1:
			ids := strings.Fields(p.git("reflog", "--format=%H"))
			p.git("reset", "-q", "--hard", ids[random.IntN(len(ids))])
		case 2:
			testenv.Write(t, p.top, name, text)
		case 3:
			os.Remove(filepath.Join(p.top, name))
		case 4:
			p.commit("Undo the zebra\n\nThis reverts commit " + p.git("rev-parse", "HEAD") + ".")
		default:
			p.commit(fmt.Sprint("Feed the zebra ", step), name, text)
		}
		if caughtUp := contents(); step%3 == 2 {
			p.use(func(s *store.Store) error { return os.RemoveAll(store.FollowedDirs(s.Folder, s.Repo)[0]) })
			if afresh := contents(); !slices.Equal(caughtUp, afresh) {
				t.Fatalf("step %d:\n%q\nwant\n%q", step, caughtUp, afresh)
			}
		}
	}
}

func TestTheIndexedCommitMayBeGone(t *testing.T) {
	p := newProject(t)
	p.commit("Paint the zebra", "a.go", "a")
	p.expect("zebra", "Paint the zebra")
	p.git("commit", "-q", "--amend", "--allow-empty", "-m", "Wash the zebra")
	p.git("reflog", "expire", "--expire=now", "--all")
	p.git("gc", "-q", "--prune=now")
	p.expect("zebra", "Wash the zebra")
	p.git("checkout", "-q", "--orphan", "empty")
	p.expect("zebra")
}

func TestRevertedCommitsAreNotCurrent(t *testing.T) {
	p := newProject(t)
	p.commit("Start")
	p.commit("Use Redis", "a.go", "redis")
	p.git("revert", "--no-edit", "HEAD")
	p.expect("Redis", `Revert "Use Redis"`)
	p.commit("Bring Redis back\n\nThis reverts commit " + p.git("rev-parse", "--short", "HEAD") + ".")
	p.expect("Redis", "Bring Redis back", "Use Redis")
	p.git("reset", "-q", "HEAD~")
	p.expect("Redis", `Revert "Use Redis"`)

	p.commit("Use Kafka (#12)")
	p.commit("Revert \"Use Kafka\" (#13)\n\nReverts acme/shop#12")
	p.expect("Kafka", `Revert "Use Kafka" (#13)`)

	p.commit("Use Nomad")
	p.commit("Revert \"Use Nomad\"\n\nThis reverts commit " + strings.Repeat("1", 40) + ".") // as after a rebase
	p.commit("Use Nomad")
	p.expect("Nomad", `Revert "Use Nomad"`, "Use Nomad")

	p.commit("Tune Nginx\n\nThis partly reverts commit " + p.commit("Use Nginx") + ".")
	p.expect("Nginx", "Tune Nginx", "Use Nginx")

	p.git("checkout", "-qb", "side")
	p.commit("Use Solr", "b.go", "solr")
	p.git("checkout", "-q", "main")
	p.git("merge", "-q", "--no-ff", "--no-edit", "side")
	p.expect("Solr", "Use Solr")
	p.git("revert", "--no-edit", "-m1", "HEAD")
	p.expect("Solr")

	p.git("checkout", "-qB", "side")
	p.commit("Index with Sphinx")
	p.git("checkout", "-q", "main")
	p.git("merge", "-q", "--no-ff", "-m", "Merge pull request #20 from ada/side\n\nUse Sphinx", "side")
	p.expect("Sphinx", "Index with Sphinx", "Use Sphinx (#20)")
	p.commit("Merge pull request #21 from acme/revert-20-side\n\nRevert \"Use Sphinx\"")
	p.expect("Sphinx", `Revert "Use Sphinx" (#21)`)
}

func TestADocumentInConflictIsLeftOut(t *testing.T) {
	p := newProject(t)
	const conflict = "<<<<<<< HEAD\nA zebra eats hay.\n=======\nA zebra eats oats.\n>>>>>>> side\n"
	p.commit("Start", "a.md", conflict, "b.md", "Say what a zebra eats.\n\n```\n"+conflict+"```\n")
	p.expect("zebra", "Say what a zebra eats.")
}

func TestRetiredDecisionsAreNotCurrent(t *testing.T) {
	p := newProject(t)
	record := func(title, status string) string {
		return "# " + title + "\n\n## Status\n\n" + status + "\n\n## Decision\n\n" + title + " as the broker.\n"
	}
	p.commit("Decide", "adr/0001-a.md", record("Use Kafka", "Accepted"), "adr/0002-b.md", record("Use Redis", "Rejected"),
		"adr/0003-c.md", record("Use NATS", "Proposed\n\nSupersedes ADR 1"))
	p.expect("broker", "Use Kafka as the broker.", "Use NATS as the broker.")
	p.expect("Kafka", "Use Kafka as the broker.") // and not its status alone
	p.commit("Accept", "adr/0003-c.md", record("Use NATS", "Accepted\n\nSupersedes ADR 1"))
	p.expect("broker", "Use NATS as the broker.")
	p.git("rm", "-q", "adr/0003-c.md")
	p.expect("broker", "Use Kafka as the broker.")
}

func TestWhatOthersCommittedBeyondThePublishBranchIsSecondHand(t *testing.T) {
	p := newProject(t)
	const reviewed = "# Zoo\n\n## Food\n\nA zebra eats hay.\n\n"
	p.commit("Start", "a.md", reviewed)
	p.git("checkout", "-qb", "pull")
	p.commit("My zebra", "b.md", "A zebra sleeps.")
	testenv.Write(t, p.top, "a.md", reviewed+"## Drink\n\nA zebra drinks ink.\n")
	t.Run("stranger", func(t *testing.T) {
		t.Setenv("GIT_COMMITTER_EMAIL", "stranger@example.org")
		p.commit("Their zebra")
	})
	p.git("update-ref", "refs/remotes/fork/main", "HEAD")
	p.expect("zebra", "A zebra drinks ink. (T3)", "A zebra eats hay.", "A zebra sleeps.", "My zebra", "Their zebra (T3)")
	testenv.Write(t, p.top, "a.md", reviewed+"## Drink\n\nA zebra drinks ink!\n")
	p.expect("ink", "A zebra drinks ink! (T3)")
	p.git("update-ref", "refs/remotes/origin/main", "HEAD")
	p.expect("zebra", "A zebra drinks ink!", "A zebra eats hay.", "A zebra sleeps.", "My zebra", "Their zebra")
}

func TestShallowAndPartialClonesFetchNothing(t *testing.T) {
	p := newProject(t)
	p.commit("First zebra", "a.md", "An old zebra.", "b.go", "b")
	p.commit("Second zebra", "a.md", "A new zebra.")
	for _, filter := range []string{"blob:none", "tree:0"} {
		clone := p.clone("--filter=" + filter)
		before := clone.git("count-objects", "-v")
		clone.expect("zebra", "A new zebra.", "First zebra", "Second zebra")
		if after := clone.git("count-objects", "-v"); after != before {
			t.Errorf("%s fetched: %s, and before %s", filter, after, before)
		}
	}
	clone := p.clone("--depth=1")
	clone.expect("zebra", "A new zebra.", "Second zebra")
	clone.read(func(x *Index) {
		if docs := must(x.About("b.go")); len(docs) > 0 {
			t.Error("the commit at which the clone ends seems to touch every file")
		}
	})
	clone.git("fetch", "-q", "--unshallow")
	clone.expect("zebra", "A new zebra.", "First zebra", "Second zebra")
}

func TestAReadThatMustNotWaitLeavesMuchWorkToAnother(t *testing.T) {
	p, calls := newProject(t), 0
	p.commit("Start", "a.md", "A zebra.")
	p.expect("zebra", "A zebra.")
	p.commit("Grow", "a.md", strings.Repeat("Words of a long page.\n\n", briefBytes/20))
	p.behind = func() { calls++ }
	p.read(func(x *Index) {
		if x != nil || calls != 1 {
			t.Errorf("got the index %v, and was told %d times that it lags", x, calls)
		}
	})
}

func TestADamagedIndexIsMadeAgain(t *testing.T) {
	p := newProject(t)
	p.commit("Start", "a.md", "A zebra.")
	p.expect("zebra", "A zebra.")
	files := must(filepath.Glob(filepath.Join(p.top, ".git/engram9/followed-*/*.db")))
	testenv.Write(t, filepath.Dir(files[0]), filepath.Base(files[0]), strings.Repeat("damage", 1000))
	p.expect("zebra", "A zebra.")
}
