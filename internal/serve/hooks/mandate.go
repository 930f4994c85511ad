package hooks

import (
	"context"

	"github.com/engram9/engram9/internal/text/shell"
	"github.com/engram9/engram9/memory"
)

// refusal returns why the edit that a call announces may not be made, or "".
func refusal(ctx context.Context, c call) (string, error) {
	files := c.Tool.Files
	if c.Tool.Kind != edits {
		files, _ = shell.Patch(c.Tool.Command) // Codex also takes a patch as a command
	}
	if c.Event != preToolUse || len(files) == 0 {
		return "", nil
	}
	return memory.RefuseEdit(ctx, c.Dir, files...)
}
