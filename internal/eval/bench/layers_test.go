//go:build unix

package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"text/tabwriter"

	"github.com/engram9/engram9/internal/testenv"
)

// BenchmarkLayers measures what personal memory adds to a read, and what a write there costs.
func BenchmarkLayers(b *testing.B) {
	const team, personal, turns = 100_000, 10_000, 61
	testenv.NeedKeygen(b)
	p := newProject(b, buildProgram(b), filepath.Join(cmp.Or(*keep, b.TempDir()), "layers"), team/10)
	p.fill(team, team)
	p.settle()
	// Every personal subject is one of the team's too, and some keys are.
	p.pages = personal / 10
	p.run(p.records(team, team+personal), "ingest", "--scope", "personal", "-")
	p.run(nil, "compile")

	r := race{b, tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	defer r.table.Flush()
	fmt.Fprintln(r.table, "\noperation\tsize\tengram9\tbaseline\tratio\tlimit\tpeak")
	compare := func(name string, limit float64, ours, theirs func(int) sample) {
		m := inTurn(turns, ours, theirs)
		r.row(name, team, m[0], m[1], limit)
		m[0].took, m[1].took = m[0].cpu, m[1].cpu
		r.row("  by CPU time", team, m[0], m[1], 0)
	}
	remember := func(scope string) func(int) sample {
		return func(i int) sample {
			return p.time(`"commit":"`, p.program, "remember", "--json", "--scope", scope, p.sentence(), "--subject", p.subject(i*37), "--key", "setting 1")
		}
	}
	for b.Loop() {
		for _, q := range questions {
			compare(fmt.Sprintf("recall %q, all / team", q[1]), 1.25,
				func(int) sample { return p.time("1. ", p.program, "recall", q[0]) },
				func(int) sample { return p.time("1. ", p.program, "recall", "--scope", "team", q[0]) })
		}
		// The team's write is timed as if there were no personal store for it to look at.
		private := filepath.Join(p.dir, ".git", "engram9-private", "personal")
		compare("remember, personal / team", 1, remember("personal"), func(i int) sample {
			if err := os.Rename(private, private+"-aside"); err != nil {
				b.Fatal(err)
			}
			defer os.Rename(private+"-aside", private)
			return remember("team")(i)
		})
	}
	b.ReportMetric(0, "ns/op")
}
