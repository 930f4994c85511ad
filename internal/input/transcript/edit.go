package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/shell"
)

var editTool = lazy.Regexp(`(?i)^(?:(?:multi|notebook)?edit|write|create|replace|(?:write|edit)_file|str_replace\w*)$`)

// edit returns the files that a call changes, and the ends of what it puts in them.
func edit(tool string, arguments value) (files []string, wrote string) {
	patching := tool == "apply_patch"
	if !patching && !editTool().MatchString(tool) {
		return nil, ""
	}
	if starts(arguments, '"') {
		arguments = value(as[string](arguments))
	}
	args := as[map[string]value](arguments)
	first := func(keys ...string) (text string) {
		for _, key := range keys {
			text = cmp.Or(text, as[string](args[key]))
		}
		return text
	}
	if patching {
		files, wrote = shell.Patch(cmp.Or(first("input", "command", "patchText"), string(arguments)))
	} else if file := first("file_path", "notebook_path", "path", "filePath"); file != "" && first("command") != "view" {
		files, wrote = []string{file}, first("new_string", "new_str", "content", "file_text")
	}
	return files, strings.Clone(clip(wrote))
}

// fileChange takes in Codex's record of a patch, which the model may have applied from a script.
func (c codex) fileChange(at Message, data []byte) {
	it := as[struct {
		Payload struct {
			Item struct {
				ID, Status string
				Changes    map[string]value
			}
		}
	}](data).Payload.Item
	if at.Role, at.ID, at.Edited = Tool, it.ID, slices.Sorted(maps.Keys(it.Changes)); it.Status == "failed" || it.Status == "declined" {
		at.Result = Failed
	}
	if len(at.Edited) > 0 {
		c.talk.entries = append(c.talk.entries, &entry{Message: at})
	}
}
