package process

import (
	"os"
	"strings"
)

// Disposable returns the variable, if any, which says that this machine's files will not outlast its job.
func Disposable() string {
	for _, variable := range []string{"CI", "CLAUDE_CODE_REMOTE"} {
		if value := strings.ToLower(os.Getenv(variable)); value != "" && value != "0" && value != "false" {
			return variable
		}
	}
	return ""
}
