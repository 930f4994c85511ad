//go:build unix

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/engram9/engram9/internal/testenv"
)

var (
	million = flag.Bool("million", false, "also measure a store of 1,000,000 events")
	keep    = flag.String("keep", "", "leave the repositories in this folder, for a profiler or for BenchmarkEveryday to use again")
)

const (
	turns = 21

	maxWriteRatio    = 0.9 // at 10,000 events
	maxReadRatio     = 0.6 // from 100,000
	maxFullRatio     = 12
	maxFullMemory    = 500_000_000
	maxMillionMemory = 1_000_000_000
)

// questions pairs what someone would ask with what they would grep for instead. In
// the generated facts, each of the everyday words is in a fifth or so.
var questions = [][2]string{
	{"Which billing worker retries invoices?", "billing worker"},
	{"What does service-424 read?", "service-424"},
	{"What happens to images from shard-77?", "shard-77"},
}

// A race prints a table of ratios, and fails on those over their limits.
type race struct {
	*testing.B
	table *tabwriter.Writer
}

func newRace(b *testing.B) race {
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("needs ripgrep")
	}
	testenv.NeedKeygen(b)
	r := race{b, tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	fmt.Fprintln(r.table, "\noperation\tsize\tengram9\tbaseline\tratio\tlimit\tby CPU time\tpeak")
	return r
}

// row reports a ratio. A limit of 0 is none.
func (r race) row(name string, size int, ours, theirs sample, limit float64) {
	ratio := float64(ours.took) / float64(theirs.took)
	fmt.Fprintf(r.table, "%s\t%d\t%v\t%v\t%.3f\t%v\t%.3f\t%d MiB\n", name, size, ours.took.Round(100*time.Microsecond), theirs.took.Round(100*time.Microsecond), ratio, limit,
		float64(ours.cpu)/float64(theirs.cpu), ours.peak>>20)
	if limit > 0 && ratio > limit {
		r.Errorf("%s at %d: the ratio is %.3f, and must reach %v", name, size, ratio, limit)
	}
}

// inTurn returns the median of each runner. Taking turns exposes all to the same noise.
func inTurn(n int, runners ...func(i int) sample) []sample {
	medians, times, cpus := make([]sample, len(runners)), make([][]time.Duration, len(runners)), make([][]time.Duration, len(runners))
	for i := range n {
		for j, run := range runners {
			s := run(i)
			times[j], cpus[j] = append(times[j], s.took), append(cpus[j], s.cpu)
			medians[j] = sample{median(times[j]), median(cpus[j]), max(medians[j].peak, s.peak)}
		}
	}
	return medians
}

// BenchmarkEveryday is the part of BenchmarkSpeed that times a write and a read.
func BenchmarkEveryday(b *testing.B) {
	r, program, root := newRace(b), buildProgram(b), cmp.Or(*keep, b.TempDir())
	defer r.table.Flush()
	small, large := filledProject(b, program, root, 10_000), filledProject(b, program, root, 100_000)
	for b.Loop() {
		r.remember(small, 10_000)
		r.recall(large, 100_000)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkSpeed runs whole processes beside what a user would run instead.
func BenchmarkSpeed(b *testing.B) {
	r, program, root := newRace(b), buildProgram(b), cmp.Or(*keep, b.TempDir())
	defer r.table.Flush()
	sizes := []int{10_000, 100_000}
	if *million {
		sizes = append(sizes, 1_000_000)
	}
	for b.Loop() {
		var merged []sample
		var rebuilds []func(int) sample
		for _, events := range sizes {
			p := filledProject(b, program, root, events)
			merged, rebuilds = append(merged, r.store(p, events)), append(rebuilds, p.compile(`"pages_written":0`, "--full"))
		}
		full := inTurn(5, rebuilds[:2]...)
		full = append(full, inTurn(1, rebuilds[2:]...)...)
		for i, events := range sizes {
			r.row("compile, one merged event / --full", events, merged[i], full[i], 0.05)
		}
		for i, most := range []int64{maxFullMemory, maxMillionMemory}[:len(sizes)-1] {
			r.row("compile --full / at a tenth of the size", sizes[i+1], full[i+1], full[i], maxFullRatio)
			if full[i+1].peak > most {
				b.Errorf("compile --full takes %d MiB at %d", full[i+1].peak>>20, sizes[i+1])
			}
		}
		r.history(newProject(b, program, b.TempDir(), 1000), 10_000)
	}
	b.ReportMetric(0, "ns/op")
}

func (p *project) compile(want string, flags ...string) func(int) sample {
	return func(int) sample { return p.time(want, p.program, append([]string{"compile", "--json"}, flags...)...) }
}

// store measures one size of store, and returns its compile after a merge.
func (r race) store(p *project, events int) sample {
	m := inTurn(turns, p.compile(`"pages_written":0`), func(int) sample { return p.time("nothing to commit", "git", "status") })
	r.row("compile, idle / git status", events, m[0], m[1], 2)
	r.recall(p, events)
	r.remember(p, events)
	return inTurn(turns, func(i int) sample { p.merge(i); return p.compile(`"pages_written":1`)(i) })[0]
}

func (r race) recall(p *project, events int) {
	limit := 0.0
	if events >= 100_000 {
		limit = maxReadRatio
	}
	for _, q := range questions {
		m := inTurn(turns,
			func(int) sample { return p.time("1. ", p.program, "recall", q[0]) },
			func(int) sample { return p.time(q[1], "rg", "-i", q[1], "knowledge/wiki") })
		r.row(fmt.Sprintf("recall / rg -i %q", q[1]), events, m[0], m[1], limit)
	}
}

func (r race) remember(p *project, events int) {
	m := inTurn(turns,
		func(i int) sample {
			return p.time(`"woven":true`, p.program, "remember", "--json", p.sentence(), "--subject", p.subject(i*37), "--key", "setting 1")
		},
		func(int) sample {
			testenv.Write(r, p.dir, "src/area0/part0/file0.go", p.sentence())
			add := p.time("", "git", "add", "src/area0/part0/file0.go")
			commit := p.time("1 file changed", "git", "commit", "-S", "-m", "Edit a file")
			return sample{took: add.took + commit.took, cpu: add.cpu + commit.cpu}
		})
	r.row("remember / git add, commit -S", events, m[0], m[1], maxWriteRatio)
}

func (r race) history(p *project, commits int) {
	p.age(commits)
	p.settle()
	m := inTurn(turns,
		func(i int) sample { return p.time(`"signed":true`, p.program, "history", "--json", p.subject(i*43)) },
		func(i int) sample {
			return p.time("remember", "git", "log", "--", "knowledge/wiki/semantic/"+p.subject(i*43)+".md")
		})
	r.row("history / git log -- page", commits, m[0], m[1], 1)
}
