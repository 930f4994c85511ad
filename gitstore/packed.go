package gitstore

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// Most commands read a handful of packed objects, which takes less time than starting
// git. Git keeps the bases of deltas and inflates faster, so it serves the rest.
const (
	unpackBudget = 2 << 20 // in bytes
	unpackCost   = 8 << 10 // what finding an object or a delta counts for
)

// readPacked reports false for whatever it cannot find or afford.
func (o *objectReader) readPacked(kind plumbing.ObjectType, id ID) ([]byte, bool) {
	if o.unpacked >= unpackBudget {
		return nil, false
	}
	dir := filepath.Join(o.objectsDir(), "pack")
	files, _ := os.ReadDir(dir) // no folder, no packs
	for _, file := range files {
		name, isIndex := strings.CutSuffix(filepath.Join(dir, file.Name()), ".idx")
		if !isIndex {
			continue
		}
		o.unpacked += unpackCost
		if offset := packOffset(name+".idx", id); offset > 0 {
			pack, err := os.Open(name + ".pack")
			if err != nil {
				return nil, false
			}
			defer pack.Close()
			data, ok := o.unpack(packfile.NewScanner(pack), kind, offset)
			return data, ok && o.format.objectID(kind, data) == id
		}
	}
	return nil, false
}

func (o *objectReader) unpack(pack *packfile.Scanner, kind plumbing.ObjectType, offset int64) ([]byte, bool) {
	header, err := pack.SeekObjectHeader(offset)
	if err != nil || header.Type != kind && header.Type != plumbing.OFSDeltaObject || header.Length < 0 || header.Length > unpackBudget-o.unpacked {
		return nil, false
	}
	o.unpacked += unpackCost + header.Length
	content := bytes.NewBuffer(make([]byte, 0, header.Length))
	if _, _, err := pack.NextObject(content); err != nil || header.Type == kind {
		return content.Bytes(), err == nil
	}
	base, ok := o.unpack(pack, kind, header.OffsetReference)
	if !ok {
		return nil, false
	}
	data, err := packfile.PatchDelta(base, content.Bytes())
	return data, err == nil
}

// packOffset returns where in its pack an index has an object, or 0. It searches the file,
// where go-git would load all of it. The layout, of version 2, is in gitformat-pack(5).
func packOffset(file string, id ID) int64 {
	index, err := os.Open(file)
	if err != nil {
		return 0
	}
	defer index.Close()
	at := func(offset, size int) []byte {
		data := make([]byte, size)
		index.ReadAt(data, int64(offset)) // what a short file lacks is zeros, which lead nowhere
		return data
	}
	const signature, names = "\xfftOc\x00\x00\x00\x02", 8 + 256*4
	header := at(0, names)
	if !bytes.HasPrefix(header, []byte(signature)) {
		return 0
	}
	want, _ := hex.DecodeString(string(id)) // it is valid
	count := int(binary.BigEndian.Uint32(header[names-4:]))
	i, found := sort.Find(count, func(i int) int { return bytes.Compare(want, at(names+i*len(want), len(want))) })
	if !found {
		return 0
	}
	offset := int32(binary.BigEndian.Uint32(at(names+count*(len(want)+4)+i*4, 4)))
	return int64(max(offset, 0)) // the top bit marks one past 2 GiB
}
