package main

import (
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// explainSandbox says what to do if err comes of a git directory that cannot be written, as in
// an agent's sandbox. It goes by the text, since the failure may be git's own or the database's.
func explainSandbox(err error) error {
	if err == nil {
		return nil
	}
	text := strings.ToLower(err.Error())
	if !strings.Contains(text, ".git") || !strings.Contains(text, "read-only file system") && !strings.Contains(text, "operation not permitted") {
		return err
	}
	return fault.New("the .git folder is read-only here, as it is in an agent's sandbox: %w", err).
		Next("use engram9's MCP tools, such as memory_write, which run outside the sandbox; or run this command outside it")
}
