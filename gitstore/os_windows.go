package gitstore

import "os"

func flush(f *os.File) error { return f.Sync() }

// ownFolder leaves it to git to say who owns a folder.
func ownFolder(string) (device uint64, ok bool) { return 0, false }
