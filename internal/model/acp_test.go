package model

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

func agentFrom(pairs ...string) (*agent, error) {
	redact := func(text string) string { return strings.ReplaceAll(text, "hunter2", "[REDACTED]") }
	return newAgent(Choice{Redact: redact}, func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	})
}

// actingAgent returns the stand-in, and a way to read what it has kept. When the
// test ends, its folders and processes must be gone.
func actingAgent(t *testing.T, act string) (*agent, func(name string) string) {
	record := t.TempDir()
	t.Setenv("STAND_IN_RECORD", record)
	kept := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(record, name))
		return string(data)
	}
	t.Cleanup(func() {
		for dir := range strings.Lines(kept("dir")) {
			if _, err := os.Stat(strings.TrimSpace(dir)); err == nil {
				t.Errorf("%s is left", dir)
			}
		}
		for _, pid := range strings.Fields(kept("pids")) {
			if !eventually(func() bool { // where there is a /proc; a zombie has no command line
				command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
				return len(command) == 0
			}) {
				t.Errorf("process %s is left", pid)
			}
		}
	})
	a, err := agentFrom("ACPMUX_COMMAND", os.Args[0], "ACP_PROVIDER", act)
	if err != nil {
		t.Fatal(err)
	}
	return a, kept
}

func eventually(holds func() bool) bool {
	for end := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%s", part, text)
		}
	}
}

var greeting = Request{System: "Be brief.", Turns: []string{"One", "Two", "Three"}}

