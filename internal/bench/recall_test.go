//go:build unix

package bench

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const (
	recallRounds    = 21
	maxRecallRatio  = 1.0
	maxRecallMemory = 100 << 20
)

// questions pairs what someone would ask with what they would grep for instead. In
// the generated facts, each of the everyday words is in a fifth or so.
var questions = [][2]string{
	{"Which billing worker retries invoices?", "billing worker"},
	{"What does service-4242 read?", "service-4242"},
	{"What happens to images from shard-77?", "shard-77"},
}

// BenchmarkRecall compares a fresh recall with ripgrep over the wiki, at 100,000
// events on 10,000 pages.
func BenchmarkRecall(b *testing.B) {
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("needs ripgrep")
	}
	s := newStore(b, buildProgram(b), 10_000)
	s.fill(100_000, 100_000)
	for b.Loop() {
		var worst float64
		var memory int64
		for _, q := range questions {
			var ours, theirs []time.Duration
			for range recallRounds {
				took, peak := s.measure(s.program, "recall", q[0])
				ours, memory = append(ours, took), max(memory, peak)
				took, _ = s.measure("rg", "-i", q[1], filepath.Join("knowledge", "wiki"))
				theirs = append(theirs, took)
			}
			ratio := float64(median(ours)) / float64(median(theirs))
			b.Logf("%-40s %v against %v: %.2f", q[0], median(ours).Round(100*time.Microsecond), median(theirs).Round(100*time.Microsecond), ratio)
			worst = max(worst, ratio)
		}
		b.ReportMetric(worst, "recall/rg")
		b.ReportMetric(float64(memory)/(1<<20), "peak-MiB")
		if worst > maxRecallRatio || memory > maxRecallMemory {
			b.Errorf("recall takes up to %.2f times as long as rg, in %d MiB", worst, memory>>20)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// measure runs a program in the store's repository, and returns its time and peak memory.
func (s *store) measure(program string, args ...string) (time.Duration, int64) {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	start := time.Now()
	if out, err := cmd.Output(); err != nil || len(out) == 0 {
		s.b.Fatalf("%s %q found nothing: %v", program, args, err)
	}
	return time.Since(start), peakMemory(cmd)
}
