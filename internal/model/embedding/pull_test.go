package embedding_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const commit = "0123456789abcdef0123456789abcdef01234567"

var files = modeltest.SentenceModel("invoice bill", "deploy ship")

// serveHub makes a loopback server the hub. It has the same files for every model, and calls spoil first.
func serveHub(t *testing.T, spoil func(w http.ResponseWriter, r *http.Request, content *string)) (requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, rest, _ := strings.Cut(r.URL.Path, "/resolve/")
		_, name, _ := strings.Cut(rest, "/")
		content, ok := files[name]
		if !ok || strings.Contains(r.URL.Path, "absent") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		if spoil != nil && name == "model.safetensors" && r.Method == http.MethodGet {
			spoil(w, r, &content)
		}
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
	}))
	t.Cleanup(server.Close)
	modeltest.OwnCache(t)
	t.Setenv("HF_ENDPOINT", server.URL)
	return requests
}

func pull(t *testing.T, name string) (embedding.Pulled, string, error) {
	return embedding.Pull(t.Context(), name, func(string, int, int) {})
}

func wantWorking(t *testing.T) {
	t.Helper()
	e, err := embedding.Local()
	if e == nil {
		t.Fatal("no model is in use: ", err)
	}
	v, err := e.Statements(t.Context(), []string{"invoice", "bill", "ship"})
	if err != nil || embedding.Cosine(v[0], v[1]) < 0.99 || embedding.Cosine(v[0], v[2]) > 0.3 {
		t.Errorf("the vectors are %v: %v", v, err)
	}
}

func TestPullPinsResumesAndMends(t *testing.T) {
	var resumed atomic.Bool
	requests := serveHub(t, func(w http.ResponseWriter, r *http.Request, content *string) {
		if r.Header.Get("Range") != "" {
			resumed.Store(true)
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(*content)))
		fmt.Fprint(w, (*content)[:len(*content)/2])
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	p, path, err := pull(t, "acme/tiny")
	if err != nil || p.Revision != commit || !resumed.Load() {
		t.Fatalf("pulled %+v, resumed %v: %v", p, resumed.Load(), err)
	}
	requests.Store(0)
	if _, _, err := pull(t, ""); err != nil || requests.Load() > 0 {
		t.Errorf("a second pull made %d requests: %v", requests.Load(), err)
	}
	wantWorking(t)

	os.Remove(path)
	os.WriteFile(path, make([]byte, p.Size), 0o666)
	if e, err := embedding.Local(); e != nil || !strings.Contains(fault.Hint(err), "model pull") {
		t.Errorf("a damaged model gave %v", err)
	}
	if _, _, err := pull(t, ""); err != nil {
		t.Fatal(err)
	}
	wantWorking(t)

	_, _, err = embedding.Remove(t.Context(), "")
	_, statErr := os.Stat(path)
	if e, _ := embedding.Local(); err != nil || e != nil || statErr == nil {
		t.Errorf("it was not removed: %v", err)
	}
}

func TestAFailedPullKeepsTheModelInUse(t *testing.T) {
	serveHub(t, func(_ http.ResponseWriter, _ *http.Request, content *string) { *content += " " })
	if _, _, err := pull(t, modeltest.SentenceFolder(t, "invoice bill", "deploy ship")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"acme/tiny":                "SHA-256",
		embedding.Offers()[0].Name: "SHA-256", // the hub's word counts for nothing
		"acme/absent":              "the hub has no",
		"./no such folder":         "neither a folder nor",
		t.TempDir():                ".json",
	} {
		if _, _, err := pull(t, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
		wantWorking(t)
	}
}

func TestOfflinePullTakesTheClientsCache(t *testing.T) {
	requests, cache := serveHub(t, nil), t.TempDir()
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_HUB_CACHE", cache)
	if _, _, err := pull(t, "acme/tiny"); err == nil || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
		t.Errorf("with an empty cache: %v", err)
	}
	repo := filepath.Join(cache, "models--acme--tiny")
	testenv.Write(t, repo, "refs/main", commit)
	for name, content := range files {
		testenv.Write(t, repo, "snapshots/"+commit+"/"+name, content)
	}
	if _, _, err := pull(t, "acme/tiny"); err != nil || requests.Load() > 0 {
		t.Fatalf("after %d requests: %v", requests.Load(), err)
	}
	wantWorking(t)
}
