//go:build unix

package bench

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/testenv"
)

const (
	followedCommits   = 50_000
	followedDocuments = 5000

	maxFirstIndexRatio = 3
	maxCatchUpRatio    = 1.5
)

// BenchmarkFollow compares the first index of a large repository with listing its history
// and reading its documents, and a recall after one new commit with an idle one.
func BenchmarkFollow(b *testing.B) {
	root := cmp.Or(*keep, b.TempDir())
	p := &project{store: &store{b: b, program: buildProgram(b), dir: filepath.Join(root, "follow"), random: rand.New(rand.NewPCG(9, 9))}}
	must(0, os.Rename(testenv.Repo(b), p.dir))
	p.grow(comments(b))
	p.run(nil, "init")
	recall := func() sample { return p.time("buffer", p.program, "recall", "When is the write buffer flushed?") }
	for b.Loop() {
		var plain, first, idle, after []sample
		for range 3 {
			plain = append(plain, p.time("", "sh", "-c", "git log --name-only >/dev/null && git ls-files -z '*.md' | xargs -0 cat >/dev/null"))
			for _, index := range must(filepath.Glob(filepath.Join(p.dir, ".git/engram9/followed-*"))) {
				os.RemoveAll(index)
			}
			first = append(first, recall())
		}
		for i := range turns {
			testenv.Write(b, p.dir, "src/area0/part0/file0.go", p.sentence())
			p.git("commit", "-qam", fmt.Sprint("Change ", i, "\n\n", p.sentence()))
			after, idle = append(after, recall()), append(idle, recall())
		}
		if elapsed, _ := compare(b, "first-index", first, plain); elapsed > maxFirstIndexRatio {
			b.Errorf("the first index may take %v times as long as its baseline", maxFirstIndexRatio)
		}
		compareCPU(b, "catch-up", after, idle, maxCatchUpRatio)
	}
	b.ReportMetric(0, "ns/op")
}

// compareCPU holds the ratio of two median CPU times, git's included, to a limit.
func compareCPU(b *testing.B, name string, ours, other []sample, most float64) {
	if _, cpu := compare(b, name, ours, other); cpu > most {
		b.Errorf("%s: the ratio may be %v", name, most)
	}
}

// compare reports the ratios of two median times, by the clock and by CPU time, and bounds our memory.
func compare(b *testing.B, name string, ours, other []sample) (elapsed, cpu float64) {
	medians := func(samples []sample) (m sample) {
		var took, cpu []time.Duration
		for _, s := range samples {
			took, cpu, m.peak = append(took, s.took), append(cpu, s.cpu), max(m.peak, s.peak)
		}
		return sample{median(took), median(cpu), m.peak}
	}
	x, y := medians(ours), medians(other)
	elapsed, cpu = float64(x.took)/float64(y.took), float64(x.cpu)/float64(y.cpu)
	b.ReportMetric(elapsed, name+"-ratio")
	b.ReportMetric(cpu, name+"-cpu-ratio")
	b.Logf("%s: %v of CPU against %v; %v elapsed against %v; %d MB", name, x.cpu, y.cpu, x.took, y.took, x.peak/1e6)
	if x.peak > maxFullMemory {
		b.Errorf("%s: the memory may be %d MB", name, int(maxFullMemory/1e6))
	}
	return elapsed, cpu
}

// comments returns lines of real prose, since the cost of an index depends on its vocabulary.
func comments(b *testing.B) (lines []string) {
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	for _, file := range slices.Concat(must(filepath.Glob(root+"/src/*/*.go")), must(filepath.Glob(root+"/src/*/*/*.go"))) {
		for line := range strings.Lines(string(must(os.ReadFile(file)))) {
			if text, ok := strings.CutPrefix(line, "// "); ok && len(text) > 40 && !strings.Contains(text, "LICENSE") && !strings.HasPrefix(text, "Copyright") {
				lines = append(lines, strings.TrimSpace(text))
			}
		}
	}
	if len(lines) == 0 {
		b.Skip("needs Go's sources")
	}
	return lines
}

// grow gives the repository its history. A commit has a headline and up to six more lines,
// and touches up to four files. A document has five sections, and about 3 KB.
func (p *project) grow(prose []string) {
	text := func(lines int) string {
		at := p.random.IntN(len(prose) - lines)
		return strings.Join(prose[at:at+lines], "\n")
	}
	cmd := exec.Command("git", "fast-import", "--quiet")
	cmd.Dir, cmd.Stderr = p.dir, os.Stderr
	pipe := must(cmd.StdinPipe())
	stream := bufio.NewWriter(pipe)
	must(0, cmd.Start())
	put := func(name, data string) { fmt.Fprintf(stream, "M 644 inline %s\ndata %d\n%s\n", name, len(data), data) }
	for i := range followedCommits {
		message := text(1) + "\n\n" + text(p.random.IntN(7))
		fmt.Fprintf(stream, "commit refs/heads/main\ncommitter Bob <bob@example.com> %d +0000\ndata %d\n%s\n", 1_400_000_000+i*3600, len(message), message)
		for range 1 + p.random.IntN(3) {
			n := p.random.IntN(sourceFiles) * min(i, 1)
			put(fmt.Sprintf("src/area%d/part%d/file%d.go", n/500, n/25, n), fmt.Sprint("package part // ", i))
		}
		if every := followedCommits / followedDocuments; i%every == 0 {
			page := fmt.Sprintf("# %.30s\n", text(1))
			for range 5 {
				page += fmt.Sprintf("\n## %.30s\n\n%s\n\n%s\n", text(1), text(4), text(4))
			}
			put(fmt.Sprintf("docs/topic%d/page%d.md", i/every/50, i/every), page)
		}
	}
	must(0, stream.Flush())
	must(0, pipe.Close())
	must(0, cmd.Wait())
	p.git("reset", "-q", "--hard")
	p.git("config", "gc.auto", "0")
}
