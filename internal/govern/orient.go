package govern

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/memory/report"
)

// Orient drafts the nearest scope's orientation in the work tree.
func Orient(ctx context.Context, st *store.Store, intentions []string) (r report.Oriented, err error) {
	a, err := Authority(ctx, st)
	if err != nil {
		return r, err
	} else if !a.Governed() || !fs.ValidPath(a.Mandates[len(a.Mandates)-1].Scope) {
		return r, fault.Usage("this repository has no %s folder here, and so no trail", acm.Folder).Next(`"engram9 acm init" makes one`)
	}
	m, name := a.Mandates[len(a.Mandates)-1], acm.OrientationFile
	onDisk := func(name string) string { return filepath.Join(m.Dir, acm.Folder, name) }
	if !folder.FileExists(onDisk(name)) && folder.FileExists(onDisk(acm.RetrospectFile)) {
		name = acm.RetrospectFile // which a new file would hide
	}
	var events []*event.Event
	err = st.Read(ctx, store.Quick, func(tx *cache.Tx) (err error) {
		events, err = tx.Log.Records(event.Trail)
		return err
	})
	events = slices.DeleteFunc(events, func(e *event.Event) bool {
		entry, _ := acm.EntryOf(e)
		return entry.Scope != m.Scope
	})
	trail, trailErr := readText(onDisk(acm.TrailFile))
	file, fileErr := readText(onDisk(name))
	if err := errors.Join(err, trailErr, fileErr); err != nil {
		return r, err
	}
	if trail, err = acm.ExtendTrail(trail, events); err != nil {
		return r, err
	}
	r.Path = path.Join(m.Scope, acm.Folder, name)
	file, r.Queue = acm.Orient(file, acm.Records(trail), intentions)
	return r, st.Code(ctx, "").WriteFiles([]gitstore.File{{Path: r.Path, Data: file}})
}

// readText returns a file that can be added to as UTF-8, or nil if there is none.
func readText(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if _, unfit := acm.ExtendTrail(data, nil); err == nil && unfit != nil {
		var text string
		text, err = textfile.Decode(data)
		data = []byte(text)
	}
	if err != nil {
		return nil, fault.New("%w", fault.Pathless(err)).At(folder.ShortPath(name), 0).Next("make it an ordinary file of UTF-8 text")
	}
	return data, nil
}
