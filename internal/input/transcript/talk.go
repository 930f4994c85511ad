package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// A talk gathers one conversation. It is held back until its end, since a later
// record may complete or withdraw an earlier one.
type talk struct {
	entries   []*entry
	open      []*entry // calls that await a result
	delegated bool     // its "user" is another agent
}

type entry struct {
	Message
	call   string // for Tool, the id that its result will cite
	tool   string // for Tool, its name
	hidden bool   // a call to engram9, or a message that proved not to be a person's
	echo   bool   // it comes from a second channel, which repeats the first
}

const (
	userRoles      = " user human"
	assistantRoles = " assistant ai model gemini agent bot"
	toolRoles      = " tool function"
	systemRoles    = " system developer"
)

// maxOpen is more calls than any agent makes at once.
const maxOpen = 256

// add takes in an item, and reports whether it is of a known kind. at says where and when.
func (t *talk) add(at Message, it *item) bool {
	switch role := folded(it.Role); {
	case among(role, userRoles):
		at.Role = User
	case among(role, assistantRoles):
		at.Role = Assistant
	case among(role, toolRoles):
		t.result(it)
		return true
	case among(role, systemRoles):
		return true
	default:
		return it.Role == "" && t.tool(at, it)
	}
	var texts []string
	parts := blocks(either(it.Content, it.Parts, as[struct{ Content value }](it.Message).Content, it.Message))
	for _, b := range append(parts, item{Text: it.Text}) {
		if !b.isText() {
			continue
		}
		if text := spoken(at.Role, b.Text); text != "" {
			texts = append(texts, text)
		}
	}
	if at.Text = strings.Join(texts, "\n\n"); at.Text != "" && (at.Role != User || !t.delegated) {
		t.entries = append(t.entries, &entry{Message: at})
	}
	for i := range parts {
		t.tool(at, &parts[i])
	}
	for i := range it.ToolCalls {
		t.call(at, &it.ToolCalls[i])
	}
	return true
}

// interject takes in, as one message, what a person said in the middle of the
// assistant's turn. It returns nil if none of the words are theirs.
func (t *talk) interject(at Message, texts ...string) *entry {
	for i, text := range texts {
		texts[i] = spoken(User, text)
	}
	at.Role, at.MidTurn = User, true
	if at.Text = strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n\n"); at.Text == "" {
		return nil
	}
	e := &entry{Message: at}
	t.entries = append(t.entries, e)
	return e
}

// awaited returns the name of the tool whose result will cite id, or "".
func (t *talk) awaited(id string) string {
	if i := slices.IndexFunc(t.open, func(e *entry) bool { return e.call == id }); i >= 0 {
		return t.open[i].tool
	}
	return ""
}

// tool takes in an item if it is a call or a result.
func (t *talk) tool(at Message, it *item) bool {
	switch {
	case slices.Contains([]string{"tool_use", "tool_call", "function_call", "custom_tool_call", "local_shell_call", "server_tool_use"}, it.Type):
		t.call(at, it)
	case slices.Contains([]string{"tool_result", "function_result", "function_call_output", "custom_tool_call_output", "local_shell_call_output"}, it.Type):
		t.result(it)
	case it.FunctionCall != nil:
		t.call(at, it.FunctionCall)
	case it.FunctionResponse != nil:
		t.result(it.FunctionResponse)
	default:
		return false
	}
	return true
}

func (t *talk) call(at Message, it *item) {
	function := cmp.Or(it.Function, it)
	e := &entry{Message: at, call: cmp.Or(it.CallID, it.ID)}
	e.Role, e.Text, e.ID = Tool, "", cmp.Or(e.call, at.ID)
	e.Command = command(function.Name, either(function.Arguments, it.Arguments, it.Input, it.Args, it.Action))
	e.tool, e.Fetched = function.Name, fetches(it.Namespace+function.Name, e.Command)
	e.Edited, e.Wrote = edit(function.Name, either(function.Arguments, it.Arguments, it.Input, it.Args))
	e.hidden = isOurs(it.Namespace+"."+function.Name, e.Command)
	t.entries = append(t.entries, e)
	t.open = append(t.open[max(0, len(t.open)-maxOpen):], e)
}

// result completes a call. One whose call is not in the transcript is dropped,
// for it may be engram9's own.
func (t *talk) result(it *item) {
	id := cmp.Or(it.ToolUseID, it.ToolCallID, it.CallID)
	if it.Response != nil {
		id = it.ID
	}
	for i, e := range slices.Backward(t.open) {
		if e.call == id || id == "" {
			e.Text, e.Result = outcome(it)
			t.open = slices.Delete(t.open, i, i+1)
			return
		}
	}
}

// withdraw removes an entry and all after it, and reports whether it was there.
func (t *talk) withdraw(from *entry) bool {
	i := slices.Index(t.entries, from)
	if i >= 0 {
		t.entries, t.open = t.entries[:i], nil
	}
	return i >= 0
}
