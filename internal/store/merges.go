package store

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/wording"
)

// Two people who write on the publish branch change the same generated files. A merge
// driver has git keep one side of each, and the next write compiles what that lacks.

// driverScript asks engram9 which side to keep. Given any other answer, as from a program
// that is gone or of an earlier release, it merges the lines as git would. The flag comes
// first so that the engram9 of before there were commands refuses it, and starts no server.
const driverScript = `test -x "$e" || e=engram9; case $("$e" --path=%P merge-driver %O %A %B 2>/dev/null) in ours) ;; theirs) cp %B %A ;; ` +
	`*) git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1 ;; esac`

// prepareForMerges ends a write. It registers the merge driver, and notes a commit whose pages are level with its log.
func (w *writer) prepareForMerges(ctx context.Context) {
	if w.receipt.Woven && w.receipt.Commit != "" {
		os.WriteFile(levelMark(w.View), []byte(w.receipt.Commit), 0o666) // without it, the next write checks every page
	}
	if w.Private() { // nothing is merged there
		return
	}
	if err := registerDriver(ctx, w.Repo); err != nil {
		w.Notify(fault.New("git may stop on compiled pages when it merges: %w", err).Next(`run "engram9 init" to try again`))
	}
}

// registerDriver sets the driver in the clone's config, unless the user has put another in its place.
func registerDriver(ctx context.Context, repo *gitstore.Repo) error {
	old, err := repo.MergeDriver(ctx, folder.MergeDriver)
	program := ownProgram()
	command := "e=" + strings.ReplaceAll(wording.Quote(program), "%", "%%") + "; " + driverScript
	if err != nil || old == command || old != "" && (program == "" || !strings.Contains(old, " merge-driver ")) {
		return err
	}
	return repo.SetMergeDriver(ctx, folder.MergeDriver, command)
}

// ownProgram returns the path of the running engram9, since an editor's git may have
// another PATH. In a program that only uses the Go API, it returns "".
func ownProgram() string {
	if info, ok := debug.ReadBuildInfo(); !ok || !strings.Contains(info.Path, "/cmd/engram9") {
		return ""
	}
	program, _ := os.Executable()
	return filepath.ToSlash(program)
}

func levelMark(v *folder.View) string { return filepath.Join(v.StateDir(), "level") }

// pagesMayLag reports whether anything but a write of ours, such as a pull, has changed
// the log or the wiki since the pages were last known to be level.
func pagesMayLag(v *folder.View) bool {
	level, _ := os.ReadFile(levelMark(v))
	if len(level) != len(v.Head.Commit) {
		return true
	}
	for _, dir := range []string{folder.Raw, folder.Wiki} {
		then, err := v.Lookup(gitstore.ID(level), dir) // fails once the commit is garbage-collected
		if now, _ := v.Committed(dir); err != nil || then.ID != now.ID {
			return true
		}
	}
	return false
}
