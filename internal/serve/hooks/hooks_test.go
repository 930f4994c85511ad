package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "hook" { // started as a worker; the tests call Drain themselves
		return
	}
	testenv.Main(m)
}

// A project is a repository with a store, and an agent working in it.
type project struct {
	*testing.T
	top   string
	store *memory.Store
}

func newProject(t *testing.T) project {
	top := testenv.Repo(t)
	t.Chdir(top)
	t.Setenv("GIT_ALLOW_PROTOCOL", "") // a hook sets it, and expects to exit
	store, err := memory.Open(t.Context(), filepath.Join(top, "knowledge"), memory.Options{Create: true})
	p := project{t, top, store}
	p.ok(err)
	t.Cleanup(func() { store.Close() })
	p.remember("Invoices are stored in Postgres")
	return p
}

func (p project) ok(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) remember(text string, paths ...string) {
	_, err := p.store.Remember(p.Context(), memory.Statement{Text: text, Paths: paths})
	p.ok(err)
}

func (p project) file(name, text string) string {
	testenv.Write(p, p.top, name, text)
	return filepath.Join(p.top, name)
}

// send returns the context that a hook gives. It leaves out Run's deadline, which a busy machine would miss.
func (p project) send(e event, in call) string {
	p.Helper()
	in.Event, in.Host, in.Dir = e, defaultHost, p.top
	r, err := answer(p.Context(), in, "")
	p.ok(err)
	return r.Context
}

func editing(files ...string) call { return call{Tool: toolUse{Kind: edits, Files: files}} }

func TestEachHookOffersWhatFitsTheMoment(t *testing.T) {
	p := newProject(t)
	tied := p.file("log.go", "package log\n")
	p.remember("Flush needs the lock held", tied)
	for _, c := range []struct {
		hook        event
		in          call
		want, lacks string
	}{
		{"session-start", call{}, "Postgres", ""},
		{"user-prompt-submit", call{Prompt: "Where are invoices stored?"}, "Postgres", "Flush"},
		{"user-prompt-submit", call{Prompt: "Write a haiku about autumn"}, "", ""},
		{"user-prompt-submit", call{Prompt: " "}, "", ""},
		{"subagent-start", call{Subagent: "a1"}, "Postgres", ""},
		{"pre-tool-use", editing("/elsewhere.go", tied), "Flush", "Postgres"},
		{"pre-tool-use", editing(tied), "Flush", "Postgres"},
		{"pre-tool-use", editing(p.file("other.go", "package log\n")), "", ""},
		{"pre-tool-use", editing(filepath.Join(t.TempDir(), "log.go")), "", ""},
	} {
		got := p.send(c.hook, c.in)
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) || c.lacks != "" && strings.Contains(got, c.lacks) {
			t.Errorf("%s %+v: got %q, want %q", c.hook, c.in, got, c.want)
		}
	}
}

func TestAFactIsOfferedAgainOnlyAfterCompaction(t *testing.T) {
	p := newProject(t)
	in := call{Session: "s1", Prompt: "Where are invoices stored?"}
	first := p.send("user-prompt-submit", in)
	if again := p.send("user-prompt-submit", in); first == "" || again != "" {
		t.Errorf("got %q, and then %q", first, again)
	}
	if other := p.send("user-prompt-submit", call{Session: "s1", Subagent: "a1", Prompt: in.Prompt}); other != first {
		t.Errorf("a subagent got %q, want %q", other, first)
	}
	p.send("pre-compact", in)
	if again := p.send("user-prompt-submit", in); again != first {
		t.Errorf("after compaction: got %q, want %q", again, first)
	}
}

func TestRunRefusesOnlyWhatItCannotRead(t *testing.T) {
	t.Chdir(testenv.Repo(t)) // which has no store
	for _, c := range []struct {
		hook, stdin string
		refused     bool
	}{
		{"session-start", "", false},
		{"session-start", "\ufeff{}\r\n", false},
		{"pre-tool-use", `{"tool_input": {"file_path": ["a"]}}`, false},
		{"session-start", `{"cwd":`, true},
		{"nonesuch", "{}", true},
	} {
		var out strings.Builder
		err := Run(t.Context(), c.hook, "", "", strings.NewReader(c.stdin), &out)
		if (err != nil) != c.refused || fault.IsUsage(err) != c.refused || out.Len() > 0 {
			t.Errorf("%s %q: got %v and %q", c.hook, c.stdin, err, &out)
		}
	}
}

func TestDrainDistilsEachQueuedTranscript(t *testing.T) {
	p := newProject(t)
	dir, _, err := queue{store: p.store.Dir()}.open(t.Context())
	p.ok(err)
	said := `{"type":"user","message":{"role":"user","content":"We decided to use Redis for the session cache."}}` + "\n"
	kept, lost := p.file("kept.jsonl", said), p.file("lost.jsonl", said)
	for _, transcript := range []string{kept, kept, lost, "never-written.jsonl"} {
		p.send("session-end", call{Session: "s1", Transcript: transcript})
	}
	p.ok(os.Remove(lost))

	otherWorker := flock.New(filepath.Join(dir, "lock"))
	p.ok(otherWorker.Lock())
	p.ok(Drain(t.Context(), p.store.Dir()))
	if jobs := files(dir, ".json"); len(jobs) != 2 {
		t.Fatalf("queued %q, want one job for each transcript that exists", jobs)
	}
	p.ok(otherWorker.Unlock())

	err = Drain(t.Context(), p.store.Dir())
	if saved, _ := os.ReadFile(filepath.Join(dir, "last-error")); err == nil || !strings.Contains(string(saved), "lost.jsonl") {
		t.Errorf("the lost transcript gave %v, and saved %q", err, saved)
	}
	if left := append(files(dir, ".json"), files(dir, ".taken")...); len(left) > 0 {
		t.Errorf("still queued: %q", left)
	}
	if got := p.send("user-prompt-submit", call{Prompt: "What is the session cache?"}); !strings.Contains(got, "Redis") {
		t.Errorf("the transcript's decision is not offered: %q", got)
	}
}
