package stress

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/testenv"
)

// A private is a personal or a global store that has one fact. Its paths are within the store.
type private struct {
	*project
	scope string
	user  *project
}

const privateFact = "The cache lives in Redis"

// newPrivate gives the user a data folder that is in a repository, as dotfiles are.
func newPrivate(t *testing.T, scope string) private {
	user, data := newProject(t), testenv.Repo(t)
	testenv.Git(t, data, "commit", "--allow-empty", "-m", "start")
	user.env = []string{"XDG_DATA_HOME=" + data}
	s := private{&project{T: t, dir: user.path(personal)}, scope, user}
	if scope == "global" {
		s.dir = filepath.Join(data, "engram9", "global")
	}
	user.run("remember", "--scope", scope, "--subject", "cache", "--key", "place", privateFact)
	t.Cleanup(func() {
		if got := testenv.Git(t, data, "status", "--porcelain") + testenv.Git(t, data, "log", "--all", "--format=%s"); got != "start" {
			t.Errorf("the repository around the data folder has:\n%s", got)
		}
	})
	return s
}

func (s private) remove(name string) { os.RemoveAll(s.path(name)) }

// spoil replaces every file at or below name.
func (s private) spoil(name, content string) {
	filepath.WalkDir(s.path(name), func(file string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			os.Remove(file) // objects are read-only
			err = os.WriteFile(file, []byte(content), 0o666)
		}
		return err
	})
}

func (s private) dropCache() { s.remove(s.glob(".git/engram9/store-*")[0]) }

var moveAway = regexp.MustCompile(`move (\S+) away`)

// follow does what a notice says.
func (s private) follow(notice string) {
	switch m := moveAway.FindStringSubmatch(notice); {
	case m != nil && m[1] == "it":
		s.remove(".")
	case m != nil && filepath.IsAbs(m[1]):
		os.RemoveAll(m[1])
	case m != nil:
		os.RemoveAll(s.user.path(m[1]))
	}
	if strings.Contains(notice, `run "engram9 compile"`) {
		s.user.run("compile")
	}
}

// wantTeamToGoOn runs commands that must each work and, if the fault is noticed, name the store once.
func (s private) wantTeamToGoOn(noticed bool) (notice string) {
	s.Helper()
	s.user.acked = append(s.user.acked, "The API listens on 8080")
	for _, c := range []struct{ want, args string }{
		{"Committed", "remember --subject api --key port The_API_listens_on_8080"},
		{"speaks JSON", "context"},
		{"speaks JSON", "history api"},
		{"events", "status"},
		{"speaks JSON", "recall API_cache"},
	} {
		args := strings.Fields(c.args)
		args[len(args)-1] = strings.ReplaceAll(args[len(args)-1], "_", " ")
		var stdout string
		if stdout, notice = s.user.run(args...); !strings.Contains(stdout, c.want) {
			s.Errorf("%s printed:\n%s", args[0], stdout)
		}
		// A team write need not look at every private store.
		if n := strings.Count(notice, "notice:"); n > 1 || n == 0 && noticed && args[0] != "remember" || n == 1 && !strings.Contains(notice, "/"+s.scope) {
			s.Errorf("%s said:\n%s", args[0], notice)
		}
	}
	return notice
}

func (s private) wantMended(kept bool) {
	s.Helper()
	s.user.run("remember", "--scope", s.scope, "--subject", "editor", "The editor is Vim")
	stdout, stderr := s.user.run("recall", "cache editor")
	if !strings.Contains(stdout, "Vim") || strings.Contains(stdout, privateFact) != kept || stderr != "" {
		s.Errorf("recall printed:\n%s%s", stdout, stderr)
	}
	s.wantSoundPrivate(s.dir)
}

