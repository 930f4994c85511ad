package gitstore

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

func loosePath(objects string, id ID) string {
	return filepath.Join(objects, string(id[:2]), string(id[2:]))
}

// A looseReader reuses one decompressor, which costs more to make than a small object to read.
type looseReader struct{ inflater io.ReadCloser }

// read reports false for anything but a whole object of that kind.
func (l *looseReader) read(objects string, kind plumbing.ObjectType, id ID) ([]byte, bool) {
	file, err := os.ReadFile(loosePath(objects, id))
	if err != nil {
		return nil, false
	}
	if l.inflater == nil {
		l.inflater, err = zlib.NewReader(bytes.NewReader(file))
	} else {
		err = l.inflater.(zlib.Resetter).Reset(bytes.NewReader(file), nil)
	}
	if err != nil {
		l.inflater = nil
		return nil, false
	}
	content := bytes.NewBuffer(make([]byte, 0, len(file)+bytes.MinRead))
	_, err = content.ReadFrom(l.inflater)
	_, data, _ := bytes.Cut(content.Bytes(), []byte{0})
	return data, err == nil && bytes.HasPrefix(content.Bytes(), objectHeader(kind, data))
}

// diskBlock is the least room that a file takes.
const diskBlock = 4096

// saveLoose stores objects one a file, as git does. Each is synced before it gets
// its name, all at once so that they can share one wait for the disk.
func (b *batch) saveLoose(objects []object) error {
	var writers sync.WaitGroup
	errs := make([]error, len(objects))
	for i, o := range objects {
		path, content := loosePath(b.repo.objectsDir(), o.id), append(objectHeader(o.kind, o.data), o.data...)
		if freshen(path, content) {
			continue
		}
		// Compressing would save nothing on a small file, and little on a tree, which is half hashes.
		var file bytes.Buffer
		if len(content) < diskBlock || o.kind == plumbing.TreeObject {
			wrap(&file, content)
		} else {
			b.deflate(&file, content)
		}
		writers.Go(func() { errs[i] = writeShared(path, b.repo.objectsDir(), b.repo.tempPrefix(), file.Bytes(), 0o444) })
	}
	writers.Wait()
	return cmp.Or(errs...)
}

// wrap writes data in zlib's format, uncompressed. The library sets a megabyte up even for that.
func wrap(to *bytes.Buffer, data []byte) {
	to.Grow(len(data) + len(data)>>13 + 16)
	to.WriteString("\x78\x01")
	for block := range slices.Chunk(data, math.MaxUint16) {
		size := uint16(len(block))
		to.Write([]byte{0, byte(size), byte(size >> 8), byte(^size), byte(^size >> 8)})
		to.Write(block)
	}
	to.Write(binary.BigEndian.AppendUint32([]byte{1, 0, 0, 0xff, 0xff}, adler32.Checksum(data))) // an empty last block
}

// freshen reports whether an object is there already, and if so saves it from
// being pruned as old garbage. A crash can leave a torn file, which is not one.
func freshen(path string, content []byte) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	inflated, err := zlib.NewReader(file)
	if err != nil {
		return false
	}
	stored, err := io.ReadAll(inflated)
	flush(file) // git may have left it unsynced
	return err == nil && bytes.Equal(stored, content) && os.Chtimes(path, time.Time{}, time.Now()) == nil
}

// writeShared writes a file in the git directory, by way of tempDir, so that not
// even a power cut leaves part of it. Within mask, it is as open as its folder.
func writeShared(path, tempDir, tempPrefix string, data []byte, mask fs.FileMode) error {
	mode, err := makeShared(filepath.Dir(path))
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(tempDir, tempPrefix)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	temp.Chmod(mode & mask) // some file systems have no modes
	if err = cmp.Or(err, flush(temp), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		os.Remove(temp.Name())
	}
	return err
}

// makeShared returns the mode of a folder in the git directory, first making
// it as open as its parent. That carries core.sharedRepository down.
func makeShared(dir string) (fs.FileMode, error) {
	if info, err := os.Stat(dir); err == nil {
		return info.Mode(), nil
	}
	parent, err := os.Stat(filepath.Dir(dir))
	if err != nil {
		return 0, err
	}
	if err := os.Mkdir(dir, parent.Mode().Perm()); err != nil && !errors.Is(err, fs.ErrExist) {
		return 0, err
	}
	os.Chmod(dir, parent.Mode()) // undo the umask, where the file system has modes
	return parent.Mode(), nil
}
