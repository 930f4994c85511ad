package drift

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/symbols"
)

// Text returns a file as UTF-8, unless it is missing or larger than limit, or only a guess could decode it.
func (t *Tree) Text(name string, limit int64) (text []byte, ok bool) {
	if t.commit == "" && t.files[name] == nil {
		if info, err := os.Stat(filepath.Join(t.repo.Root(), name)); err == nil && info.Size() > limit {
			return nil, false
		}
	}
	f := t.file(name)
	return f.data, f.exists && !f.dir && !f.garbled && int64(len(f.data)) <= limit
}

// Removed reports whether a file that was there at some time has been deleted or renamed.
// One that git never had here may be on another machine, or on another branch.
func (t *Tree) Removed(name string, since time.Time) bool {
	if t.has(name) {
		return false
	}
	head, _ := t.repo.Head(t.ctx)
	tip := cmp.Or(t.commit, head.Commit)
	entry, _ := t.repo.Lookup(tip, name)
	return entry.ID != "" || t.repo.History.Had(t.ctx, tip, name, since)
}

// Heirs returns the files that a missing one may have become.
func (t *Tree) Heirs(name string) (heirs []string) {
	for range maxRenames {
		renamed, added := t.successors(name)
		if renamed == "" {
			for _, other := range added {
				if path.Ext(other) == path.Ext(name) || path.Ext(name) == "" || path.Ext(name) == path.Base(name) {
					heirs = append(heirs, t.Locate(event.Code{Path: other}))
				}
			}
			break
		}
		if name = renamed; t.has(name) {
			return []string{name}
		}
	}
	return heirs
}

// Same reports whether two commits have one version of a file.
func (t *Tree) Same(other *Tree, name string) bool { return t.id(name) == other.id(name) }

// Declarations returns what declares c's symbol, wherever its file has moved. It is not
// sure if the file is being edited, or this build cannot read it.
func (t *Tree) Declarations(c event.Code) (found []symbols.Symbol, sure bool) {
	f := t.file(t.Locate(c))
	if !f.exists {
		return nil, true
	}
	parsed, err := f.parse()
	if err != nil {
		return nil, false
	}
	for _, s := range parsed.Symbols {
		if bare(s.Symbol) == c.Symbol {
			found = append(found, s)
		}
	}
	return found, found != nil || !parsed.MayDeclare(c.Symbol)
}

// Has reports whether a file or folder is there, if only under another name.
func (t *Tree) Has(name string) bool {
	return t.has(name) || t.has(t.Locate(event.Code{Path: name})) || len(t.namesakes(name)) > 0
}

// namesakes returns the heirs of a file that have its base name, as after a move that is not staged.
func (t *Tree) namesakes(name string) (same []string) {
	for _, heir := range t.Heirs(name) {
		if path.Base(heir) == path.Base(name) {
			same = append(same, heir)
		}
	}
	return same
}
