package sessions

import (
	"path/filepath"

	"github.com/engram9/engram9/internal/store/folder"
)

// Passing returns a folder that is on whatever the settings say. It is for records that have
// nothing of a session's content, and that go when it ends.
func Passing(f *folder.Folder) Folder {
	if f = f.Project(); f.Repo == nil {
		return Folder{}
	}
	return Folder{filepath.Join(f.StateDir(), "open-sessions"), true}
}

// Drop deletes a session's records. Unlike [Folder.Forget], it lets new ones be made.
func (f Folder) Drop(key Key) error { return f.remove(key) }

// In reports whether a text has any of p.
func (p Purged) In(text string) bool { return p.from(text) != text }
