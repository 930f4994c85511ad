package bench

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/testenv"
)

var (
	pages = flag.Int("pages", 1000, "the number of pages that both stores spread their events over")
	batch = flag.Int("batch", 0, "the events in a batch; by default a tenth of the store")
)

const (
	writes = 41

	maxRememberRatio = 1.5
	maxIngestRatio   = 12
)

// machine is the environment before TestMain replaces it. The go command needs
// it to find its caches.
var machine = os.Environ()

func TestMain(m *testing.M) { testenv.Main(m) }

// BenchmarkScaling compares a store of 100,000 events with one of 10,000.
func BenchmarkScaling(b *testing.B) {
	program := buildProgram(b)
	for b.Loop() {
		small, large := newStore(b, program, *pages), newStore(b, program, *pages)
		ingestSmall, ingestLarge := small.fill(10_000, cmp.Or(*batch, 1000)), large.fill(100_000, cmp.Or(*batch, 10_000))

		// Taking turns exposes both stores to the same noise.
		var onSmall, onLarge []time.Duration
		for i := range writes {
			onSmall, onLarge = append(onSmall, small.remember(i)), append(onLarge, large.remember(i))
		}
		report(b, "ingest", ingestSmall, ingestLarge, maxIngestRatio)
		report(b, "remember", median(onSmall), median(onLarge), maxRememberRatio)
	}
	b.ReportMetric(0, "ns/op")
}

func report(b *testing.B, name string, small, large time.Duration, limit float64) {
	ratio := float64(large) / float64(small)
	b.ReportMetric(ratio, name+"-ratio")
	b.Logf("%s: %v at 10,000 events, %v at 100,000", name, small.Round(100*time.Microsecond), large.Round(100*time.Microsecond))
	if ratio > limit {
		b.Errorf("%s costs %.2f times as much at 100,000 events; the target is %v", name, ratio, limit)
	}
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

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
// One in five has a key, so that some supersede others.
func (s *store) fill(events, size int) (total time.Duration) {
	for first := 0; first < events; first += size {
		var records []byte
		for i := first; i < min(first+size, events); i++ {
			key := ""
			if s.random.IntN(5) == 0 {
				key = fmt.Sprint("setting ", s.random.IntN(10))
			}
			records = fmt.Appendf(records, `{"subject":%q,"key":%q,"content":%q}`+"\n", s.subject(i), key, s.sentence())
		}
		total += s.run(records, "ingest", "-")
	}
	return total + s.run(nil, "compile")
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
