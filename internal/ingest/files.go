package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// Files expands a file or folder into the files to read, sorted. A named file
// is always taken. From a folder it takes the regular files whose extension
// names a format, and passes over dependencies, stores, and hidden folders
// other than those that hold agents' instructions.
func Files(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unreadable(path, err)
	case !info.IsDir():
		return []string{path}, nil
	case isStore(path):
		return nil, fault.Usage("this folder is an engram9 store").At(path, 0).
			Next("name the files or folders inside it that you want read")
	}
	files, err := filesBelow(path)
	// Sorting the slash form gives every system the same order.
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	return files, err
}

func filesBelow(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	var files []string
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Type().IsRegular() && isSourceFile(entry.Name()) && !accompaniesTranscript(path):
			files = append(files, path)
		case entry.IsDir() && isSourceFolder(entry.Name()) && !isStore(path) && !accompaniesTranscript(path):
			below, err := filesBelow(path)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		}
	}
	return files, nil
}

// accompaniesTranscript reports what a product saves beside its conversations that
// would pass for notes or records: Claude Code's long tool output, and ChatGPT's ratings.
func accompaniesTranscript(path string) bool {
	dir := filepath.Dir(path)
	switch filepath.Base(path) {
	case "tool-results":
		return exists(dir + ".jsonl")
	case "message_feedback.json":
		return exists(filepath.Join(dir, "conversations.json")) || exists(filepath.Join(dir, "conversations-000.json"))
	}
	return false
}

func isSourceFile(name string) bool {
	if strings.HasPrefix(name, "rollout-") {
		name = strings.TrimSuffix(name, ".zst") // to be reported, not missed
	}
	// macOS puts a binary "._" twin beside each file in archives and on shares.
	return byExtension(name) != Auto && !strings.HasPrefix(name, "._")
}

func isSourceFolder(name string) bool {
	switch name {
	case ".claude", ".github", ".cursor":
		return true
	case "node_modules", "vendor":
		return false
	}
	return !strings.HasPrefix(name, ".")
}

func isStore(dir string) bool { return exists(filepath.Join(dir, "engram9.yaml")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func unreadable(path string, err error) error {
	err = fault.Pathless(err)
	hint := "check the path"
	if errors.Is(err, fs.ErrPermission) {
		hint = "check its permissions"
	}
	return fault.Usage("%w", err).At(path, 0).Next("%s", hint)
}
