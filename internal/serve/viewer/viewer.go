package viewer

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"mime"
	"net"
	"net/http"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/loopback"
	"github.com/engram9/engram9/memory"
)

// A Viewer gives out the site of one store, over HTTP or to a folder.
type Viewer struct {
	read func() (*site, error)

	mu    sync.Mutex
	files files
	took  time.Duration // to read the store
	due   time.Time     // when to read it again
}

// New reads a store.
func New(ctx context.Context, store *memory.Store) (*Viewer, error) {
	v := &Viewer{read: func() (*site, error) { return read(ctx, store) }}
	return v, v.refresh()
}

// The store is read again once it has rested for many times as long as that takes. A
// request waits for a quick read, and otherwise gets the site as it was.
const (
	rest  = 20
	quick = 500 * time.Millisecond
)

func (v *Viewer) refresh() error {
	start := time.Now()
	s, err := v.read()
	v.mu.Lock()
	defer v.mu.Unlock()
	if err != nil {
		v.took, v.due = 0, start // the next request tries again, and is told
		return err
	}
	v.files, v.took = s.files(), time.Since(start)
	v.due = time.Now().Add(rest * v.took)
	return nil
}

func (v *Viewer) current() (_ files, err error) {
	v.mu.Lock()
	due, slow := time.Now().After(v.due), v.took > quick
	if due {
		v.due = time.Now().Add(time.Hour) // until the read ends
	}
	v.mu.Unlock()
	if due && slow {
		go v.refresh()
	} else if due {
		err = v.refresh()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.files, err
}

// Serve answers requests until ctx ends.
func (v *Viewer) Serve(ctx context.Context, l net.Listener) error {
	server := &http.Server{Handler: v, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	// Another site may link here, but must not load the search index as its own script.
	if r.Header.Get("Sec-Fetch-Mode") == "navigate" {
		r.Header.Del("Sec-Fetch-Site")
	}
	if status, err := loopback.Admit(w, r); err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the viewer only reads", http.StatusMethodNotAllowed)
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	all, err := v.current()
	var data []byte
	if err == nil && all[name] == nil {
		http.NotFound(w, r)
		return
	} else if err == nil {
		data, err = all[name]()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Write(data)
}

// manifest lists the files of a site, so that the next one can replace those and no others.
const manifest = ".engram9-site"

// Write puts the site in a folder that is empty or holds an earlier one, and counts its files.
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
		if name != "" && v.files[name] == nil {
			root.Remove(name)
		}
	}
	if err := root.WriteFile(manifest, []byte(strings.Join(slices.Sorted(maps.Keys(v.files)), "\x00")), 0o666); err != nil {
		return 0, err
	}
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for name, render := range v.files {
		writers.Go(func() error {
			data, err := render()
			if err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o777)); err != nil {
				return err
			}
			return root.WriteFile(name, data, 0o666)
		})
	}
	return len(v.files), writers.Wait()
}
