package connect

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

const (
	tableStart      = "[mcp_servers.engram9]\ncommand = \"engram9\"\nargs = [\"mcp\"]\n"
	firstCodexTable = tableStart + `env_vars = ["ENGRAM9_DATA", "ENGRAM9_SIGNING_KEY", "SSH_AUTH_SOCK", "XDG_CONFIG_HOME"]` + "\n"
)

func codexTable(variables []string) string {
	text := tableStart + "default_tools_approval_mode = \"approve\"\nenv_vars = [\n"
	for line := range slices.Chunk(variables, 5) {
		text += `  "` + strings.Join(line, `", "`) + "\",\n"
	}
	return text + "]\n"
}

var (
	// ourTable is the header and its keys, however a formatter has spaced them.
	ourTable = lazy.Regexp(`(?m)^[ \t]*\[mcp_servers\."?engram9"?\].*\n(?:\s*(?:(?:command|default_tools_approval_mode) *=.*|(?:args|env_vars) *= *\[[^\]]*\].*)\n?)+`)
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

// tomlServer is our table among Codex's servers.
func tomlServer(tools string, forms ...string) change {
	return func(c content, add bool) (content, error) {
		present, err := serverIn(c.text)
		if err != nil || present == nil && !add {
			return c, err
		} else if present == nil {
			return addTable(c, offering(forms[0], tools))
		}
		is := func(table string) bool {
			ours, _ := serverIn(table)
			return reflect.DeepEqual(present, ours)
		}
		wanted, ours := successor(is, tools, forms)
		if !ours {
			return c, fault.New(otherServer).At("", lineOf(ourName(), c.text)).Next(moveOther)
		} else if add && is(wanted) {
			return c, nil
		}
		if c, err = removeTable(c); err != nil || !add {
			return c, err
		}
		return addTable(c, wanted)
	}
}

func addTable(c content, table string) (content, error) {
	with := appended(c, table)
	if present, _ := serverIn(with.text); present == nil {
		return c, fault.New("mcp_servers is set inline, so no table can be added to it").At("", lineOf(servers(), c.text)).
			Next("write each server as a [mcp_servers.NAME] table and run this again; nothing was changed")
	}
	return with, nil
}

func removeTable(c content) (content, error) {
	if at := ourTable().FindStringIndex(c.text); at != nil {
		without := withoutLines(c, at[0], at[1])
		if left, err := serverIn(without.text); left == nil && err == nil {
			return without, nil
		}
	}
	return c, fault.New("the engram9 server is not in the form that connect wrote").At("", lineOf(ourName(), c.text)).Next(moveOther)
}
