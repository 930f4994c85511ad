package gitstore

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

func loosePath(objects string, id ID) string {
	return filepath.Join(objects, string(id[:2]), string(id[2:]))
}

// readLoose reports false for anything but a whole object of that kind.
func readLoose(path string, kind plumbing.ObjectType) ([]byte, bool) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	object, err := objfile.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, false
	}
	defer object.Close()
	found, size, err := object.Header()
	if err != nil || found != kind {
		return nil, false
	}
	data := bytes.NewBuffer(make([]byte, 0, len(file)+bytes.MinRead))
	read, err := data.ReadFrom(object)
	return data.Bytes(), err == nil && read == size
}

// diskBlock is the least room that a file takes.
const diskBlock = 4096

// saveLoose stores objects one a file, as git does. Each is synced before it gets
// its name, all at once so that they can share one wait for the disk.
func (b *batch) saveLoose(objects []object) error {
	var writers sync.WaitGroup
	errs := make([]error, len(objects))
	for i, o := range objects {
		path := loosePath(b.objectsDir(), o.id)
		if freshen(path, o) {
			continue
		}
		content := append(objectHeader(o.kind, o.data), o.data...)
		// Compressing would save nothing on a small file, and little on a tree, which is half hashes.
		var file bytes.Buffer
		if len(content) < diskBlock || o.kind == plumbing.TreeObject {
			wrap(&file, content)
		} else {
			b.deflate(&file, content)
		}
		writers.Go(func() { errs[i] = writeShared(path, b.objectsDir(), b.tempPrefix(), file.Bytes(), 0o444) })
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
func freshen(path string, o object) bool {
	if data, ok := readLoose(path, o.kind); !ok || !bytes.Equal(data, o.data) {
		return false
	}
	if file, err := os.Open(path); err == nil {
		flush(file) // git may have left it unsynced
		file.Close()
	}
	return os.Chtimes(path, time.Time{}, time.Now()) == nil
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

// Maintain gives git the chance to pack loose objects that its own commits and
// fetches give it. Git decides, by gc.auto, whether there is anything to do, and
// by gc.autoDetach whether to do it in the background.
func (r *Repo) Maintain(ctx context.Context) error {
	settings, err := r.config(ctx)
	if err != nil {
		return err
	}
	// "git maintenance start" sets this, having put the work on a schedule.
	if auto, set := settings["maintenance.auto"]; set && slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(auto.value)) {
		return nil
	}
	if r.farFromLimits(settings) {
		return nil
	}
	// Not "maintenance run": it may write loose-*.pack, which go-git cannot read,
	// and so send every later read through a git process.
	_, err = git(r.root, "gc", "--auto", "--quiet").output(ctx)
	return err
}

// farFromLimits spares asking git, if its default limits are in force and far from reached. Like
// git, it takes one of the 256 folders of loose objects as a sample.
func (r *Repo) farFromLimits(settings config) bool {
	loose, _ := os.ReadDir(filepath.Join(r.objectsDir(), "17"))
	packFiles, _ := os.ReadDir(filepath.Join(r.objectsDir(), "pack"))
	return settings["gc.auto"].value+settings["gc.autopacklimit"].value == "" && len(loose) < 20 && len(packFiles) < 80
}
