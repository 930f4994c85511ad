package stress

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// hook runs a hook, which must exit 0.
func (p *project) hook(name string) string {
	cmd := p.command("hook", name)
	cmd.Stdin = strings.NewReader(string(must(json.Marshal(struct {
		Dir        string `json:"cwd"`
		Session    string `json:"session_id"` // a new one, which has been given nothing yet
		Prompt     string `json:"prompt"`
		Transcript string `json:"transcript_path"`
	}{p.dir, rand.Text(), "What does the API speak?", p.path(".git/session.jsonl")}))))
	stdout, stderr, err := output(cmd)
	if err != nil || stderr != "" {
		p.Errorf("hook %s: %v\n%s", name, err, stderr)
	}
	return stdout
}

// eventually fails the test if a background process does not bring something about.
func (p *project) eventually(what string, done func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("never saw " + what)
		}
	}
}

// idle waits for the hooks' worker, which would otherwise outlive the test's folder.
func (p *project) idle() {
	lock := flock.New(p.path(p.glob(".git/engram9/queue-*/lock")[0]))
	defer lock.Close()
	p.eventually("the worker end", func() bool { return must(lock.TryLock()) })
}

// Both stores' locks are held throughout, so a hook that waited for one would answer nothing.
func TestHooksDoNotWaitForAWriter(t *testing.T) {
	p := newProject(t)
	p.write(".git/session.jsonl", `{"role":"user","content":"From now on, always use pnpm in this repo."}`+"\n")
	p.run("remember", "--scope", "personal", "My editor is Helix")
	locks := []*flock.Flock{flock.New(p.path(".git/engram9/lock")), flock.New(p.path(".git/engram9-private/personal/.git/engram9/lock"))}
	for _, lock := range locks {
		if err := lock.Lock(); err != nil {
			t.Fatal(err)
		}
	}
	var callers sync.WaitGroup
	for _, name := range []string{"session-start", "user-prompt-submit", "pre-tool-use", "pre-compact", "session-end"} {
		callers.Go(func() {
			for range 5 {
				wanted := name == "session-start" || name == "user-prompt-submit"
				if got := p.hook(name); strings.Contains(got, "The API speaks JSON") != wanted {
					t.Errorf("%s gave %q", name, got)
					return
				}
			}
		})
	}
	callers.Wait()
	learned := func() bool {
		events, _ := p.run("events", "--scope", "all")
		return strings.Contains(events, "pnpm")
	}
	if learned() {
		t.Fatal("something wrote under another's lock")
	}
	for _, lock := range locks {
		lock.Close()
	}
	p.eventually("the queued conversation in memory", learned)
	p.idle()
	p.wantClean()
}

func TestAHookLeavesARebuildToTheBackground(t *testing.T) {
	p := newProject(t)
	p.write(".git/many.jsonl", strings.Repeat(`{"session_id":"s","content":"One of many turns"}`+"\n", 10_000))
	p.run("ingest", ".git/many.jsonl")
	for _, name := range p.glob(".git/engram9/store-*/cache-*") {
		os.Remove(p.path(name))
	}
	p.eventually("context from a rebuilt cache", func() bool { return strings.Contains(p.hook("session-start"), "speaks JSON") })
	p.idle()
}
