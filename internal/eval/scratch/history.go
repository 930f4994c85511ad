package scratch

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Commit is a message, and the file that it changes.
type Commit struct{ Message, File string }

// AddHistory adds commits to the repository that [With] made at top, in one run of git.
// The work tree does not get their files.
func AddHistory(ctx context.Context, top string, commits []Commit) error {
	var stream bytes.Buffer
	began := time.Now().Unix() - int64(len(commits))
	for i, c := range commits {
		fmt.Fprintf(&stream, "commit HEAD\ncommitter Dev <dev@example.com> %d +0000\ndata %d\n%s\n", began+int64(i), len(c.Message), c.Message)
		if i == 0 {
			stream.WriteString("from HEAD^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline %q\ndata <<END\n%d\nEND\n", c.File, i)
	}
	git := exec.CommandContext(ctx, "git", "-c", "core.hooksPath="+os.DevNull, "fast-import", "--quiet")
	git.Dir, git.Stdin = top, &stream
	git.Env = slices.DeleteFunc(git.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }) // they may name another repository
	if out, err := git.CombinedOutput(); err != nil {
		return fmt.Errorf("git fast-import: %w: %s", err, bytes.TrimSpace(out))
	}
	return nil
}
