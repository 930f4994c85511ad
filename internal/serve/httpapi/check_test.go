package httpapi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// The script one_check does the same for the command line, the hooks and MCP.
func TestWhateverIsServedHasPassedTheCheck(t *testing.T) {
	s := start(t, Server{})
	ctx := t.Context()
	testenv.Write(t, s.repo, "RULES.md", "# Rules\n\nDeploys use OUTDATED.\n")
	must(s.Store.Ingest(ctx, memory.Intake{Paths: []string{filepath.Join(s.repo, "RULES.md")}}))
	testenv.Write(t, s.repo, "RULES.md", "# Rules\n\nDeploys use EDITED.\n")
	for _, st := range []memory.Statement{
		{Text: "Deploys use SOUND"}, {Text: "Deploys use BROKEN"}, {Text: "Deploys use HEARSAY", Trust: event.T3},
		{Text: "Deploys use FUTURE", At: time.Now().AddDate(1, 0, 0)},
	} {
		st.Subject, st.Key = "deploys", st.Text
		must(s.Store.Remember(ctx, st))
	}
	for i, status := range []execution.Status{execution.Failure, execution.Success} { // the later lesson prevails
		must(s.Store.RecordExecution(ctx, execution.RecordRequest{
			Execution: execution.Execution{ID: string(status), AgentID: "bot", WorkflowType: "deploy", CompletedAt: time.Now().Add(time.Duration(i-2) * time.Hour)},
			Events:    []execution.Event{{EventType: "NOTE"}},
			Outcome:   execution.Outcome{Status: status, Summary: "Deploys use " + []string{"REFUTED", "LEARNED"}[i], EvidenceState: execution.Observed}, Subject: "tool",
		}))
	}
	for _, file := range must(filepath.Glob(filepath.Join(s.Store.Dir(), "raw/*/*/*/*.jsonl"))) {
		os.WriteFile(file, []byte(strings.ReplaceAll(string(must(os.ReadFile(file))), "BROKEN", "FORGED")), 0o666)
	}
	testenv.Git(t, s.repo, "commit", "-qam", "Tidy up")

	const question = "What do deploys use?"
	for name, read := range map[string]struct {
		asked bool
		reply any
	}{
		"Recall":        {true, must(s.Store.Recall(ctx, memory.Query{Question: question, Answer: true})).Hits},
		"Context":       {false, must(s.Store.Context(ctx, memory.Task{}))},
		"POST /recall":  {true, s.ok("POST /recall", `{"question":"`+question+`"}`)},
		"POST /context": {false, s.ok("POST /context", `{"question":"`+question+`"}`)},
	} {
		for word, want := range map[string]bool{
			"SOUND": true, "LEARNED": true, "OUTDATED": false, "BROKEN": false, "FORGED": false,
			"HEARSAY": read.asked, "second-hand": read.asked, "FUTURE": read.asked, "upcoming": read.asked, "REFUTED": read.asked, "ineligible": read.asked,
		} {
			if text := fmt.Sprintf("%+v", read.reply); strings.Contains(text, word) != want {
				t.Errorf("%s has %s: got %t in %s", name, word, !want, text)
			}
		}
	}
}