func TestADamagedPrivateStore(t *testing.T) {
	restore := func(s private) { s.git("checkout", "HEAD", "--", ".") }
	for _, c := range []struct {
		name, scope string
		harm        func(private)
		quiet, lost bool
		mend        func(private) // if the notice does not spell it out
	}{
		{name: "garbage in HEAD", scope: "personal", harm: func(s private) { s.spoil(".git/HEAD", "garbage") }},
		{name: "no HEAD", scope: "global", harm: func(s private) { s.remove(".git/HEAD") }},
		{name: "no .git", scope: "personal", harm: func(s private) { s.remove(".git") }},
		{name: "no .git in dotfiles", scope: "global", harm: func(s private) { s.remove(".git") }},
		{name: ".git leads to the project", scope: "personal", harm: func(s private) {
			s.remove(".git")
			s.write(".git", "gitdir: "+s.user.path(".git")+"\n")
		}},
		{name: "no objects", scope: "global", harm: func(s private) { s.remove(".git/objects") }},
		{name: "truncated objects", scope: "personal", harm: func(s private) { s.spoil(".git/objects", "") }},
		{name: "one tree is missing", scope: "personal", harm: func(s private) {
			tree := s.git("rev-parse", "HEAD:raw")
			s.remove(".git/objects/" + tree[:2] + "/" + tree[2:])
			s.dropCache()
		}},
		{name: "garbage in a ref", scope: "personal", harm: func(s private) { s.spoil(".git/refs", "garbage") }},
		{name: "a ref leads nowhere", scope: "personal", harm: func(s private) { s.spoil(".git/refs", strings.Repeat("1", 40)+"\n") }},
		{name: "no ref", scope: "personal", quiet: true, harm: func(s private) { s.remove(".git/refs/heads/main") }},
		{name: "garbage in the index", scope: "personal", quiet: true, harm: func(s private) { s.spoil(".git/index", "garbage") }},
		{name: "garbage in git's settings", scope: "personal", quiet: true, harm: func(s private) { s.spoil(".git/config", "[garbage") }},
		{name: "bad settings", scope: "personal", mend: restore, harm: func(s private) { s.write("engram9.yaml", "format: [") }},
		{name: "a newer format", scope: "global", mend: restore, harm: func(s private) { s.write("engram9.yaml", "format: 99\n") }},
		{name: "a bad log line", scope: "personal", mend: func(s private) { s.remove("raw/events.jsonl") }, harm: func(s private) { s.write("raw/events.jsonl", "garbage\n") }},
		{name: "a corrupt cache", scope: "personal", quiet: true, harm: func(s private) { s.spoil(".git/engram9", strings.Repeat("garbage", 999)) }},
		{name: "a stale index.lock", scope: "personal", quiet: true, mend: func(s private) { s.remove(".git/index.lock") }, harm: func(s private) { s.write(".git/index.lock", "") }},
		{name: "a file for the folder", scope: "personal", lost: true, harm: func(s private) {
			s.remove(".")
			os.WriteFile(s.dir, nil, 0o666)
		}},
		{name: "an empty folder", scope: "global", lost: true, harm: func(s private) {
			s.remove(".")
			os.Mkdir(s.dir, 0o777)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newPrivate(t, c.scope)
			c.harm(s)
			notice := s.wantTeamToGoOn(!c.quiet)
			head := s.user.git("rev-parse", "HEAD")
			if c.quiet { // to a reader; a write may fail, but then says what to do
				_, notice, _ = output(s.user.command("remember", "--scope", s.scope, "--subject", "shell", "The shell is Zsh"))
			}
			if s.follow(notice); c.mend != nil {
				c.mend(s)
			}
			if s.wantMended(!c.lost); s.user.git("rev-parse", "HEAD") != head {
				t.Error("the project's HEAD moved")
			}
			s.user.wantClean()
		})
	}
}

