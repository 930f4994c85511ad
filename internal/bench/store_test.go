package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/testenv"
)

// A store is filled with generated facts, and driven through the program.
type store struct {
	b            *testing.B
	program, dir string
	pages        int
	random       *rand.Rand
}

func newStore(b *testing.B, program string, pages int) *store {
	s := &store{b, program, testenv.Repo(b), pages, rand.New(rand.NewPCG(9, 9))}
	s.run(nil, "init")
	return s
}

func (s *store) run(stdin []byte, args ...string) time.Duration {
	cmd := exec.Command(s.program, args...)
	cmd.Dir, cmd.Stdin = s.dir, bytes.NewReader(stdin)
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		s.b.Fatalf("engram9 %v: %v\n%s", args, err, out)
	}
	return time.Since(start)
}

// fill ingests events in batches that each touch every page, and then compiles.
func (s *store) fill(events, size int) (total time.Duration) {
	for first := 0; first < events; first += size {
		total += s.run(s.records(first, min(first+size, events)), "ingest", "-")
	}
	return total + s.run(nil, "compile")
}

// records returns some events. One in five has a key, so that some supersede others.
func (s *store) records(from, to int) (records []byte) {
	for i := from; i < to; i++ {
		key := ""
		if s.random.IntN(5) == 0 {
			key = fmt.Sprint("setting ", s.random.IntN(10))
		}
		records = fmt.Appendf(records, `{"subject":%q,"key":%q,"content":%q}`+"\n", s.subject(i), key, s.sentence())
	}
	return records
}

func (s *store) remember(i int) time.Duration {
	return s.run(nil, "remember", s.sentence(), "--subject", s.subject(i*37), "--key", "setting 1")
}

func (s *store) subject(i int) string { return fmt.Sprintf("services/service-%d", i%s.pages) }

func (s *store) sentence() string {
	pick := func(words ...string) string { return words[s.random.IntN(len(words))] }
	return fmt.Sprintf("The %s %s %s %d %s from %s-%d.",
		pick("billing", "search", "upload", "audit", "export", "login"), pick("worker", "queue", "cache", "job", "proxy"),
		pick("reads", "retries", "drops", "batches", "signs"), s.random.IntN(100_000),
		pick("events", "invoices", "images", "requests"), pick("shard", "tenant", "region"), s.random.IntN(5000))
}
