package pages

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// An Update is what a commit should change.
type Update struct {
	Files   []gitstore.File // by their paths within the store; without Data, to remove
	Written []string        // the files that change on disk
	Kept    []string        // those that a person wrote or edited, and that stay as they are
	Notices []*fault.Error
}

// Add appends other to u.
func (u *Update) Add(other Update) {
	u.Files, u.Written = append(u.Files, other.Files...), append(u.Written, other.Written...)
	u.Kept, u.Notices = append(u.Kept, other.Kept...), append(u.Notices, other.Notices...)
}

// An updater builds an Update.
type updater struct {
	*Wiki
	Update
	tx *cache.Tx
}

// UpdateSome updates the pages of some subjects. It writes an index only if one of its
// lines has changed, so most writes never list a folder. With top, it writes the top index in any case.
func (w *Wiki) UpdateSome(tx *cache.Tx, slugs []string, top bool) (Update, error) {
	relist := make(map[string][]string)
	if top {
		relist["."] = nil
	}
	return (&updater{Wiki: w, tx: tx}).some(slugs, relist)
}

// UpdateLagging updates every page and index that HEAD does not have as the log compiles
// it. Unlike UpdateAll, it looks for no other work in the work tree, and lists no draft there.
func (w *Wiki) UpdateLagging(tx *cache.Tx) (Update, error) {
	u := &updater{Wiki: w, tx: tx}
	all, err := tx.Pages.All()
	if err != nil {
		return Update{}, err
	}
	var slugs []string
	relist, listed := make(map[string][]string), map[string]bool{".": true}
	for _, p := range all {
		entry, err := u.entry(p.Path)
		if err != nil {
			return Update{}, err
		}
		if !p.Authored && (p.Blob == "" || p.Blob != string(entry.ID)) {
			slugs = append(slugs, p.Slug)
		}
		for name := p.Path; entry.ID != "" && !listed[name]; name = path.Dir(name) {
			listed[name], relist[path.Dir(name)] = true, append(relist[path.Dir(name)], path.Base(name))
		}
	}
	return u.some(slugs, relist)
}

// some updates the pages of some subjects, and the indexes that they change or that
// relist has. That holds, by folder, the names that the update puts in it.
func (u *updater) some(slugs []string, relist map[string][]string) (Update, error) {
	err := u.tx.Pages.Each(slugs, func(p *compiler.Page) error {
		if p.Movable() && u.moves(p.Path) || slices.ContainsFunc(p.Left(), u.goes) {
			return errMoves
		}
		data := p.Bytes()
		old, err := u.inHead(p.Path)
		if err != nil {
			return err
		}
		if p.HasProse() || !compiler.SameListing(old, data) {
			u.list(relist, p.Path)
		}
		return u.putPage(p, data)
	})
	if errors.Is(err, errMoves) {
		return u.UpdateAll(u.tx)
	}
	for _, dir := range slices.Sorted(maps.Keys(relist)) {
		if err == nil {
			err = u.reindex(dir, relist[dir])
		}
	}
	return u.Update, err
}

// errMoves means that a page enters or leaves the archive, or has had all its facts moved.
// That is rare, and changes whatever links to it and some indexes, so everything is updated.
var errMoves = errors.New("a page moves")

func (u *updater) moves(page string) bool {
	entry, _ := u.entry(otherPlace(page))
	return entry.ID != ""
}

// goes reports whether HEAD has a page that no fact is left on.
func (u *updater) goes(page string) bool {
	here, _ := u.entry(page)
	vacated, err := u.tx.Pages.Vacated(page)
	return (here.ID != "" || u.moves(page)) && (vacated || err != nil)
}

// otherPlace returns where a page goes when it enters or leaves the archive.
func otherPlace(page string) string {
	if naming.IsArchived(page) {
		return naming.Unarchived(page)
	}
	return naming.Archived(page)
}

// list notes that name needs a line in its folder's index, as does that folder
// in its parent's if it is new.
func (u *updater) list(relist map[string][]string, name string) {
	dir := path.Dir(name)
	relist[dir] = append(relist[dir], path.Base(name))
	if dir != "." && len(relist[dir]) == 1 && !u.indexed(dir) {
		u.list(relist, dir)
	}
}

// indexed reports whether HEAD has an index for a folder.
func (u *updater) indexed(dir string) bool {
	index, _ := u.entry(path.Join(dir, Index)) // if in doubt, it is written
	return index.ID != ""
}

// reindex updates a folder's index. It lists what is committed or being added,
// and not pages that merged facts will only get from the next compile.
func (u *updater) reindex(dir string, added []string) error {
	tree, err := u.entry(dir)
	if err != nil {
		return err
	}
	entries, err := u.v.Repo.List(tree.ID)
	if err != nil {
		return err
	}
	present := make(map[string]bool)
	for _, name := range added {
		present[name] = true
	}
	for _, e := range entries {
		present[e.Path] = true
	}
	listed := compiler.Folder{Path: dir}
	for name := range present {
		if markdown.IsFile(name) {
			continue
		}
		if hasPages, err := u.tx.Pages.AnyBelow(path.Join(dir, name)); err != nil {
			return err
		} else if hasPages && (slices.Contains(added, name) || u.indexed(path.Join(dir, name))) {
			listed.Subfolders = append(listed.Subfolders, name)
		}
	}
	pages, err := u.tx.Pages.In(dir)
	if err != nil {
		return err
	}
	for _, p := range pages {
		if present[path.Base(p.Path)] {
			listed.Pages = append(listed.Pages, p.Listing)
		}
	}
	return u.putAll(listed.Indexes())
}

func (u *updater) putAll(files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := u.put(name, files[name], nil); err != nil {
			return err
		}
	}
	return nil
}

func (u *updater) putPage(p *compiler.Page, data []byte) error {
	if err := u.tx.Pages.SetBlob(p.Path, string(u.v.BlobID(data))); err != nil {
		return err
	}
	return u.put(p.Path, data, p)
}

// put makes a file hold data, unless that would overwrite a person's work. p is
// the page that data renders, or nil for an index.
func (u *updater) put(name string, data []byte, p *compiler.Page) error {
	old, err := u.Read(name)
	if err != nil {
		return err
	}
	if !bytes.Equal(old, data) {
		if old != nil && !u.disposable(name, old) && (p == nil || !p.Holds(textfile.Loose(old))) {
			// An index that a person wrote is their choice, and nothing to report.
			if who := compiler.Inspect(name, old); p != nil || who == compiler.Edited {
				u.leave(name, who)
			}
			return nil
		}
		u.Written = append(u.Written, name)
	} else if entry, err := u.entry(name); entry.ID == u.v.BlobID(data) || err != nil {
		return err
	}
	u.Files = append(u.Files, gitstore.File{Path: InStore(name), Data: data})
	return nil
}

// leave reports a file that the compiler would have written.
func (u *updater) leave(name string, who compiler.Authorship) {
	notice := u.refused[name]
	switch {
	case notice != nil:
	case who == compiler.Authored:
		notice = fault.New("not written by engram9, so it was left as it is; the facts that belong here are in the log").
			Next(`"engram9 compile" adds them to the page if it can`)
	case path.Base(name) == Index:
		notice = fault.New("this index was edited by hand, so it no longer gains new pages").
			Next("delete it to have it written again, or delete its last line to make it yours")
	default:
		notice = fault.New("edited by hand, so it was left as it is").Next(`"engram9 compile" takes the edit into the log`)
	}
	u.Notices = append(u.Notices, notice.At(u.v.Shown(InStore(name)), notice.Line))
	u.Kept = append(u.Kept, name)
}
