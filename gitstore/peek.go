package gitstore

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
)

// plainlyMerged reports whether the index can be seen to have no conflict, which spares
// each commit a process. For anything but a whole index of version 2, git must be asked.
// The layout is in gitformat-index(5).
func (r *Repo) plainlyMerged() bool {
	const (
		header, flagsAt, nameAt = 12, 60, 62
		stageBits, lengthBits   = 0x3000, 0x0fff
	)
	index, _ := os.ReadFile(filepath.Join(r.gitDir, "index"))
	if len(index) < header || string(index[:8]) != "DIRC\x00\x00\x00\x02" {
		return false
	}
	at := header
	for range binary.BigEndian.Uint32(index[8:]) {
		if at+nameAt > len(index) {
			return false
		}
		flags := int(binary.BigEndian.Uint16(index[at+flagsAt:]))
		if flags&stageBits != 0 || flags&lengthBits == lengthBits {
			return false
		}
		at += (nameAt + flags&lengthBits + 8) &^ 7
	}
	// A split index keeps its other entries elsewhere, and has an extension to say so.
	return at < len(index) && !bytes.Contains(index[at:], []byte("link\x00\x00"))
}
