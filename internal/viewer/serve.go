package viewer

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/engram9/engram9/internal/loopback"
	"github.com/engram9/engram9/memory"
)

// A Viewer serves one store.
type Viewer struct {
	read func() (*site, error)

	mu    sync.Mutex
	files files
	until time.Time // when the store is next read
}

// New reads a store.
func New(ctx context.Context, store *memory.Store) (*Viewer, error) {
	v := &Viewer{read: func() (*site, error) { return read(ctx, store) }}
	_, err := v.current()
	return v, err
}

// current reads the store again once it has rested twenty times as long as that takes,
// so a small one is always fresh and a large one is still quick.
func (v *Viewer) current() (files, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if start := time.Now(); start.After(v.until) {
		s, err := v.read()
		if err != nil {
			return nil, err
		}
		v.files, v.until = s.files(), time.Now().Add(20*time.Since(start))
	}
	return v.files, nil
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
	if err := loopback.Admit(r); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the viewer only reads", http.StatusMethodNotAllowed)
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	all, err := v.current()
	if err == nil && all[name] == nil {
		http.NotFound(w, r)
		return
	}
	var data []byte
	if err == nil {
		data, err = all[name]()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Write(data)
}
