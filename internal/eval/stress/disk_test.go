//go:build unix

package stress

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// limit is shell for a disk with so many blocks of room in any one file.
func limit(blocks int) string { return fmt.Sprintf("ulimit -f %d", blocks) }

// aroundGit has later commands run some shell before each run of git whose
// arguments match a pattern. $GIT is the real one.
func (p *project) aroundGit(pattern, shell string) {
	script := p.outside("git", fmt.Sprintf("#!/bin/sh\ncase \"$*\" in %s) %s;; esac\nexec \"$GIT\" \"$@\"\n", pattern, shell))
	if err := os.Chmod(script, 0o777); err != nil {
		p.Fatal(err)
	}
	p.env = []string{"GIT=" + must(exec.LookPath("git")), "PATH=" + filepath.Dir(script) + ":" + os.Getenv("PATH")}
}

// A shortage leaves one step of a command without room.
type shortage struct {
	step   string
	blocks int    // for engram9 and all that it starts, unless git is set
	git    string // the one git command that has no room
	says   string // "" if the command must succeed
}

func (s shortage) run(p *project, args ...string) (stderr string) {
	p.Helper()
	defer func() { p.env = nil }()
	var cmd *exec.Cmd
	if s.git != "" {
		p.aroundGit("*"+s.git+"*", limit(0))
		cmd = p.command(args...)
	} else {
		cmd = p.command(args...)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", limit(s.blocks) + `; exec "$@"`, "sh"}, cmd.Args...)
	}
	_, stderr, err := output(cmd)
	if (err == nil) != (s.says == "") || !strings.Contains(stderr, s.says) || err != nil && !strings.Contains(stderr, "hint: ") {
		p.Fatalf("exit: %v, want it to say %q:\n%s", err, s.says, stderr)
	}
	if caches, _ := filepath.Glob(p.path(".git/engram9/*/cache-*.db")); s.step == "cache" && len(caches) > 0 {
		p.Fatal("the cache had room, or a broken one was kept")
	}
	return stderr
}

// A block is 512 or 1024 bytes, by the shell. With a long page, a log file needs
// 1 KB, the page's object over 2, the page between 16 and 50, and the cache over 100.
var shortages = []shortage{
	{step: "pending file", blocks: 0, says: "nothing was recorded"},
	{step: "objects", blocks: 2, says: "cannot store a git object"},
	{step: "work tree", blocks: 16, says: "cannot write the file"},
	{step: "cache", blocks: 100},
	{step: "index", git: "update-index", says: "git update-index"},
	{step: "ref", git: "update-ref", says: "git update-ref"},
}

func withLongPage(t *testing.T) *project {
	p := newProject(t)
	file, texts := records("j", 100, 1)
	p.run("ingest", p.outside("jobs.jsonl", file))
	p.acked = append(p.acked, texts...)
	return p
}

func TestFullDiskDuringAWrite(t *testing.T) {
	for _, s := range shortages {
		t.Run(s.step, func(t *testing.T) {
			p := withLongPage(t)
			const text = "The disk is nearly full"
			stderr := s.run(p, "remember", "--subject", "queue0", text)
			saved := s.says == "" || strings.Contains(stderr, "the write is saved")
			if found := len(p.current("disk")) > 0; found != saved || saved != (s.step != "pending file") {
				t.Errorf("recalled: %v, after\n%s", found, stderr)
			}
			if saved {
				p.acked = append(p.acked, text)
			}
			p.wantRecovery()
		})
	}
}

func TestCommitFailsHalfwayThroughACompile(t *testing.T) {
	for _, s := range shortages[1:] {
		t.Run(s.step, func(t *testing.T) {
			p := withLongPage(t)
			clean := p.git("rev-parse", "HEAD^{tree}")
			os.RemoveAll(p.path("knowledge/wiki"))
			p.git("commit", "-m", "drop the pages", "--", "knowledge/wiki")
			p.git("gc", "--quiet", "--prune=now")
			s.run(p, "compile", "--full")
			p.wantClean()
			p.run("compile")
			if p.git("rev-parse", "HEAD^{tree}") != clean {
				t.Errorf("the result is not that of a clean run:\n%s", p.git("diff", clean, "HEAD"))
			}
			p.wantSound()
		})
	}
}

// When a container is stopped, git dies too, with its locks held. The paths reach update-index once HEAD is locked.
func TestGitDiesHoldingOurLocks(t *testing.T) {
	p := newProject(t)
	pid := p.outside("pid", "")
	p.aroundGit("*update-ref*|*update-index*", `case "$*" in *update-ref*) echo $$ >"$REF";; *) cat >/dev/null; kill -9 $(cat "$REF") $PPID; exit 1;; esac`)
	p.env = append(p.env, "REF="+pid)
	if p.command("remember", "The container stops").Run() == nil {
		t.Fatal("the write survived")
	}
	p.glob(".git/refs/heads/main.lock")
	p.acked, p.env = append(p.acked, "The container stops"), nil
	p.wantRecovery()

	// The same files from anyone else are respected.
	p.write(".git/HEAD.lock", "")
	p.write(".git/refs/heads/main.lock", p.git("rev-parse", "HEAD")+"\n")
	if !p.remember("api", "Someone else is committing").Deferred {
		t.Error("the write broke another program's lock")
	}
}

// The reflog is written last, when the work tree and the index have changed.
func TestTheLastStepOfACompileFails(t *testing.T) {
	p := newProject(t)
	os.RemoveAll(p.path("knowledge/wiki"))
	p.git("commit", "-m", "drop the pages", "--", "knowledge/wiki")
	p.write(".git/logs/HEAD", strings.Repeat(p.read(".git/logs/HEAD"), 10))
	p.aroundGit("*update-ref*", limit(1))
	if _, stderr, err := output(p.command("compile")); err == nil {
		t.Fatalf("the compile succeeded:\n%s", stderr)
	}
	p.env = nil
	p.wantRecovery()
}
