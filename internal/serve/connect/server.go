package connect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	serverName  = "engram9"
	otherServer = `a different "engram9" server is set here`
	moveOther   = "delete or rename that entry and run this again; nothing was changed"
)

// toolSets are the values of "mcp --tools" that an entry of ours may hold.
var toolSets = []string{"memory", "execution", "memory,execution"}

// offering returns a server's entry, in JSON or TOML, for some sets of tools.
func offering(entry, tools string) string {
	if cmp.Or(tools, toolSets[0]) == toolSets[0] {
		return entry
	}
	return strings.Replace(entry, `"mcp"]`, fmt.Sprintf(`"mcp","--tools",%q]`, tools), 1)
}

// successor returns the entry that should stand in the place of one of ours, or false if it is
// not ours. The first of forms is today's. With no tools, the entry keeps those that it has.
func successor(is func(entry string) bool, tools string, forms []string) (string, bool) {
	for _, form := range forms {
		for _, set := range toolSets {
			if is(offering(form, set)) {
				return offering(forms[0], cmp.Or(tools, set)), true
			}
		}
	}
	return "", false
}

// jsonServer is our entry among the MCP servers under key.
func jsonServer(key, tools string, forms ...string) change {
	keys := []string{key, serverName}
	return func(c content, add bool) (content, error) {
		d, chain, err := parse(c, keys)
		if absent := len(chain) <= len(keys); err != nil || absent && !add {
			return c, err
		} else if absent {
			return d.create(chain, keys, offering(forms[0], tools)), nil
		}
		present := chain[len(keys)]
		is := func(entry string) bool { return equal(present, entry) }
		switch wanted, ours := successor(is, tools, forms); {
		case !ours:
			return c, d.refuse(present, otherServer).Next(moveOther)
		case !add:
			return d.cut(chain), nil
		case is(wanted):
			return c, nil
		default:
			return d.replace(present, wanted), nil
		}
	}
}

func equal(v *hujson.Value, want string) bool {
	plain := v.Clone()
	plain.Standardize()
	var a, b any
	return json.Unmarshal(plain.Pack(), &a) == nil && json.Unmarshal([]byte(want), &b) == nil && reflect.DeepEqual(a, b)
}
