package connect

import (
	_ "embed"
	"errors"
	"strings"

	"github.com/engram9/engram9/internal/wiki/naming"
)

// An agent is where one product keeps a project's settings.
type agent struct {
	name, title string
	files       []file
	next        string // what its user must still do
}

// A file is one that connecting changes.
type file struct {
	path, holds string
	change      func(c content, add bool) (content, error) // returns it with our part added, or else removed
}

// The program is named bare, and the project by a variable, since these files are committed.
const (
	plainServer = `{"command":"engram9","args":["mcp"]}`
	// An editor may start a server in any folder.
	editorServer = `{"type":"stdio","command":"engram9","args":["mcp"],"env":{"CLAUDE_PROJECT_DIR":"${workspaceFolder}"}}`
)

// agents returns the agents, with servers that offer tools.
func agents(tools string) []agent {
	return []agent{
		{"claude-code", "Claude Code", []file{
			serverFile(".mcp.json", "mcpServers", plainServer, tools),
			hooksFile(".claude/settings.json"),
			skillFile(".claude/skills/engram9/SKILL.md", skillHeader),
		}, "Restart Claude Code, and approve the engram9 server when it asks."},
		{"codex", "Codex", []file{
			tableFile(".codex/config.toml", tools),
			skillFile(".agents/skills/engram9/SKILL.md", skillHeader),
		}, "Restart Codex. It reads these settings only in a project that you trust."},
		{"cursor", "Cursor", []file{
			serverFile(".cursor/mcp.json", "mcpServers", editorServer, tools),
			skillFile(".cursor/rules/engram9.mdc", skillPurpose+"alwaysApply: true\n"),
		}, "Turn the engram9 server on in Cursor's MCP settings."},
		{"gemini", "Gemini CLI", []file{
			serverFile(".gemini/settings.json", "mcpServers", plainServer, tools),
			skillFile(".gemini/skills/engram9/SKILL.md", skillHeader),
		}, "Restart Gemini CLI in this folder."},
		{"vscode", "VS Code", []file{
			serverFile(".vscode/mcp.json", "servers", editorServer, tools),
			skillFile(".github/instructions/engram9.instructions.md", skillPurpose+"applyTo: \"**\"\n"),
		}, "Start the engram9 server when VS Code offers to."},
	}
}

// Agents returns the names that [Run] takes.
func Agents() []string {
	var names []string
	for _, a := range agents("") {
		names = append(names, a.name)
	}
	return names
}

//go:embed skill.md
var skill string

const (
	skillPurpose = "description: Use this project's memory. Recall before a task, record decisions and corrections, and report the outcome.\n"
	skillHeader  = "name: engram9\n" + skillPurpose
	stampStart   = "\n<!-- From engram9 connect, which leaves this file alone once it is edited: "
)

var errTheirs = errors.New("the file has been edited")

// stamped ends a text with its digest. So any release knows an unedited skill, whichever wrote it.
func stamped(text string) string { return text + stampStart + naming.Hash(text, 8) + " -->\n" }

func skillFile(path, header string) file {
	return file{path, "skill", func(c content, add bool) (next content, _ error) {
		if add {
			next = content{stamped("---\n" + header + "---\n\n" + unixLines(skill)), true}
		}
		text := unixLines(c.text)
		switch body, _, _ := strings.Cut(text, stampStart); {
		case c.exists && text != stamped(body):
			return c, errTheirs
		case text == next.text:
			return c, nil
		}
		return next, nil
	}}
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
