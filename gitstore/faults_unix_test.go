//go:build unix

package gitstore

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// beforeGit runs some shell before each run of a git command, until undo is called.
func (f *fixture) beforeGit(command, shell string) (undo func()) {
	bin, path := &fixture{T: f.T, dir: f.TempDir()}, os.Getenv("PATH")
	bin.script("git", fmt.Sprintf("case \"$*\" in *' %s '*) %s;; esac\nexec %q \"$@\"", command, shell, must(exec.LookPath("git"))))
	f.Setenv("PATH", bin.dir+":"+path)
	return func() { f.Setenv("PATH", path) }
}

// killOn has git killed, with its lock held, as it reads a file or writes one out.
func (f *fixture) killOn(name, filter string) (undo func()) {
	f.write(".git/info/attributes", name+" filter=fatal\n")
	f.git("config filter.fatal."+filter, "kill -9 $PPID; exit 1")
	return func() { f.git("config --remove-section filter.fatal") }
}

func TestFileSizeLimitLeavesNothing(t *testing.T) {
	var many []string
	for i := range 2 * maxLoose {
		many = append(many, fmt.Sprint("kb/", i), fmt.Sprint(i))
	}
	for _, command := range []string{"index-pack", "update-ref", "update-index"} {
		t.Run(command, func(t *testing.T) {
			f := project(t)
			r := f.open()
			undo := f.beforeGit(command, "ulimit -f 0")
			f.fails(f.refused(r, f.change(r, many...)), "git "+command)
			f.equal("debris", f.debris(), "")
			undo()
			f.checkCommit(many...)
		})
	}
	t.Run("config", func(t *testing.T) {
		f := project(t)
		f.beforeGit("config", "ulimit -f 0")
		f.fails(f.open().setConfig(t.Context(), "a.b", "c"), "git config")
		f.equal("debris", f.debris(), "")
	})
}

func TestKilledGitLeavesNoIndexLock(t *testing.T) {
	for _, layout := range []string{"plain", "no commits", "split index"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			f := project(t)
			layouts[layout](f)
			undo := f.killOn("kb/new.md", "clean")
			r := f.open()
			f.fails(f.refused(r, f.change(r, "kb/new.md", "new\n")), "killed")
			f.equal("debris", f.debris(), "")
			undo()
			f.checkCommit("kb/new.md", "new\n")
		})
	}
}

// A transaction that only verifies HEAD takes locks that are empty.
func TestKilledTransactionLeavesNoLock(t *testing.T) {
	for layout, weDieToo := range map[string]bool{"plain": true, "SHA-256": false, "detached": false, "linked work tree": false, "reftable": false} {
		t.Run(layout, func(t *testing.T) {
			f := project(t)
			layouts[layout](f)
			r := f.open()
			must(r.Lock(t.Context()))()
			f.beforeGit("update-ref", "printf $$ >pid")
			transaction := must(must(r.newUpdate(t.Context(), f.change(r))).lockHead(t.Context(), func() error { return nil }))
			f.ok(syscall.Kill(must(strconv.Atoi(f.read("pid"))), syscall.SIGKILL))
			f.equal("git held a lock", strings.Contains(f.debris(), ".lock"), true)
			if weDieToo {
				defer transaction.end()
				f.ok(r.CheckLocks(t.Context()))
				must(r.Lock(t.Context()))()
			} else {
				transaction.end()
			}
			f.equal("debris", f.debris(), "")
		})
	}
}

func TestLockTakenAsOurGitDiesIsKept(t *testing.T) {
	for command, lock := range map[string]string{"update-index": "index.lock", "update-ref": "HEAD.lock"} {
		t.Run(command, func(t *testing.T) {
			f := project(t)
			r := f.open()
			f.beforeGit(command, ": >.git/"+lock+"; kill -9 $$")
			f.fails(f.refused(r, f.change(r, "kb/page.md", "new\n")), "killed")
			must(r.Lock(t.Context()))()
			f.equal("what is left", f.debris(), lock)
		})
	}
}

func TestJoinGoesOnFromAKilledCheckout(t *testing.T) {
	t.Parallel()
	f := project(t)
	f.git("switch -q -c other")
	f.ok(os.Remove(filepath.Join(f.dir, "kb/gone/x.md")))
	theirs := f.userCommits("kb/new.md", "new\n", "kb/page.md", "theirs\n", "kb/z.md", "last\n")
	f.git("switch -q main")
	r := f.open()
	join := Join{Ours: must(r.Head(t.Context())), Theirs: theirs, Signer: f.key}
	undo := f.killOn("kb/z.md", "smudge")
	f.fails(r.Join(t.Context(), join), "killed")
	f.equal("the page by then", f.read("kb/page.md"), "theirs\n")
	f.equal("debris", f.debris(), "")
	undo()
	f.ok(r.Join(t.Context(), join))
	f.equal("HEAD", ID(f.git("rev-parse HEAD")), theirs)
	f.equal("status", f.git("status --porcelain"), "")
}
