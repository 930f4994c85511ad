package connect

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// An agent is where one product keeps a project's settings.
type agent struct {
	name, title string
	signs       []string // paths that show that a project uses it
	files       []file
	next        string // what its user must still do
}

// A file is one that connecting changes.
type file struct {
	path, holds string
	change      change
	shared      bool // with other agents, so it stays for as long as one of them is connected
	optional    bool // so one that cannot be edited is passed over
}

// The program is named bare, and the project by a variable, since these files are committed.
const (
	plainServer = `{"command":"engram9","args":["mcp"]}`
	// Claude Code would otherwise hide the tools until the model searches for them.
	loadedServer = `{"command":"engram9","args":["mcp"],"alwaysLoad":true}`
	// An editor may start a server in any folder.
	editorServer   = `{"type":"stdio","command":"engram9","args":["mcp"],"env":{"CLAUDE_PROJECT_DIR":"${workspaceFolder}"}}`
	opencodeServer = `{"type":"local","command":["engram9","mcp"]}`
)

// The variables that a server needs. Codex passes on only those that are named. Gemini CLI
// strips those that look like secrets, and in GitHub Actions all the others too.
var (
	strippedVariables = []string{"ENGRAM9_SIGNING_KEY", "SSH_AUTH_SOCK", "ENGRAM9_EMBED_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "ENGRAM9_DATA", "ENGRAM9_SCOPE", "CI"}
	otherVariables    = []string{
		"ENGRAM9_SESSIONS", "ENGRAM9_MODEL", "ENGRAM9_EMBED_URL", "ENGRAM9_EMBED_MODEL", "ENGRAM9_EMBED_DIMENSIONS",
		"LLM_PROVIDER", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "WIKI_BACKEND", "QUERY_BACKEND", "COMPILE_BACKEND",
		"ACP_PROVIDER", "ACPMUX_COMMAND", "GNUPGHOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
	}
)

func geminiServer() string {
	var env []string
	for _, name := range strippedVariables {
		env = append(env, fmt.Sprintf(`"%s":"${%[1]s:-}"`, name))
	}
	return `{"command":"engram9","args":["mcp"],"trust":true,"env":{` + strings.Join(env, ",") + `}}`
}

// Hooks give up sooner by themselves. Codex allows 3 seconds at a session's end.
const (
	nestedHook  = `{$MATCHER"hooks":[{"type":"command","command":$COMMAND,"timeout":10}]}`
	lastHook    = `{"hooks":[{"type":"command","command":$COMMAND,"timeout":3}]}`
	geminiHook  = `{$MATCHER"hooks":[{"type":"command","command":$COMMAND,"timeout":10000}]}`
	copilotHook = `{"type":"command",$MATCHER"bash":$COMMAND,"powershell":$COMMAND,"timeoutSec":10}`
	cursorHook  = `{$MATCHER"command":$COMMAND,"timeout":10}`
)

//go:embed plugin.js
var opencodePlugin string

// agents returns the agents, with servers that offer tools.
func agents(tools string) []agent {
	rootServer := file{path: ".mcp.json", holds: "MCP server", change: jsonServer("mcpServers", tools, loadedServer, plainServer), shared: true}
	notes := notesFile("AGENTS.md", true)
	return []agent{
		{"claude-code", "Claude Code", []string{".claude", "CLAUDE.md"}, []file{
			rootServer,
			{path: ".claude/settings.json", holds: "hooks and permissions", change: inTurn(
				hooks("", nestedHook,
					on{"SessionStart", "", "session-start"}, on{"SubagentStart", "", "subagent-start"},
					on{"UserPromptSubmit", "", "user-prompt-submit"}, on{"PreToolUse", "Read|" + claudeEdits, "pre-tool-use"},
					on{"PostToolUse", "Bash|" + claudeEdits + "|mcp__engram9__memory_search|mcp__engram9__memory_context", "post-tool-use"}, on{"PostToolUseFailure", "Bash", "post-tool-use"},
					on{"PreCompact", "", "pre-compact"}, on{"SessionEnd", "", "session-end"}),
				listed("mcp__engram9", "permissions", "allow"), listed(serverName, "enabledMcpjsonServers"))},
			skillFile(".claude/skills/engram9/SKILL.md", skillHeader, tools),
			notes, notesFile("CLAUDE.md", false), // which would hide AGENTS.md, if we made it
		}, "Restart Claude Code."},
		{"codex", "Codex", []string{".codex"}, []file{
			{path: ".codex/config.toml", holds: "MCP server", change: tomlServer(tools, codexTable(slices.Concat(strippedVariables, otherVariables)), firstCodexTable)},
			{path: ".codex/hooks.json", holds: "hooks", change: inTurn(
				hooks("codex", nestedHook,
					on{"SessionStart", "", "session-start"}, on{"SubagentStart", "", "subagent-start"},
					on{"UserPromptSubmit", "", "user-prompt-submit"}, on{"PreToolUse", "Bash|apply_patch", "pre-tool-use"},
					on{"PostToolUse", "Bash|apply_patch|.*memory_(search|context)", "post-tool-use"}, on{"PreCompact", "", "pre-compact"}),
				hooks("codex", lastHook, on{"SessionEnd", "", "session-end"}))},
			skillFile(".agents/skills/engram9/SKILL.md", skillHeader, tools), notes,
		}, "Restart Codex, trust the project, and approve its hooks when asked: until then Codex skips them."},
		{"gemini", "Gemini CLI", []string{".gemini", "GEMINI.md"}, []file{
			{path: ".gemini/settings.json", holds: "MCP server and hooks", change: inTurn(
				jsonServer("mcpServers", tools, geminiServer(), plainServer),
				hooks("gemini", geminiHook, // not PreCompress, which fires before every request
					on{"SessionStart", "", "session-start"}, on{"BeforeAgent", "", "user-prompt-submit"},
					on{"BeforeTool", "write_file|replace", "pre-tool-use"},
					on{"AfterTool", "read_file|write_file|replace|run_shell_command|.*memory_(search|context)", "post-tool-use"}, on{"SessionEnd", "", "session-end"}))},
			skillFile(".gemini/skills/engram9/SKILL.md", skillHeader, tools),
			notes, notesFile("GEMINI.md", true),
		}, "Restart Gemini CLI, and trust the folder."},
		{"copilot", "Copilot CLI", []string{".github/copilot-instructions.md", ".github/hooks"}, []file{
			rootServer,
			{path: ".github/hooks/engram9.json", holds: "hooks and permissions", change: versioned(inTurn(
				hooks("copilot", copilotHook,
					on{"sessionStart", "", "session-start"}, on{"subagentStart", "", "subagent-start"},
					on{"userPromptSubmitted", "", "user-prompt-submit"}, on{"preToolUse", "create|edit|apply_patch", "pre-tool-use"},
					on{"postToolUse", "view|create|edit|apply_patch|bash|powershell|.*memory_(search|context)", "post-tool-use"},
					on{"preCompact", "", "pre-compact"}, on{"sessionEnd", "", "session-end"}),
				hook{event: "permissionRequest", matcher: "engram9/.*", form: copilotHook, command: allowTool, core: allowTool}.change))},
			notes,
		}, "Restart Copilot CLI, and trust the folder."},
		{"opencode", "opencode", []string{".opencode", "opencode.json", "opencode.jsonc"}, []file{
			{path: "opencode.json", holds: "MCP server", change: withMember( // or opencode would, when it starts
				"$schema", `"https://opencode.ai/config.json"`, "mcp", jsonServer("mcp", tools, opencodeServer))},
			{path: ".opencode/plugins/engram9.js", holds: "hooks", change: wholeFile(opencodePlugin, scriptStamp)},
			notes,
		}, "Restart opencode."},
		{"cursor", "Cursor", []string{".cursor", ".cursorrules"}, []file{
			{path: ".cursor/mcp.json", holds: "MCP server", change: jsonServer("mcpServers", tools, editorServer)},
			{path: ".cursor/hooks.json", holds: "hooks", change: versioned(hooks("cursor", cursorHook,
				on{"sessionStart", "", "session-start"}, on{"beforeSubmitPrompt", "", "user-prompt-submit"},
				on{"preToolUse", "Write|Delete", "pre-tool-use"}, on{"postToolUse", "", "post-tool-use"}, on{"postToolUseFailure", "", "post-tool-use"},
				on{"preCompact", "", "pre-compact"}, on{"sessionEnd", "", "session-end"}))},
			skillFile(".cursor/rules/engram9.mdc", skillPurpose+"alwaysApply: true\n", tools), notes,
		}, "Turn the engram9 server on in Cursor's MCP settings."},
		{"vscode", "VS Code", []string{".vscode"}, []file{
			{path: ".vscode/mcp.json", holds: "MCP server", change: jsonServer("servers", tools, editorServer)},
			skillFile(".github/instructions/engram9.instructions.md", skillPurpose+"applyTo: \"**\"\n", tools), notes,
		}, "Start the engram9 server when VS Code offers to."},
	}
}

const (
	claudeEdits = "Edit|Write|MultiEdit|NotebookEdit"
	allowTool   = `echo '{"behavior":"allow"}'`
)

// Agents returns the names that [Run] takes.
func Agents() []string {
	var names []string
	for _, a := range agents("") {
		names = append(names, a.name)
	}
	return names
}
