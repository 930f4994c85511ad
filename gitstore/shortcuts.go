package gitstore

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// These read git's own files, where those are plain, to spare a process. BenchmarkShortcuts
// holds those for HEAD and the index to saving a command a tenth of its time.

// plainLayout finds the work tree that holds a real folder, if it is of the usual kind: the
// user's own, with a .git folder in the default format. Our state must be in that already,
// which shows that git has accepted it before.
func plainLayout(start string) (l layout, ok bool) {
	device, _ := ownFolder(start)
	own := func(dir string) bool {
		on, ok := ownFolder(dir)
		return ok && on == device // git does not look beyond a file system
	}
	root := start
	for ; !exists(filepath.Join(root, ".git")); root = filepath.Dir(root) {
		if !own(root) || exists(filepath.Join(root, "HEAD")) || root == filepath.Dir(root) {
			return l, false
		}
	}
	for _, ceiling := range filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")) {
		if real, _ := filepath.EvalSymlinks(ceiling); strings.HasPrefix(real, root) {
			return l, false
		}
	}
	gitDir := filepath.Join(root, ".git")
	l = layout{root: root, gitDir: gitDir, commonDir: gitDir, format: sha1Format}
	if !own(root) || !own(gitDir) || !l.has(stateFolder) || !l.has("objects") || l.has("commondir") {
		return l, false
	}
	_, hasHead := headRef{l}.fromFiles()
	data, _ := os.ReadFile(filepath.Join(gitDir, "config"))
	config := strings.ToLower(string(data))
	only := func(name, value string) bool {
		return strings.Count(config, name) == 1 && strings.Contains(config, "\t"+name+" = "+value+"\n")
	}
	return l, hasHead && only("repositoryformatversion", "0") && only("bare", "false") &&
		!strings.Contains(config, "worktree") && !strings.Contains(config, "extensions")
}

// fromFiles serves the usual case, where HEAD and its branch are
// plain files. Git replaces those by renaming, and they outrank packed refs.
func (h headRef) fromFiles() (head Head, ok bool) {
	text := readLine(filepath.Join(h.gitDir, "HEAD"))
	if branch, ok := strings.CutPrefix(text, "ref: "+branchPrefix); ok {
		head.Branch = branch
		file := filepath.Join(h.commonDir, branchPrefix, branch)
		if text = readLine(file); text == "" && !exists(file) {
			text = h.packedRef(branchPrefix + branch)
		}
	}
	head.Commit = ID(text)
	return head, head.Commit.valid()
}

// packedRef returns "" if there are so many packed refs that git, which maps them, is quicker.
func (h headRef) packedRef(name string) string {
	file := filepath.Join(h.commonDir, "packed-refs")
	if info, err := os.Stat(file); err != nil || info.Size() > 1<<20 {
		return ""
	}
	data, _ := os.ReadFile(file)
	before, _, found := bytes.Cut(data, []byte(" "+name+"\n"))
	if !found {
		return ""
	}
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

// readLine returns the one line of a file, and "" for anything but a readable regular file.
func readLine(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimSuffix(string(data), "\n")
}

// lacksConflicts reports whether the index can be seen to have no conflict, which spares
// each commit a process. For anything but a whole index of version 2, git must be asked.
// The layout is in gitformat-index(5).
func (x Index) lacksConflicts() bool {
	const header, statData, stageBits, lengthBits = 12, 40, 0x3000, 0x0fff
	flagsAt := statData + x.format.size
	nameAt := flagsAt + 2
	file, err := os.Open(filepath.Join(x.gitDir, "index"))
	if err != nil {
		return false
	}
	defer file.Close()
	index := bufio.NewReaderSize(file, 64<<10)
	start, err := index.Peek(header)
	if err != nil || string(start[:8]) != "DIRC\x00\x00\x00\x02" {
		return false
	}
	entries := binary.BigEndian.Uint32(start[8:])
	for index.Discard(header); entries > 0; entries-- {
		entry, err := index.Peek(nameAt)
		if err != nil {
			return false
		}
		flags := int(binary.BigEndian.Uint16(entry[flagsAt:]))
		if flags&stageBits != 0 || flags&lengthBits == lengthBits {
			return false
		}
		index.Discard((nameAt + flags&lengthBits + 8) &^ 7)
	}
	// A split index keeps its other entries elsewhere, and has an extension to say so.
	extensions, err := io.ReadAll(index)
	return err == nil && len(extensions) > 0 && !bytes.Contains(extensions, []byte("link\x00\x00"))
}
