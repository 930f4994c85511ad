package gitstore

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/engram9/engram9/internal/fault"
)

// A looseWriter stores objects one a file, as git does. Unlike go-git's, it
// compresses for speed and keeps a shared repository open to its group.
type looseWriter struct {
	dir        string
	compressed bytes.Buffer
	compressor *zlib.Writer
}

func (r *Repo) newLooseWriter() *looseWriter {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails on a bad level only
	return &looseWriter{dir: filepath.Join(r.commonDir, "objects"), compressor: compressor}
}

func (w *looseWriter) write(kind plumbing.ObjectType, data []byte) (ID, error) {
	id := objectID(kind, data)
	path := filepath.Join(w.dir, string(id[:2]), string(id[2:]))
	if freshen(path) {
		return id, nil
	}
	// Writes to a buffer cannot fail.
	w.compressed.Reset()
	w.compressor.Reset(&w.compressed)
	w.compressor.Write(objectHeader(kind, data))
	w.compressor.Write(data)
	w.compressor.Close()
	// Git's own prefix, so that gc sweeps up after a kill.
	if err := writeShared(path, "tmp_obj_", w.compressed.Bytes(), 0o444); err != nil {
		return "", fault.New("cannot store a git object: %w", err).Next(diskHint)
	}
	return id, nil
}

// freshen reports whether an object is there already, and if so saves it from
// being pruned as old garbage. A crash can leave an empty file, which is not one.
func freshen(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0 && os.Chtimes(path, time.Time{}, time.Now()) == nil
}

// writeShared atomically writes a file in the git directory. Within mask, the
// file is as open as its folder.
func writeShared(path, tempPrefix string, data []byte, mask fs.FileMode) error {
	dir := filepath.Dir(path)
	mode, err := makeShared(dir)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, tempPrefix)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	temp.Chmod(mode & mask) // some file systems have no modes
	if err = errors.Join(err, temp.Close()); err == nil {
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
