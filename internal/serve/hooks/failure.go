package hooks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

// failureFile, in the queue's folder, holds the last thing that went wrong, as nobody is watching a hook.
const failureFile = "last-error"

// failureLife is how long a failure that has not come again is worth reporting.
const failureLife = 7 * 24 * time.Hour

// noteFailure records err in a queue's folder.
func noteFailure(dir string, err error) error {
	return os.WriteFile(filepath.Join(dir, failureFile), fmt.Appendln(nil, time.Now().Format(time.RFC3339), err), 0o666)
}

// LastError returns what has lately gone wrong in a hook of a store, or in the work that it queued.
func LastError(ctx context.Context, store string) error {
	dir, _, err := queue{store: store}.open(ctx)
	if err != nil {
		return nil // so no hook could have recorded one
	}
	name := filepath.Join(dir, failureFile)
	if info, err := os.Stat(name); err != nil || time.Since(info.ModTime()) > failureLife {
		return nil
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return fault.New("%s", strings.TrimSpace(string(text))).
		Next(`mend the cause, and run "engram9 compile" to finish what is queued; this is reported until a session has been digested`)
}
