//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/testenv"
)

const sourceFiles = 10_000

// A project is a store inside a repository of source files, whose user signs with SSH.
type project struct {
	*store
	teammate *signing.Key
}

func newProject(b *testing.B, program, dir string, pages int) *project {
	p := &project{&store{b, program, dir, pages, rand.New(rand.NewPCG(9, 9))}, must(signing.From(testenv.Key()))}
	for i := range sourceFiles {
		testenv.Write(b, dir, fmt.Sprintf("src/area%d/part%d/file%d.go", i/500, i/25, i), fmt.Sprintf("package part\n\n// %s\n", p.sentence()))
	}
	p.git("init", "-q", "-b", "main")
	key := filepath.Join(dir, ".git", "key")
	p.time("", "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	for name, value := range map[string]string{
		"user.name": "Alice", "user.email": "alice@example.com", "gpg.format": "ssh", "user.signingkey": key, "gc.autoDetach": "false",
	} {
		p.git("config", name, value)
	}
	p.git("add", ".")
	p.git("commit", "-qm", "Add the code")
	p.run(nil, "init")
	return p
}

// filledProject returns a settled project with ten facts a page. It uses one that an earlier run has kept.
func filledProject(b *testing.B, program, root string, events int) (p *project) {
	dir := filepath.Join(root, fmt.Sprint(events))
	if _, err := os.Stat(dir); err == nil {
		unused := rand.New(rand.NewPCG(rand.Uint64(), 9)) // or it would be told what it knows
		p = &project{&store{b, program, dir, events / 10, unused}, must(signing.From(testenv.Key()))}
	} else {
		p = newProject(b, program, dir, events/10)
		p.fill(events, events)
	}
	p.settle()
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *project) git(args ...string) string { return testenv.Git(p.b, p.dir, args...) }

// settle leaves the repository as after a quiet day: packed, and with a fresh index and cache.
func (p *project) settle() {
	p.run(nil, "compile")
	p.git("gc", "-q")
	time.Sleep(time.Second) // git rereads the files that are as new as its index
	p.git("update-index", "--really-refresh", "--force-write-index")
	p.run(nil, "compile")
}

// A sample is one run of a program.
type sample struct {
	took, cpu time.Duration
	peak      int64
}

// time runs a program, which must succeed and print want.
func (p *project) time(want, program string, args ...string) sample {
	cmd := exec.Command(program, args...)
	cmd.Dir = p.dir
	return timed(p.b, cmd, want)
}

func timed(b *testing.B, cmd *exec.Cmd, want string) sample {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil || !bytes.Contains(out, []byte(want)) {
		b.Fatalf("%q: %v, and no %q in:\n%.2000s", cmd.Args, err, want, out)
	}
	return sample{took, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMemory(cmd)}
}

// write returns a teammate's fact about a subject, and its sealed log file.
func (p *project) write(subject string, at time.Time) (e *event.Event, name string, file []byte) {
	e = &event.Event{
		ID: event.NewID(at), Timestamp: at.UTC().Truncate(time.Second), Kind: event.Fact, Actor: "Bob", Trust: event.T1,
		Content: p.sentence(), Subject: subject, Page: "semantic/" + subject + ".md", MemoryType: event.Semantic,
	}
	name = path.Join("knowledge/raw", e.Timestamp.Format("2006/01/02"), strings.TrimPrefix(e.ID, "evt_")+".jsonl")
	return e, name, must(logfile.Seal(must(logfile.Encode([]*event.Event{e}))[0], p.teammate))
}

// merge commits one event and no page, as merging a branch does.
func (p *project) merge(i int) {
	_, name, file := p.write(p.subject(i*41), time.Now())
	testenv.Write(p.b, p.dir, name, string(file))
	p.git("add", name)
	p.git("commit", "-qm", "Merge a branch")
}

// age adds commits that each hold one fact and its page, fifty a day.
func (p *project) age(commits int) {
	var stream bytes.Buffer
	bySubject := make(map[string][]*event.Event)
	at := time.Now().Add(-time.Duration(commits) * 24 * time.Hour / 50)
	for i := range commits {
		at = at.Add(24 * time.Hour / 50)
		e, name, file := p.write(p.subject(i), at)
		bySubject[e.Subject] = append(bySubject[e.Subject], e)
		page := compiler.Pages(compiler.Fold(bySubject[e.Subject]))[0].Bytes()
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bob <bob@example.com> %d +0000\ndata 8\nremember\n", at.Unix())
		if i == 0 {
			fmt.Fprintf(&stream, "from %s\n", p.git("rev-parse", "HEAD"))
		}
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\nM 644 inline knowledge/wiki/%s\ndata %d\n%s\n", name, len(file), file, e.Page, len(page), page)
	}
	cmd := exec.Command("git", "fast-import", "--quiet")
	cmd.Dir, cmd.Stdin, cmd.Stderr = p.dir, &stream, os.Stderr
	if err := cmd.Run(); err != nil {
		p.b.Fatal(err)
	}
	p.git("reset", "-q", "--hard")
}
