package gitstore

import "os"

func flush(f *os.File) error { return f.Sync() }
