//go:build unix

package bench

import (
	"bufio"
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
	maxFollowMemory    = 500 << 20
)

// BenchmarkFollow compares the first index of a large repository with listing its history
// and reading its documents, and a recall after one new commit with an idle one.
func BenchmarkFollow(b *testing.B) {
	p := &project{store: &store{b: b, program: buildProgram(b), dir: testenv.Repo(b), random: rand.New(rand.NewPCG(9, 9))}}
	p.grow(comments(b))
	p.run(nil, "init")
	recall := func() sample { return p.time("buffer", p.program, "recall", "When is the write buffer flushed?") }
	for b.Loop() {
		var plain, first, hook, idle, after []time.Duration
		var peak int64
		for range 3 {
			plain = append(plain, p.time("", "sh", "-c", "git log --name-only >/dev/null && git ls-files -z '*.md' | xargs -0 cat >/dev/null").took)
			for _, index := range must(filepath.Glob(filepath.Join(p.dir, ".git/engram9/followed-*"))) {
				os.RemoveAll(index)
			}
			s := recall()
			first, peak = append(first, s.took), max(peak, s.peak)
		}
		for i := range 21 {
			testenv.Write(b, p.dir, "src/area0/part0/file0.go", p.sentence())
			p.git("commit", "-qam", fmt.Sprint("Change ", i, "\n\n", p.sentence()))
			after, idle = append(after, recall().took), append(idle, recall().took)
			hook = append(hook, p.run([]byte(`{"prompt":"When is the write buffer flushed?"}`), "hook", "user-prompt-submit"))
		}
		b.Logf("a hook: %v; the first index: %d MB", median(hook), peak>>20)
		for _, r := range []struct {
			name        string
			ours, other []time.Duration
			most        float64
		}{{"first-index", first, plain, maxFirstIndexRatio}, {"catch-up", after, idle, maxCatchUpRatio}} {
			ratio := float64(median(r.ours)) / float64(median(r.other))
			b.ReportMetric(ratio, r.name+"-ratio")
			if b.Logf("%s: %v against %v", r.name, median(r.ours), median(r.other)); ratio > r.most {
				b.Errorf("%s: the ratio is %.2f, and may be %v", r.name, ratio, r.most)
			}
		}
		if peak > maxFollowMemory {
			b.Errorf("the first index took %d MB", peak>>20)
		}
	}
	b.ReportMetric(0, "ns/op")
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
