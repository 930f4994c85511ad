package connect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// An on says which of our hooks answers a host's event, and for which tools.
type on struct{ event, matcher, hook string }

// A hook is one entry in a host's list for an event.
type hook struct {
	event, matcher string
	form           string // in JSON, with $COMMAND and perhaps $MATCHER
	command        string
	core           string // what is left of command however a user wraps it; all that the first release wrote
}

// hooks are a host's entries, each in one form. Those that name no host are Claude Code's,
// which other hosts run too.
func hooks(host, form string, all ...on) change {
	var parts []change
	for _, o := range all {
		h := hook{event: o.event, matcher: o.matcher, form: form, core: "engram9 hook " + o.hook}
		if h.command = h.core; host != "" {
			h.command += " --agent " + host
		}
		h.command += "; exit 0" // or some hosts would block a teammate who lacks the program
		parts = append(parts, h.change)
	}
	return inTurn(parts...)
}

func (h hook) change(c content, add bool) (content, error) {
	keys := []string{"hooks", h.event}
	d, chain, err := parseList(c, keys)
	if err != nil {
		return c, err
	}
	switch way, command := h.find(chain, add); {
	case command == nil && add:
		matcher := ""
		if h.matcher != "" {
			matcher = fmt.Sprintf(`"matcher":%q,`, h.matcher)
		}
		return d.push(chain, keys, strings.NewReplacer("$MATCHER", matcher, "$COMMAND", strconv.Quote(h.command)).Replace(h.form)), nil
	case command == nil:
		return c, nil
	case !add:
		return h.change(d.cut(slices.Concat(chain, way)), false)
	case textOf(command) == h.command || textOf(command) != h.core:
		return c, nil // one that the user has wrapped would otherwise run twice
	case len(way) == 1 && h.matcher != claudeEdits && textOf(way[0].Find("/matcher")) == claudeEdits:
		return h.change(d.replace(way[0].Find("/matcher"), strconv.Quote(h.matcher)), true)
	default:
		return d.replace(command, strconv.Quote(h.command)), nil
	}
}

// find returns our command, and the way from the event's list to its entry, or to
// the entry's group if it is alone there.
func (h hook) find(chain []*hujson.Value, wrapped bool) (way []*hujson.Value, command *hujson.Value) {
	ours := func(entry *hujson.Value) bool {
		if command = entry.Find("/command"); command == nil {
			command = entry.Find("/bash")
		}
		text := textOf(command)
		return text == h.command || text == h.core || wrapped && strings.Contains(text, h.core)
	}
	if len(chain) < 3 {
		return nil, nil
	}
	for _, group := range items(chain[2]) {
		if ours(group.value) {
			return []*hujson.Value{group.value}, command
		}
		list := group.value.Find("/hooks")
		if list == nil {
			continue
		}
		for _, it := range items(list) {
			if !ours(it.value) {
				continue
			}
			if way = append(way, group.value); len(items(list)) > 1 {
				way = append(way, list, it.value)
			}
			return way, command
		}
	}
	return nil, nil
}

// versioned gives a file of hooks the version that its host demands.
func versioned(hooks change) change { return withMember("version", "1", "hooks", hooks) }
