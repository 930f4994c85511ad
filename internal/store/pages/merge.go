package pages

import (
	"bytes"
	"path"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/store/folder"
)

// A Side is one of the two versions of a file that a merge brings together.
type Side string

const (
	Ours   Side = "ours"
	Theirs Side = "theirs"
)

// Choose returns the side that a merge should keep of a file, named from the top of the
// repository, or "" if either holds a person's work. A side is kept whole, so its digest
// still says that nobody edited it, and the next write brings it level with the merged log.
func Choose(file string, base, ours, theirs []byte) Side {
	folders := strings.Split(file, "/")
	for i, dir := range folders {
		if dir != folder.Wiki { // if several are, the digest tells which is the store's
			continue
		}
		name := path.Join(folders[i+1:]...)
		// Git follows a page that one side has moved into the archive, or out of it.
		moved := otherPlace(name)
		switch a, b := unedited(name, ours), unedited(name, theirs); {
		case a && b && revived(base, theirs, ours) < revived(base, ours, theirs), b && unedited(moved, ours) && !a:
			return Theirs
		case a && (b || unedited(moved, theirs)):
			return Ours
		}
	}
	return ""
}

func unedited(name string, data []byte) bool {
	return compiler.Inspect(name, data) == compiler.Compiled
}

// revived counts the words of base that keeping one side would bring back, though the
// other has taken them out. They may have been forgotten, or purged.
func revived(base, kept, other []byte) (n int) {
	inKept, inOther := words(kept), words(other)
	for word := range words(base) {
		if inKept[word] && !inOther[word] {
			n++
		}
	}
	return n
}

func words(text []byte) map[string]bool {
	set := make(map[string]bool)
	for word := range bytes.FieldsSeq(text) {
		set[string(word)] = true
	}
	return set
}