func TestAgentSettings(t *testing.T) {
	for settings, want := range map[string]string{
		"":                                       "acp/claude 5m0s npx -y @agentclientprotocol/claude-agent-acp",
		"ACP_PROVIDER Codex":                     "acp/codex 5m0s npx -y @agentclientprotocol/codex-acp",
		"ACP_PROVIDER gemini ACP_TURN_TIMEOUT 7": "acp/gemini 7s gemini --acp",
		"ACPMUX_COMMAND mux":                     "acp/claude 5m0s mux --provider claude",
		"ACPMUX_COMMAND mux ACP_PROVIDER other":  "acp/other 5m0s mux --provider other",
		"ACPMUX_COMMAND mux ACP_PROVIDER --help": `ACP_PROVIDER is "--help"`,
		"ACP_PROVIDER other":                     `ACP_PROVIDER is "other"`,
		"ACP_TURN_TIMEOUT 5m":                    `ACP_TURN_TIMEOUT is "5m"`,
		"ACP_TURN_TIMEOUT 0":                     `ACP_TURN_TIMEOUT is "0"`,
		"ACP_ADDITIONAL_DIRS docs":               "ACP_ADDITIONAL_DIRS is set, but an agent is given no folders",
	} {
		a, err := agentFrom(strings.Fields(settings)...)
		if err != nil {
			if err.Error() != want || !fault.IsUsage(err) || fault.Hint(err) == "" {
				t.Errorf("%s: got %v, want %s", settings, err, want)
			}
		} else if got := a.Name() + " " + a.timeout.String() + " " + strings.Join(a.command, " "); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestAgentReplies(t *testing.T) {
	for _, act := range []string{"plain", "burst", "hasty", "linger"} {
		t.Run(act, func(t *testing.T) {
			a, _ := actingAgent(t, act)
			if got, err := a.Complete(t.Context(), greeting); err != nil || got != (Reply{"Hello", Usage{7, 3}}) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func TestAgentIsGrantedNothing(t *testing.T) {
	for _, name := range strings.Fields("ENGRAM9_DATA ENGRAM9_SIGNING_KEY ENGRAM9_ADMIN_TOKEN WIKI_BACKEND ACPMUX_COMMAND SSH_AUTH_SOCK GIT_DIR GITHUB_TOKEN CLAUDE_PROJECT_DIR OPENAI_API_KEY") {
		t.Setenv(name, "not for agents")
	}
	a, kept := actingAgent(t, "asks")
	if _, err := a.Complete(t.Context(), greeting); err != nil {
		t.Fatal(err)
	}
	mustHold(t, kept("wire"), `"protocolVersion":1`, `"mcpServers":[]`, filepath.Base(strings.TrimSpace(kept("dir"))),
		`"id":100,"result":{"outcome":{"optionId":"no","outcome":"selected"}}`, `"id":101,"result":{"outcome":{"outcome":"cancelled"}}`,
		`"id":102,"error":{"code":-32601`, `"id":103,"error":{"code":-32601`, `"id":104,"error":{"code":-32601`)
	if strings.Contains(kept("wire"), "true") || kept("files") != "0\n" || strings.Contains(kept("env"), "not for agents") {
		t.Errorf("it was given a capability, a file or a variable:\n%s", kept("wire"))
	}
	env := agentEnviron([]string{"HOME=h", "ANTHROPIC_API_KEY=a", "OPENAI_API_KEY=o"}, "claude")
	if !slices.Equal(env, []string{"HOME=h", "ANTHROPIC_API_KEY=a"}) {
		t.Errorf("claude gets %v", env)
	}
}

func TestAgentFailures(t *testing.T) {
	for _, c := range []struct {
		act  string
		want error
		says string
	}{
		{"refusal", ErrRefused, "refused"},
		{"max_tokens", ErrCutOff, "max_tokens"},
		{"max_turn_requests", ErrCutOff, "max_turn_requests"},
		{"cancelled", ErrUnavailable, `"cancelled"`},
		{"too-long", ErrTooLong, "Prompt is too long"},
		{"429", ErrUnavailable, "API Error: 429"},
		{"500", ErrUnavailable, "API Error: 500"},
		{"crash", ErrUnavailable, "ended before it had replied (exit status 3)"},
		{"garbage", ErrUnavailable, `not JSON-RPC: "\x1b[1mWelcome`},
		{"half-line", ErrUnavailable, "not JSON-RPC"},
		{"confused", ErrUnavailable, "Parse error"},
		{"signed-out", ErrUnavailable, "not signed in"},
		{"version2", ErrUnavailable, "version 2"},
		{"flood", ErrCutOff, "more than 1 MiB"},
		{"long-line", ErrCutOff, "more than 8 MiB"},
	} {
		t.Run(c.act, func(t *testing.T) {
			a, _ := actingAgent(t, c.act)
			reply, err := a.Complete(t.Context(), greeting)
			if !errors.Is(err, c.want) || reply.Text != "" || len(err.Error()) > 1200 || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("got %.20q, %v", reply.Text, err)
			}
			mustHold(t, err.Error(), c.says, `last words"`)
		})
	}
}

func TestAgentIsCancelled(t *testing.T) {
	a, kept := actingAgent(t, "hang")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		eventually(func() bool { return kept("hanging") != "" })
		cancel()
	}()
	if _, err := a.Complete(ctx, greeting); err != context.Canceled {
		t.Errorf("got %v", err)
	}
	mustHold(t, kept("wire"), "session/cancel")
}

func TestAgentThatStopsReadingTimesOut(t *testing.T) {
	a, _ := actingAgent(t, "deaf")
	a.timeout = time.Second
	_, err := a.Complete(t.Context(), Request{Turns: []string{strings.Repeat("more than a pipe holds ", 20000)}})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(fault.Hint(err), "ACP_TURN_TIMEOUT") {
		t.Errorf("got %v", err)
	}
}

func TestAgentIsMissing(t *testing.T) {
	a, _ := agentFrom("ACPMUX_COMMAND", filepath.Join(t.TempDir(), "acpmux"))
	if _, err := a.Complete(t.Context(), greeting); !errors.Is(err, ErrUnavailable) || !strings.Contains(fault.Hint(err), "install") {
		t.Errorf("got %v", err)
	}
}

func TestTypeScriptAgent(t *testing.T) {
	_, err := exec.LookPath("node")
	if err == nil {
		_, err = os.Stat("testdata/agent/node_modules/@agentclientprotocol/sdk")
	}
	if err != nil && os.Getenv("REQUIRE_ACP_AGENT") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf(`needs Node and "npm ci --prefix internal/model/testdata/agent": %v`, err)
	}
	script, _ := filepath.Abs("testdata/agent/agent.js")
	run := func(act string) (Reply, error) {
		a, _ := agentFrom()
		a.command = []string{"node", script, act}
		return a.Complete(t.Context(), greeting)
	}
	reply, err := run("end_turn")
	if err != nil {
		t.Fatal(err)
	}
	mustHold(t, reply.Text, "Be brief.", "<user>\nOne\n</user>\n\n<assistant>\nTwo\n</assistant>\n\n<user>\nThree\n</user>", "no -32601 -32601")
	if _, err := run("refusal"); !errors.Is(err, ErrRefused) {
		t.Errorf("a refusal gave %v", err)
	}
	if _, err := run("signed-out"); err == nil || !strings.Contains(err.Error(), "not signed in") {
		t.Errorf("a demand to sign in gave %v", err)
	}
}

func TestAgentIsChosenAndSentRedactedText(t *testing.T) {
	_, kept := actingAgent(t, "plain")
	env := map[string]string{"QUERY_BACKEND": "acp", "ACPMUX_COMMAND": os.Args[0], "ACP_PROVIDER": " Plain "}
	set, err := Choose(Choice{Redact: strings.NewReplacer("Two", "[gone]").Replace}, func(name string) string { return env[name] })
	if err != nil || set.Query == nil || set.Ingest != nil || kept("pids") != "" {
		t.Fatalf("got %v, %v, and started %q", set, err, kept("pids"))
	}
	if _, err := set.Query.Complete(t.Context(), greeting); err != nil || set.Query.Name() != "acp/plain" {
		t.Fatal(set.Query.Name(), err)
	}
	mustHold(t, kept("wire"), "[gone]")
}
