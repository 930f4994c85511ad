package ingest

import (
	"path"
	"path/filepath"
	"strings"
)

// OwnDocuments returns a test for the paths of a work tree. It accepts the documents with
// sections that a walk from root would read.
func OwnDocuments(root string) func(name string) bool {
	entered := map[string]bool{".": true}
	var enters func(dir string) bool
	enters = func(dir string) bool {
		ok, known := entered[dir]
		if !known {
			onDisk, lower := filepath.Join(root, filepath.FromSlash(dir)), strings.ToLower(dir)
			ok = enters(path.Dir(dir)) && !isHidden(lower+"/") && !isSample(lower, manualFolder().MatchString(dir)) &&
				!isStore(onDisk) && !holdsDependencies(onDisk)
			entered[dir] = ok
		}
		return ok
	}
	return func(name string) bool {
		return byExtension(name).HasSections() && enters(path.Dir(name)) && isSourceFile(strings.ToLower(name)) &&
			!isPassedOver(name, manualFolder().MatchString(name))
	}
}

// isSample reports a folder of fixtures, templates or vendored files.
func isSample(dir string, inManual bool) bool {
	return sampleFolder().MatchString(dir) && !(inManual && chapterFolder().MatchString(dir))
}