func TestAStuckPrivateWriterHoldsTheTeamUpOnlyBriefly(t *testing.T) {
	s := newPrivate(t, "personal")
	wantOneNotice := func(want string, args ...string) {
		t.Helper()
		stdout, stderr := s.user.run(args...)
		if !strings.Contains(stdout, want) || strings.Count(stderr, "notice:") != 1 || !strings.Contains(stderr, "personal: another engram9") {
			t.Errorf("%s printed:\n%s%s", args[0], stdout, stderr)
		}
	}
	lock := flock.New(s.path(".git/engram9/lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	wantOneNotice("Committed", "remember", "--subject", "cache", "--key", "place", "The cache lives in Valkey") // which would end the personal fact
	wantOneNotice("", "compile")

	db := must(cache.Open(t.Context(), s.path(s.glob(".git/engram9/store-*")[0])))
	defer db.Close()
	s.write("raw/events.jsonl", `{"content":"The cache has yet to read this"}`+"\n")
	db.Update(t.Context(), func(*cache.Tx) error {
		wantOneNotice("speaks JSON", "recall", "API")
		return nil
	})
}

// A server that has the store open must neither write through it to the project, nor stay broken.
func TestAPersonalStoreBreaksUnderLoad(t *testing.T) {
	s := newPrivate(t, "personal")
	p, a := s.user, s.user.agent()
	var kept []string
	write := func(n int) error {
		err := a.remember("queue", job(n))
		if err == nil {
			kept = append(kept, job(n))
		}
		return err
	}
	for round, harm := range []func(){
		func() { s.remove(".git/HEAD") },
		func() { s.spoil(".git/objects", "") },
		func() { s.remove(".git/refs") },
	} {
		if err := write(100 + round); err != nil {
			t.Fatal(err)
		}
		var load sync.WaitGroup
		busy := func(work func(i int)) {
			load.Go(func() {
				for i := range 4 {
					work(round*4 + i)
				}
			})
		}
		busy(func(i int) { write(i) })
		busy(func(i int) {
			text := fmt.Sprintf("Worker w%d is idle", i)
			if _, stderr, err := output(p.command("remember", "--subject", "pool", text)); err != nil {
				t.Errorf("remember: %v\n%s", err, stderr)
			}
			if p.acked = append(p.acked, text); i%4 == 0 {
				harm()
			}
		})
		busy(func(int) {
			if stdout, stderr, _ := output(p.command("recall", "API")); !strings.Contains(stdout, "speaks JSON") || strings.Count(stderr, "notice:") > 1 {
				t.Errorf("recall printed:\n%s%s", stdout, stderr)
			}
		})
		load.Wait()
		harm() // a write that was under way may have undone some of it
		_, notice := p.run("recall", "API")
		s.follow(notice)
	}
	s.wantMended(true)
	logged := p.logged("personal")
	for _, text := range kept {
		if logged[text] != 1 {
			t.Errorf("the personal store has %q %d times", text, logged[text])
		}
	}
	if history := p.git("log", "--all", "--patch"); strings.Contains(history, "nightly") {
		t.Errorf("a personal fact is in the project's history:\n%s", history)
	}
	p.wantSound()
}

func TestAPrivateStoreIsPackedWithoutACompile(t *testing.T) {
	s := newPrivate(t, "personal")
	s.git("config", "gc.auto", "0") // as the user may have it for their own repositories
	s.git("config", "maintenance.auto", "false")
	// Git judges by the one folder of objects, so these stand for thousands.
	for i := range 25 {
		s.write(fmt.Sprintf(".git/objects/17/%038d", i), "")
	}
	s.user.run("remember", "--scope", "personal", "The editor is Vim")
	s.eventually("a pack", func() bool {
		_, err := os.Stat(s.path(".git/gc.pid"))
		return len(must(filepath.Glob(s.path(".git/objects/pack/*.pack")))) > 0 && err != nil
	})
	if stdout, _ := s.user.run("recall", "cache"); !strings.Contains(stdout, privateFact) {
		t.Errorf("recall printed:\n%s", stdout)
	}
}
