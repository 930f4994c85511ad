package gitstore

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

func (b *batch) loosePath(o object) string {
	return filepath.Join(b.repo.objectsDir(), string(o.id[:2]), string(o.id[2:]))
}

// saveLoose stores objects one a file, as git does. Each is synced before it gets
// its name, all at once so that they can share one wait for the disk.
func (b *batch) saveLoose() error {
	var writers sync.WaitGroup
	errs := make([]error, len(b.objects))
	for i, o := range b.objects {
		path, content := b.loosePath(o), append(objectHeader(o.kind, o.data), o.data...)
		if !freshen(path, content) {
			var compressed bytes.Buffer
			b.deflate(&compressed, content)
			writers.Go(func() {
				errs[i] = writeShared(path, b.repo.objectsDir(), b.repo.tempPrefix(), compressed.Bytes(), 0o444)
			})
		}
	}
	writers.Wait()
	return cmp.Or(errs...)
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
