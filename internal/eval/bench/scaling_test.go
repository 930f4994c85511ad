package bench

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/testenv"
)

var pages = flag.Int("pages", 1000, "the number of pages that both stores spread their events over")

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
		ingestSmall, ingestLarge := small.fill(10_000, 1000), large.fill(100_000, 10_000)
		oneBatch := newStore(b, program, *pages).fill(10_000, 10_000)

		// Taking turns exposes both stores to the same noise.
		var onSmall, onLarge []time.Duration
		for i := range writes {
			onSmall, onLarge = append(onSmall, small.remember(i)), append(onLarge, large.remember(i))
		}
		report(b, "ingest", ingestSmall, ingestLarge, maxIngestRatio)
		report(b, "batches", oneBatch, ingestLarge, maxIngestRatio)
		report(b, "remember", median(onSmall), median(onLarge), maxRememberRatio)
	}
	b.ReportMetric(0, "ns/op")
}

func report(b *testing.B, name string, small, large time.Duration, limit float64) {
	ratio := float64(large) / float64(small)
	b.ReportMetric(ratio, name+"-ratio")
	b.Logf("%s: %v, and %v at ten times the size", name, small.Round(100*time.Microsecond), large.Round(100*time.Microsecond))
	if ratio > limit {
		b.Errorf("%s costs %.2f times as much at ten times the size; the target is %v", name, ratio, limit)
	}
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
