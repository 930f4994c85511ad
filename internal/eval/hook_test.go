package eval

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// chores returns commits such as any project has.
func chores(n int) (commits []scratch.Commit) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[random.IntN(len(all))]
	}
	for range n {
		commits = append(commits, scratch.Commit{File: "main.go", Message: fmt.Sprintf("%s the %s in the %s", pick("Rename Fix Remove Add Tidy Document"),
			pick("variable tests import timeout flag header comment"), pick("parser worker scheduler gateway exporter invoice"))})
	}
	return commits
}

func TestThePromptHookSpeaksOnlyOfWhatBears(t *testing.T) {
	pasted := ""
	for i := range 100 {
		pasted += fmt.Sprintf("\nscheduler worker gateway timeout at frame%dx", i)
	}
	for _, commits := range []int{0, 2000} {
		docs := []gitstore.File{{Path: "docs/ops.md", Data: []byte("# Operations\n\n## Certificates\n\nCertbot renews them on Mondays.\n\n## Backups\n\nThey run nightly.\n")}}
		err := scratch.With(t.Context(), docs, func(store *memory.Store, top string) error {
			if _, err := store.Ingest(t.Context(), memory.Intake{Format: "json", Reader: strings.NewReader(
				`[{"kind":"fact","content":"Invoices are archived for seven years"},{"kind":"fact","content":"Staging runs on Kubernetes"}]`)}); err != nil {
				return err
			}
			history := append(chores(commits), scratch.Commit{File: "pay.go", Message: "Stop retrying refunds\n\nThe bank pays a retried refund twice."})
			if err := scratch.AddHistory(t.Context(), top, history); err != nil {
				return err
			}
			for prompt, want := range map[string]string{
				"rename this variable": "", "fix the tests": "", "yes, go on": "", "Centre the login button": "",
				"How does Kubernetes get its secrets?":                     "Staging runs",
				"When are the certificates renewed?":                       "on Mondays",
				"Retry a refund when the bank times out":                   "pays a retried refund twice",
				"Why are invoices archived so long? See:" + pasted:         "seven years",
				pasted + "\nShould that refund be retried, would you say?": "pays a retried refund twice",
			} {
				o, err := offered(t.Context(), store, prompt)
				if err != nil {
					return err
				}
				items := strings.Count(o.hook, "\n- [")
				if !strings.Contains(o.hook, want) || want == "" && o.hook != "" || items > 1 && !strings.Contains(prompt, pasted) {
					t.Errorf("among %d commits, for %.60q the hook gave %q, want %q alone", commits, prompt, o.hook, want)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
