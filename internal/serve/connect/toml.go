package connect

import (
	"errors"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

// Codex passes a server only the variables that are named.
const table = `[mcp_servers.engram9]
command = "engram9"
args = ["mcp"]
env_vars = ["ENGRAM9_DATA", "ENGRAM9_SIGNING_KEY", "SSH_AUTH_SOCK", "XDG_CONFIG_HOME"]
`

var (
	// ourTable is the header and its three keys, however a formatter has spaced them.
	ourTable = lazy.Regexp(`(?m)(\r?\n)?^[ \t]*\[mcp_servers\."?engram9"?\].*\n(?:\s*(?:command *=.*|(?:args|env_vars) *= *\[[^\]]*\].*)\n?){3}`)
	ourName  = lazy.Regexp(`(?m)^[^#\n]*\bengram9\b`)
	servers  = lazy.Regexp(`(?m)^[^#\n]*\bmcp_servers\b`)
)

// serverIn returns the engram9 entry of a Codex configuration, or nil.
func serverIn(text string) (any, error) {
	var config struct {
		Servers any `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	if err != nil {
		line := 0
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = at.Position()
		} else {
			line = firstBadLine(text, err)
		}
		return nil, fault.New("not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: ")).At("", line).Next(fixFirst)
	}
	all, _ := config.Servers.(map[string]any)
	return all[serverName], nil
}

// firstBadLine places an error that comes without a position, such as a repeated key.
func firstBadLine(text string, want error) int {
	lines := strings.SplitAfter(text, "\n")
	for n := range lines {
		var config map[string]any
		if err := toml.Unmarshal([]byte(strings.Join(lines[:n+1], "")), &config); err != nil && err.Error() == want.Error() {
			return n + 1
		}
	}
	return 0
}

func lineOf(pattern *regexp.Regexp, text string) int {
	if at := pattern.FindStringIndex(text); at != nil {
		return lineAt(text, at[0])
	}
	return 0
}

// tableFile is a TOML file in which the server is a table.
func tableFile(path, tools string) file {
	return anyTools(path, table, tools, func(c content, table string, add bool) (content, error) {
		switch present, err := hasTable(c.text, table); {
		case err != nil || present == add:
			return c, err
		case add:
			return addTable(c, table)
		}
		return removeTable(c)
	})
}

func hasTable(text, table string) (bool, error) {
	theirs, err := serverIn(text)
	if ours, _ := serverIn(table); theirs != nil && !reflect.DeepEqual(theirs, ours) {
		return false, fault.New(otherServer).At("", lineOf(ourName(), text)).Next(moveOther)
	}
	return theirs != nil, err
}

// addTable puts a line end before the table, unless the file is of our making.
func addTable(c content, table string) (content, error) {
	if !c.exists {
		return content{table, true}, nil
	}
	text := c.text + strings.ReplaceAll("\n"+table, "\n", newline(c.text))
	if present, _ := hasTable(text, table); !present {
		return c, fault.New("mcp_servers is set inline, so no table can be added to it").At("", lineOf(servers(), c.text)).
			Next("write each server as a [mcp_servers.NAME] table and run this again; nothing was changed")
	}
	return content{text, true}, nil
}

func removeTable(c content) (content, error) {
	if at := ourTable().FindStringSubmatchIndex(c.text); at != nil {
		before, after := c.text[:at[0]], c.text[at[1]:]
		if before != "" && after != "" && !strings.HasSuffix(before, "\n") {
			before += newline(c.text)
		}
		if left, err := serverIn(before + after); left == nil && err == nil {
			return content{before + after, before+after != "" || at[2] >= 0}, nil
		}
	}
	return c, fault.New("the engram9 server is not in the form that connect wrote").At("", lineOf(ourName(), c.text)).Next(moveOther)
}
