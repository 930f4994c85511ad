package viewer

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"mime"
	"net"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/system/loopback"
	"github.com/engram9/engram9/memory"
)

// PrivatePath is where the server has the site with its user's private memory. It is
// a secret, since every account on a machine can reach its loopback address.
func (v *Viewer) PrivatePath() string { return "/" + v.key + "/" }

// Serve answers requests until ctx ends.
func (v *Viewer) Serve(ctx context.Context, l net.Listener) error {
	server := &http.Server{Handler: v, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

var headers = map[string]string{
	"Cache-Control":                "no-store",
	"Content-Security-Policy":      "frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
}

func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	// Another site may link here, but must not load anything as its own script.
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
	s, err := v.current()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	name, req := v.requestOf(r)
	render := s.files[name]
	if render == nil && req.Private {
		render = s.private[name]
	}
	if render == nil {
		http.Error(w, `There is no such page. The address that "engram9 view" prints is new each time that it starts.`, http.StatusNotFound)
		return
	}
	data, err := render(req)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Write(data)
}

// requestOf returns the file that r asks for. Nothing else opens private memory.
func (v *Viewer) requestOf(r *http.Request) (file string, req request) {
	req = request{ctx: r.Context(), store: v.store, Query: r.URL.Query()}
	file = strings.TrimPrefix(r.URL.Path, "/")
	first, rest, within := strings.Cut(file, "/")
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if within && subtle.ConstantTimeCompare([]byte(first), []byte(v.key)) == 1 && local != nil && loopback.Is(local.String()) {
		file, req.store, req.Private = rest, v.store.With(memory.Scopes{}), true
	}
	return cmp.Or(file, "index.html"), req
}
