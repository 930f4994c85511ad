package gitstore

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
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
	file, err := os.Open(filepath.Join(r.gitDir, "index"))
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
