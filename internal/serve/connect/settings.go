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

// serverFile is a JSON file that lists MCP servers under key.
func serverFile(path, key, entry, tools string) file {
	keys := []string{key, serverName}
	return anyTools(path, entry, tools, func(c content, entry string, add bool) (content, error) {
		d, chain, err := parse(c, keys)
		switch present := len(chain) > len(keys); {
		case err != nil:
			return c, err
		case present && !equal(chain[len(keys)], entry):
			return c, d.refuse(chain[len(keys)], otherServer).Next(moveOther)
		case present == add:
			return c, nil
		case add:
			return d.create(chain, keys, entry), nil
		}
		return d.cut(chain), nil
	})
}

func equal(v *hujson.Value, want string) bool {
	plain := v.Clone()
	plain.Standardize()
	var a, b any
	return json.Unmarshal(plain.Pack(), &a) == nil && json.Unmarshal([]byte(want), &b) == nil && reflect.DeepEqual(a, b)
}

// A hook is one of Claude Code's events, and our command for it.
type hook struct{ event, matcher, command string }

var hooks = []hook{
	{"SessionStart", "", "engram9 hook session-start"},
	{"UserPromptSubmit", "", "engram9 hook user-prompt-submit"},
	{"PreToolUse", "Edit|Write|MultiEdit|NotebookEdit", "engram9 hook pre-tool-use"},
	{"PreCompact", "", "engram9 hook pre-compact"},
	{"SessionEnd", "", "engram9 hook session-end"},
}

const hookSeconds = 10 // hooks give up sooner by themselves

func hooksFile(path string) file {
	return file{path, "hooks", func(c content, add bool) (_ content, err error) {
		for i := 0; i < len(hooks) && err == nil; i++ {
			if add {
				c, err = hooks[i].add(c)
			} else {
				c, err = hooks[len(hooks)-1-i].remove(c)
			}
		}
		return c, err
	}}
}

func (h hook) keys() []string { return []string{"hooks", h.event} }

// add leaves alone a hook that the user has changed or wrapped, which would otherwise run twice.
func (h hook) add(c content) (content, error) {
	d, chain, found, err := h.find(c, strings.Contains)
	if err != nil || found {
		return c, err
	}
	group := fmt.Sprintf(`"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, h.command, hookSeconds)
	if h.matcher != "" {
		group = fmt.Sprintf(`"matcher":%q,`, h.matcher) + group
	}
	if group = "{" + group; len(chain) > len(h.keys()) {
		return d.insert(chain[len(chain)-1], "", group), nil
	}
	return d.create(chain, h.keys(), "["+group+"]"), nil
}

func (h hook) remove(c content) (content, error) {
	d, chain, found, err := h.find(c, func(theirs, ours string) bool { return theirs == ours })
	if err != nil || !found {
		return c, err
	}
	return h.remove(d.cut(chain))
}

// find returns the way to the hook, or to its group if it is alone there. Failing
// that, it returns as much of the way to the event's list as exists.
func (h hook) find(c content, matches func(theirs, ours string) bool) (d *document, chain []*hujson.Value, found bool, err error) {
	if d, chain, err = parse(c, h.keys()); err != nil || len(chain) <= len(h.keys()) {
		return d, chain, false, err
	}
	groups := chain[len(chain)-1]
	if groups.Value.Kind() != '[' {
		return d, chain, false, d.refuse(groups, "%q is not a list", h.event)
	}
	for _, group := range items(groups) {
		list := group.value.Find("/hooks")
		if list == nil {
			continue
		}
		for _, it := range items(list) {
			command := it.value.Find("/command")
			if command == nil || command.Value.Kind() != '"' || !matches(command.Value.(hujson.Literal).String(), h.command) {
				continue
			}
			if chain = append(chain, group.value); len(items(list)) > 1 {
				chain = append(chain, list, it.value)
			}
			return d, chain, true, nil
		}
	}
	return d, chain, false, nil
}

// toolSets are the values of "mcp --tools" that an entry of ours may hold.
var toolSets = []string{"memory", "execution", "memory,execution"}

// offering returns a server's entry, in JSON or TOML, for some sets of tools.
func offering(entry, tools string) string {
	if tools == toolSets[0] {
		return entry
	}
	return strings.Replace(entry, `["mcp"]`, fmt.Sprintf(`["mcp","--tools",%q]`, tools), 1)
}

// anyTools returns a file that knows each form of entry as its own, given how to add or remove
// one form. Adding puts the one for tools in the place of another, or with no tools leaves that be.
func anyTools(path, entry, tools string, change func(c content, entry string, add bool) (content, error)) file {
	wanted := offering(entry, cmp.Or(tools, toolSets[0]))
	remove := func(c content) (content, error) {
		for _, set := range toolSets[1:] {
			if without, err := change(c, offering(entry, set), false); err == nil {
				return without, nil
			}
		}
		return change(c, entry, false)
	}
	return file{path, "MCP server", func(c content, add bool) (content, error) {
		if !add {
			return remove(c)
		}
		added, err := change(c, wanted, true)
		if err == nil {
			return added, nil
		}
		switch without, theirs := remove(c); {
		case theirs != nil || without == c:
			return c, err
		case tools == "":
			return c, nil
		default:
			return change(without, wanted, true)
		}
	}}
}
