//go:build unix

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
)

var onnx = flag.String("onnx", "", "a folder with the model in use as ONNX; see testdata/onnx_speed.py")

// raceByCPU returns what adds a row of CPU times to a table, and what prints that.
func raceByCPU(b *testing.B) (row func(name string, size int, m []sample, limit float64), flush func() error) {
	r := race{b, tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	fmt.Fprintln(r.table, "\nCPU time\tsize\tengram9\tbaseline\tratio\tlimit\tpeak")
	return func(name string, size int, m []sample, limit float64) {
		r.row(name, size, sample{took: m[0].cpu, peak: m[0].peak}, sample{took: m[1].cpu}, limit)
	}, r.table.Flush
}

// BenchmarkEmbedding compares the model in use with the same one in ONNX Runtime.
func BenchmarkEmbedding(b *testing.B) {
	if modeltest.UsePulled(b); *onnx == "" {
		b.Skip("needs -onnx")
	}
	model, s := must(embedding.Local()), &store{random: rand.New(rand.NewPCG(9, 9))}
	row, flush := raceByCPU(b)
	defer flush()
	for b.Loop() {
		for _, c := range []struct{ sentences, texts, batch int }{{1, 128, 1}, {1, 128, 16}, {7, 32, 16}} {
			texts := make([]string, c.texts)
			for i := range c.texts * c.sentences {
				texts[i%c.texts] += s.sentence() + " "
			}
			row(fmt.Sprintf("%d sentences, %d at a time / ONNX Runtime", c.sentences, c.batch), c.texts, inTurn(3, func(int) sample {
				start := ownCPU()
				for some := range slices.Chunk(texts, c.batch) {
					must(model.Statements(b.Context(), some))
				}
				return sample{cpu: ownCPU() - start}
			}, func(int) sample {
				python := exec.Command("python3", "testdata/onnx_speed.py", *onnx, fmt.Sprint(c.batch))
				python.Env, python.Stdin, python.Stderr = machine, strings.NewReader(strings.Join(texts, "\n")), os.Stderr
				return sample{cpu: must(time.ParseDuration(strings.TrimSpace(string(must(python.Output()))) + "s"))}
			}), 3)
		}
	}
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkMeaning compares whole processes with the model and without.
func BenchmarkMeaning(b *testing.B) {
	const events = 10_000
	modeltest.UsePulled(b)
	testenv.NeedKeygen(b)
	program := buildProgram(b)
	row, flush := raceByCPU(b)
	defer flush()
	for b.Loop() {
		p := newProject(b, program, filepath.Join(cmp.Or(*keep, b.TempDir()), "meaning"), events/10)
		p.fill(events, events)
		p.settle()
		with := func(setting, want string, args ...string) func(int) sample {
			return func(int) sample {
				b.Setenv("ENGRAM9_EMBED_MODEL", setting)
				return p.time(want, program, args...)
			}
		}
		for _, q := range questions {
			m := inTurn(turns, with("", "meaning", "recall", "--explain", q[0]), with("off", "words", "recall", "--explain", q[0]))
			row(fmt.Sprintf("recall %q / with no model", q[1]), events, m, 3)
		}
	}
}
