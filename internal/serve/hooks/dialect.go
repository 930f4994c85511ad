package hooks

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/shell"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A dialect is how one host speaks to its hooks.
type dialect struct {
	// filesAt is when a file's facts are given: before the tool, if that reaches the model.
	filesAt event
	// exitCode finds a command's status in its output. Its last match counts.
	exitCode func() *regexp.Regexp
	// plainOutput is set if a tool's response is only what it printed, even if that is JSON.
	plainOutput bool
	// usual is the result of a command for which the host reports no status and no failure.
	usual result
	// context and refusal are replies, in which $TEXT and $EVENT stand for JSON strings.
	context, refusal string
	// lateTranscript is set if the host writes it only once its last hook has returned.
	lateTranscript bool
	// ownHooks is the project's file of hooks, for a host that runs Claude Code's too.
	ownHooks string
}

const (
	defaultHost   = "claude-code"
	nestedContext = `{"hookSpecificOutput":{"hookEventName":$EVENT,"additionalContext":$TEXT}}`
	nestedRefusal = `{"hookSpecificOutput":{"hookEventName":$EVENT,"permissionDecision":"deny","permissionDecisionReason":$TEXT}}`
)

var dialects = map[string]dialect{
	defaultHost: {filesAt: preToolUse, usual: succeeded, context: nestedContext, refusal: nestedRefusal},
	"codex":     {filesAt: preToolUse, plainOutput: true, context: nestedContext, refusal: nestedRefusal},
	"opencode":  {filesAt: postToolUse, context: nestedContext, refusal: nestedRefusal}, // spoken by our own plugin
	"gemini": {
		filesAt: postToolUse, exitCode: lazy.Regexp(`(?m)^Exit Code: (\d+)`), usual: succeeded,
		context: nestedContext, refusal: `{"decision":"deny","reason":$TEXT}`,
	},
	"copilot": {
		filesAt: postToolUse, exitCode: lazy.Regexp(`exit code (\d+)>?\s*$`), lateTranscript: true, ownHooks: ".github/hooks/engram9.json",
		context: `{"additionalContext":$TEXT}`, refusal: `{"permissionDecision":"deny","permissionDecisionReason":$TEXT}`,
	},
	"cursor": {
		filesAt: postToolUse, ownHooks: ".cursor/hooks.json",
		context: `{"additional_context":$TEXT}`, refusal: `{"permission":"deny","user_message":$TEXT,"agent_message":$TEXT}`,
	},
}

// Hosts returns the names of the agents whose hooks can be answered.
func Hosts() []string { return slices.Sorted(maps.Keys(dialects)) }

// toolKinds has every host's tools, in lower case. No two hosts use a name differently.
var toolKinds = map[string]toolKind{
	"read": reads, "read_file": reads, "view": reads,
	"edit": edits, "multiedit": edits, "notebookedit": edits, "write": edits, "write_file": edits,
	"replace": edits, "create": edits, "delete": edits, "apply_patch": edits,
	"bash": runs, "powershell": runs, "shell": runs, "run_shell_command": runs,
}

// An object is JSON from a host. A key that holds something unexpected counts as absent.
type object map[string]any

// text returns the first of keys that holds any.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if s, _ := o[key].(string); s != "" {
			return s
		}
	}
	return ""
}

// object returns the first of keys that holds one, which some hosts send as a string of JSON.
func (o object) object(keys ...string) (inner object) {
	for _, key := range keys {
		if inner, _ = o[key].(map[string]any); inner != nil || json.Unmarshal([]byte(o.text(key)), &inner) == nil {
			break
		}
	}
	return inner
}

// maxInput bounds what the host sends, which for a write is a whole file.
var maxInput = textfile.Limit{MiB: 64, Of: "one call"}

func read(stdin io.Reader) (in object, err error) {
	data, err := maxInput.Read(stdin)
	text, decodeErr := textfile.Decode(data)
	if err = cmp.Or(err, decodeErr); err == nil && strings.TrimSpace(text) != "" {
		err = json.Unmarshal([]byte(text), &in)
	}
	if err != nil {
		return nil, fault.Usage("cannot read the hook's input: %w", err).Next("the agent sends one JSON object on standard input")
	}
	return in, nil
}

// sender returns the host that is running a hook which was set up for Claude Code.
func sender(in object) string {
	switch {
	case in.text("conversation_id") != "":
		return "cursor"
	case os.Getenv("COPILOT_CLI") != "" && in.text("transcript_path") == "": // a Claude Code that it started names one
		return "copilot"
	}
	return defaultHost
}

// Gemini CLI puts what the start hook gave before a headless prompt.
var leadingContext = lazy.Regexp(`(?s)^\s*<hook_context>.*?</hook_context>\s*`)

