package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const page = "semantic/api.md"

// A fixture is an open store in a repository, with the notices that it has given.
type fixture struct {
	*Store
	t       *testing.T
	repo    string
	notices []string
}

func open(t *testing.T, repo string, opts Options) *fixture {
	f := &fixture{t: t, repo: repo}
	opts.Create, opts.Progress = true, func(string, int, int) {}
	opts.Notify = func(e *fault.Error) { f.notices = append(f.notices, e.Error()) }
	var err error
	if f.Store, err = Open(t.Context(), filepath.Join(repo, "knowledge"), opts); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

// started returns a store that has one fact, on page.
func started(t *testing.T) *fixture {
	t.Parallel()
	f := open(t, testenv.Repo(t), Options{})
	f.write(stated("The API is in Go."))
	return f
}

func stated(text string) Change {
	now := time.Now().UTC()
	e := &event.Event{ID: event.NewID(now), Timestamp: now, Kind: event.Fact, Subject: "api", Page: page, Content: text}
	return Change{Decide: func(*Draft) ([]*event.Event, error) { return []*event.Event{e}, nil }}
}

func (f *fixture) write(c Change) Receipt {
	f.t.Helper()
	r, err := f.Write(f.t.Context(), c)
	if err != nil {
		f.t.Fatal(err)
	}
	return r
}

func (f *fixture) git(args ...string) string { return testenv.Git(f.t, f.repo, args...) }

func (f *fixture) onDisk(page string) string {
	data, _ := os.ReadFile(f.File("wiki/" + page))
	return string(data)
}

// has checks how many events a read sees, and how many log files wait.
func (f *fixture) has(events, pending int) {
	f.t.Helper()
	var counts cache.Counts
	err := f.Read(f.t.Context(), Quick, func(tx *cache.Tx) (err error) {
		counts, err = tx.Counts()
		return err
	})
	names, pendingErr := rawlog.PendingIn(f.Folder).Names()
	if err = errors.Join(err, pendingErr); err != nil || counts.Events != events || len(names) != pending {
		f.t.Errorf("%d events and %d pending files, want %d and %d; error: %v", counts.Events, len(names), events, pending, err)
	}
}

func (f *fixture) noticed(text string) {
	f.t.Helper()
	if !slices.ContainsFunc(f.notices, func(n string) bool { return strings.Contains(n, text) }) {
		f.t.Errorf("no notice says %q: %q", text, f.notices)
	}
}

func TestAWriteIsOneCommitAndItsReceiptSaysSo(t *testing.T) {
	t.Parallel()
	f := open(t, testenv.Repo(t), Options{})
	if r := f.write(stated("The API is in Go.")); !r.Created || !slices.Contains(r.Pages, "index.md") {
		t.Errorf("first write: %+v", r)
	}
	r := f.write(stated("The API listens on 8080."))
	if r.Created || r.Deferred || !r.Woven || string(r.Commit) != f.git("rev-parse", "HEAD") || !slices.Contains(r.Pages, page) {
		t.Errorf("second write: %+v", r)
	}
	if n, dirty := f.git("rev-list", "--count", "HEAD"), f.git("status", "--porcelain"); n != "2" || dirty != "" {
		t.Errorf("%s commits, and uncommitted: %q", n, dirty)
	}
	if !strings.Contains(f.onDisk(page), "8080") {
		t.Errorf("the page is:\n%s", f.onDisk(page))
	}
	f.has(2, 0)
	if r := f.write(Change{}); r.Commit != "" {
		t.Errorf("a write of nothing made the commit %s", r.Commit)
	}
}

func TestOnlyACompileWritesPagesOnAnotherBranch(t *testing.T) {
	f := started(t)
	f.git("switch", "-c", "topic")
	for _, c := range []Change{stated("The API listens on 8080."), {Kind: CatchUp}} {
		if r := f.write(c); r.Woven || len(r.Pages) > 0 {
			t.Errorf("kind %d: %+v", c.Kind, r)
		}
	}
	if stale, err := f.Check(t.Context(), Change{}); err != nil || !slices.Contains(stale, page) {
		t.Errorf("stale: %q, %v", stale, err)
	}
	if r := f.write(Change{Kind: Compile}); r.Commit == "" || !strings.Contains(f.onDisk(page), "8080") {
		t.Errorf("compile: %+v", r)
	}
}

func TestADeferredWriteIsReadAndTheNextCommitsIt(t *testing.T) {
	f := started(t)
	head := f.git("rev-parse", "HEAD")
	testenv.Write(t, f.repo, ".git/MERGE_HEAD", head+"\n")
	if r := f.write(stated("The API listens on 8080.")); !r.Deferred || r.Commit != "" || f.git("rev-parse", "HEAD") != head {
		t.Errorf("during a merge: %+v", r)
	}
	f.noticed("saved, but not committed yet")
	f.git("merge", "--abort")
	f.git("clean", "-fdx")
	f.has(2, 1)

	if r := f.write(Change{}); r.Deferred || r.Commit == "" || !strings.Contains(f.git("show", "HEAD:knowledge/wiki/"+page), "8080") {
		t.Errorf("after the merge: %+v", r)
	}
	f.has(2, 0)
}

func TestTheCacheFollowsTheLog(t *testing.T) {
	f := started(t)
	f.has(1, 0)
	open(t, f.repo, Options{}).write(stated("Another process wrote this."))
	f.has(2, 0)
	f.git("reset", "--hard", "HEAD~")
	f.has(1, 0)
	testenv.Write(t, f.Dir(), "raw/events.jsonl", `{"id":"evt_1","timestamp":"2026-01-02T03:04:05Z","content":"Another tool wrote this."}`+"\n")
	f.has(2, 0)
}

func TestAReadThatMustNotWaitSaysThatItIsBehind(t *testing.T) {
	f := started(t)
	f.has(1, 0)
	f.write(stated("The API listens on 8080."))
	f.git("reset", "--hard", "HEAD~") // the cache has two events, and the log one
	unlock, err := f.Repo.Lock(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	behind := false
	if open(t, f.repo, Options{Behind: func() { behind = true }}).has(2, 0); !behind {
		t.Error("Behind was not called")
	}
}

func TestAFailedDecisionLeavesNothing(t *testing.T) {
	f := started(t)
	head, refusal := f.git("rev-parse", "HEAD"), errors.New("refused")
	for _, kind := range []Kind{Record, Compile, CatchUp, Purge} {
		r, err := f.Write(t.Context(), Change{Kind: kind, Decide: func(d *Draft) ([]*event.Event, error) {
			events, _ := stated("This is never saved.").Decide(d)
			return events, refusal
		}})
		if !errors.Is(err, refusal) || r.Commit != "" || f.git("rev-parse", "HEAD") != head {
			t.Errorf("kind %d: %+v, %v", kind, r, err)
		}
		f.has(1, 0)
	}
}

func TestAnEditedPageStaysUntilItsEditIsAdopted(t *testing.T) {
	f := started(t)
	edited := strings.ReplaceAll(f.onDisk(page), "in Go", "in Rust")
	testenv.Write(t, f.Dir(), "wiki/"+page, edited)
	compile := func(reason error) Change {
		return Change{Kind: Compile, Decide: func(d *Draft) ([]*event.Event, error) {
			edits, err := d.HandEdits(t.Context())
			for _, e := range edits {
				d.Adopted(e, reason)
			}
			return nil, err
		}}
	}
	for _, c := range []Change{stated("The API listens on 8080."), compile(errors.New("it makes no sense"))} {
		if f.write(c); f.onDisk(page) != edited {
			t.Errorf("kind %d overwrote the edit", c.Kind)
		}
	}
	f.noticed("edited by hand")
	f.noticed("it makes no sense")

	if f.write(compile(nil)); !strings.Contains(f.onDisk(page), "8080") {
		t.Errorf("the page is:\n%s", f.onDisk(page))
	}
	// What one write adopted gives the next no leave.
	testenv.Write(t, f.Dir(), "wiki/"+page, edited)
	if f.write(stated("The API has no cookies.")); f.onDisk(page) != edited {
		t.Error("a later write overwrote the same edit")
	}
}
