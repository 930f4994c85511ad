//go:build unix

package gitstore

import (
	"os"
	"syscall"
)

// flush hands a file's data to the disk. File.Sync would on macOS also empty the
// disk's own cache, which is slow, and which git does once when it moves the ref.
func flush(f *os.File) error {
	for {
		switch err := syscall.Fsync(int(f.Fd())); err {
		case syscall.EINTR:
		case syscall.EINVAL, syscall.ENOTSUP: // not every file system can
			return nil
		default:
			return os.NewSyscallError("fsync", err)
		}
	}
}

// ownFolder returns the device of a folder, and whether it is a real one that this user owns.
func ownFolder(path string) (device uint64, ok bool) {
	var stat syscall.Stat_t
	err := syscall.Lstat(path, &stat)
	return uint64(stat.Dev), err == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFDIR && int(stat.Uid) == os.Geteuid()
}
