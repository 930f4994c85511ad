package hooks

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

func TestEachHostsToolUseIsUnderstood(t *testing.T) {
	ran := func(output string, r result) toolUse {
		return toolUse{Kind: runs, Command: "make", Output: output, Result: r}
	}
	const bash = `"tool_name":"Bash","tool_input":{"command":"make"},`
	for _, c := range []struct {
		host, input string
		want        toolUse
	}{
		{"claude-code", bash + `"tool_response":{"stdout":"a","stderr":"b"}`, ran("a\nb", succeeded)},
		{"claude-code", bash + `"hook_event_name":"PostToolUseFailure","error":"Exit code 2\nno rule"`, ran("Exit code 2\nno rule", failed)},
		{"claude-code", bash + `"error":"stopped","is_interrupt":true`, toolUse{Kind: runs, Command: "make", Output: "stopped", Unfinished: true}},
		{"claude-code", `"tool_name":"Read","tool_input":{"file_path":"a"}`, toolUse{Kind: reads, Files: []string{"a"}, Result: succeeded}},
		{"codex", bash + `"tool_response":"no rule"`, ran("no rule", unknown)},
		{"codex", bash + `"tool_response":"{\"error\":1,\"exitCode\":0}"`, ran(`{"error":1,"exitCode":0}`, unknown)},
		{"codex", `"tool_name":"apply_patch","tool_input":{"command":"*** Update File: a\n*** Move to: b c\n+*** Add File: no"}`, toolUse{Kind: edits, Files: []string{"a", "b c"}, Wrote: "*** Add File: no"}},
		{"gemini", `"tool_name":"run_shell_command","tool_input":{"command":"make"},"tool_response":{"llmContent":"Output: x\nExit Code: 2"}`, ran("Output: x\nExit Code: 2", failed)},
		{"copilot", `"toolName":"bash","toolArgs":"{\"command\":\"make\"}","toolResult":{"textResultForLlm":"<shellId: 0 completed with exit code 0>"}`, ran("<shellId: 0 completed with exit code 0>", succeeded)},
		{"cursor", `"tool_name":"Shell","tool_input":{"command":"make"},"tool_output":"{\"exitCode\":2,\"stdout\":\"x\"}"`, ran("x", failed)},
		{"opencode", bash + `"tool_response":{"output":"x","exitCode":0}`, ran("x", succeeded)},
	} {
		in, err := read(strings.NewReader("{" + c.input + "}"))
		if got := parse(postToolUse, c.host, in).Tool; err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %s: got %+v, %v", c.host, c.input, got, err)
		}
	}
}

func TestFilesReadThroughTheShell(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.go", "sub/b c.go"} {
		testenv.Write(t, dir, name, "")
	}
	for command, want := range map[string]string{
		"sed -n '1,20p' a.go | head": "a.go", `cd sub && nl -ba "b c.go"`: "sub/b c.go",
		"go vet a.go": "", "cat > a.go": "", "cat sub missing.go": "",
	} {
		if want != "" {
			want = filepath.Join(dir, want)
		}
		if got := strings.Join(printedFiles(command, dir), " "); got != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestRepliesKeepTextAsText(t *testing.T) {
	const text = "\"$EVENT\"\n$TEXT"
	for host := range dialects {
		for _, r := range []reply{{Context: text}, {Context: "lost", Refusal: text}} {
			var out strings.Builder
			say(&out, call{Host: host, hostEvent: "PreToolUse"}, r)
			if got := out.String(); !json.Valid([]byte(got)) || !strings.Contains(got, `"\"$EVENT\"\n$TEXT"`) || strings.Contains(got, "deny") != (r.Refusal != "") {
				t.Errorf("%s: %s", host, got)
			}
		}
	}
}

func TestAHostThatAlsoRunsClaudeCodesHooksIsAnsweredOnce(t *testing.T) {
	p := newProject(t)
	start := func(host string) string {
		var out strings.Builder
		p.ok(run(t.Context(), sessionStart, host, "", strings.NewReader(`{"conversation_id":"c1"}`), &out))
		return out.String()
	}
	if got := start(""); !strings.HasPrefix(got, `{"additional_context":`) {
		t.Errorf("with no hooks of its own, Cursor got %q", got)
	}
	p.file(".cursor/hooks.json", `{"hooks":{"sessionStart":[{"command":"engram9 hook session-start --agent cursor"}]}}`)
	if borrowed, own := start(""), start("cursor"); borrowed != "" || !strings.Contains(own, "Postgres") {
		t.Errorf("got %q and %q", borrowed, own)
	}
}
