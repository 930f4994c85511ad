//go:build linux

package bench

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// A cost is what an operation uses, by measures that no clock or busy machine can move.
type cost struct {
	allocations int
	files       int // opened in the repository, by us or by git
	processes   int
}

// TestBudgets fails on a change that makes everyday work read the whole store. The store
// has 500 pages, and each budget but that of processes is about half as much again as the cost.
func TestBudgets(t *testing.T) {
	const events, bytesPerEvent, bytesPerWrite = 5000, 3000, 40_000
	ctx, repo := t.Context(), testenv.Repo(t)
	facts := &store{pages: events / 10, random: rand.New(rand.NewPCG(9, 9))}
	command := func(run func(*memory.Store) error) {
		s := must(memory.Open(ctx, filepath.Join(repo, "knowledge"), memory.Options{Create: true}))
		defer s.Close()
		if err := run(s); err != nil {
			t.Fatal(err)
		}
	}
	compile := func(s *memory.Store) error { return failure(s.Compile(ctx, memory.CompileOptions{})) }
	remember := func(s *memory.Store) error {
		return failure(s.Remember(ctx, memory.Statement{Text: facts.sentence(), Subject: facts.subject(7), Key: "setting 1"}))
	}
	command(func(s *memory.Store) error {
		return failure(s.Ingest(ctx, memory.Intake{Reader: bytes.NewReader(facts.records(0, events))}))
	})
	if got := size(repo) / events; got > bytesPerEvent {
		t.Errorf("the log, pages, git and cache take %d bytes an event; the budget is %d", got, bytesPerEvent)
	}
	// Git rereads any file that is no older than its index.
	filepath.WalkDir(filepath.Join(repo, "knowledge"), func(name string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(name, time.Time{}, time.Unix(1e9, 0))
	})
	testenv.Git(t, repo, "update-index", "--refresh")
	command(compile)

	for _, op := range []struct {
		name   string
		budget cost
		run    func(*memory.Store) error
	}{
		{"compile", cost{9000, 60, 2}, compile},
		{"recall", cost{10_000, 32, 0}, func(s *memory.Store) error {
			return failure(s.Recall(ctx, memory.Query{Question: "Which billing worker retries invoices?"}))
		}},
		{"history", cost{21_000, 50, 1}, func(s *memory.Store) error { return failure(s.History(ctx, facts.subject(7))) }},
		{"remember", cost{16_000, 120, 3}, remember},
	} {
		command(op.run) // the first may fill what later ones use
		got := measure(t, repo, func() { command(op.run) })
		if t.Logf("%s costs %+v", op.name, got); got.allocations > op.budget.allocations || got.files > op.budget.files || got.processes != op.budget.processes || got.files == 0 {
			t.Errorf("%s costs %+v; the budget is %+v", op.name, got, op.budget)
		}
	}
	before := size(repo)
	if command(remember); size(repo)-before > bytesPerWrite {
		t.Errorf("one write stores %d bytes; the budget is %d", size(repo)-before, bytesPerWrite)
	}
}

func failure[T any](_ T, err error) error { return err }

func size(dir string) (bytes int) {
	filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			bytes += int(must(entry.Info()).Size())
		}
		return err
	})
	return bytes
}

func measure(t *testing.T, repo string, run func()) (c cost) {
	trace := filepath.Join(t.TempDir(), "trace")
	must(0, os.WriteFile(trace, nil, 0o600))
	t.Setenv("GIT_TRACE", trace)
	watch := must(unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC))
	defer unix.Close(watch)
	filepath.WalkDir(repo, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			must(unix.InotifyAddWatch(watch, name, unix.IN_OPEN))
		}
		return err
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)

	opens := make([]byte, 4<<20)
	for opens = opens[:must(unix.Read(watch, opens))]; len(opens) > 0; opens = opens[unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(opens[12:]):] {
		if binary.NativeEndian.Uint32(opens[4:])&unix.IN_ISDIR == 0 {
			c.files++
		}
	}
	c.allocations, c.processes = int(after.Mallocs-before.Mallocs), bytes.Count(must(os.ReadFile(trace)), []byte("built-in: git"))
	return c
}
