package viewer

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/engram9/engram9/internal/fault"
)

// manifest lists the files of a site, so that the next one can replace those and no others.
const manifest = ".engram9-site"

// Write puts the team's site in a folder that is empty or holds an earlier one, and counts its files.
func (v *Viewer) Write(dir string) (int, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, fault.Usage("%w", err).Next("name a folder that you can write to")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	old, err := root.ReadFile(manifest)
	if entries, _ := fs.ReadDir(root.FS(), "."); err != nil && len(entries) > 0 {
		return 0, fault.Usage("the folder has files that are not of an earlier site").At(dir, 0).Next("name a new or empty one")
	}
	// A page that has been purged since must not stay behind.
	for name := range strings.SplitSeq(string(old), "\x00") {
		if name != "" && v.site.files[name] == nil {
			root.Remove(name)
		}
	}
	if err := root.WriteFile(manifest, []byte(strings.Join(slices.Sorted(maps.Keys(v.site.files)), "\x00")), 0o666); err != nil {
		return 0, err
	}
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for name, render := range v.site.files {
		writers.Go(func() error {
			data, err := render(request{})
			if err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o777)); err != nil {
				return err
			}
			return root.WriteFile(name, data, 0o666)
		})
	}
	return len(v.site.files), writers.Wait()
}