// parse returns the call that a host's input means.
func parse(e event, host string, in object) call {
	c := call{
		Event: e, Host: host,
		Session:    in.text("conversation_id", "session_id", "sessionId"),
		Subagent:   in.text("agent_id"),
		Transcript: in.text("transcript_path", "transcriptPath"),
		Dir:        in.text("cwd"),
		Prompt:     leadingContext().ReplaceAllString(in.text("prompt"), ""),
		Headless:   in["headless"] == true || host == "copilot" && in.text("reason") != "user_exit",
		hostEvent:  cmp.Or(in.text("hook_event_name"), hooks[e].usualName),
	}
	if roots, _ := in["workspace_roots"].([]any); c.Dir == "" && len(roots) > 0 {
		c.Dir, _ = roots[0].(string)
	}
	if home, err := os.UserHomeDir(); host == "copilot" && c.Transcript == "" && err == nil && filepath.IsLocal(c.Session) {
		c.Transcript = filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "session-state", c.Session, "events.jsonl")
	}
	if e == preToolUse || e == postToolUse {
		c.Tool = parseTool(in, c.Dir)
	}
	if e == postToolUse && c.Tool.Kind != recalls {
		c.Tool.Output, c.Tool.Result = dialects[host].outcome(in, c.Tool.Kind)
		c.Tool.Unfinished = unfinished(in)
	}
	return c
}

func parseTool(in object, dir string) toolUse {
	name, args := strings.ToLower(in.text("tool_name", "toolName")), in.object("tool_input", "toolArgs")
	t := toolUse{Kind: toolKinds[name]}
	switch file := args.text("file_path", "notebook_path", "path", "filePath"); {
	case t.Kind == runs:
		t.Command = args.text("command")
		t.Files = printedFiles(t.Command, dir)
	case name == "apply_patch":
		t.Files, t.Wrote = shell.Patch(cmp.Or(args.text("command", "patchText", "input"), in.text("tool_input", "toolArgs")))
	case file != "" && name == "":
		t.Kind, t.Files = edits, []string{file}
	case file != "" && t.Kind != otherTool:
		t.Files, t.Wrote = []string{file}, args.text("new_string", "new_str", "newString", "content", "file_text")
	case strings.HasSuffix(name, "memory_search") || strings.HasSuffix(name, "memory_context"):
		response, _ := json.Marshal([]any{in["tool_response"], in["tool_result"], in["toolResult"], in["tool_output"]}) // it came as JSON
		t.Kind, t.Output = recalls, string(response)
	}
	return t
}

// outcome returns what a command printed, and how any tool fared.
func (d dialect) outcome(in object, kind toolKind) (output string, _ result) {
	keys := []string{"tool_response", "tool_result", "toolResult", "tool_output"}
	response := in.object(keys...)
	if d.plainOutput {
		response = nil
	}
	failure := in.text("error", "error_message")
	if kind == runs {
		output = response.text("stdout", "output", "llmContent", "text_result_for_llm", "textResultForLlm")
		output = cmp.Or(failure, strings.TrimSpace(output+"\n"+response.text("stderr")))
		if output == "" && response == nil {
			output = in.text(keys...)
		}
	}
	var codes [][]string
	if d.exitCode != nil {
		codes = d.exitCode().FindAllStringSubmatch(output, -1)
	}
	code, hasCode := response["exitCode"].(float64)
	switch {
	case unfinished(in):
		return output, unknown
	case failure != "" || response["error"] != nil || strings.HasSuffix(in.text("hook_event_name"), "Failure"),
		hasCode && code != 0, len(codes) > 0 && codes[len(codes)-1][1] != "0":
		return output, failed
	case hasCode || len(codes) > 0:
		return output, succeeded
	}
	return output, d.usual
}

func unfinished(in object) bool {
	response, args := in.object("tool_response", "tool_result", "toolResult", "tool_output"), in.object("tool_input", "toolArgs")
	return in["is_interrupt"] == true || response["interrupted"] == true || args["run_in_background"] == true || args["is_background"] == true ||
		response["backgroundTaskId"] != nil || in.text("failure_type") == "permission_denied"
}

// say writes a reply to a call, unless it is empty.
func say(w io.Writer, c call, r reply) error {
	form, text := dialects[c.Host].context, r.Context
	if r.Refusal != "" {
		form, text = dialects[c.Host].refusal, r.Refusal
	}
	if text == "" {
		return nil
	}
	quoted := func(s string) string {
		data, _ := json.Marshal(s) // strings always marshal
		return string(data)
	}
	_, err := strings.NewReplacer("$TEXT", quoted(text), "$EVENT", quoted(c.hostEvent)).WriteString(w, form+"\n")
	return err
}
