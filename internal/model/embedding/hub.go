package embedding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

var (
	hubID     = lazy.Regexp(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	commitID  = lazy.Regexp(`^[0-9a-f]{40}$`)
	sha256Tag = lazy.Regexp(`\b[0-9a-f]{64}\b`)
)

// A hub gets the files of one model from Hugging Face, going by the variables of its own clients.
type hub struct {
	id, revision string            // the first reply turns a branch into its commit
	checksums    map[string]string // of all the files that count, if the revision is pinned
	dir          string            // for downloads
	have         map[string]string // paths, by name
	progress     Progress
}

func newHub(o Offer, revision, dir string, progress Progress) *hub {
	h := &hub{id: o.Name, revision: cmp.Or(revision, o.revision, "main"), dir: dir, have: make(map[string]string), progress: progress}
	if h.revision == o.revision {
		h.checksums = o.checksums
	}
	if isOn("HF_HUB_DISABLE_PROGRESS_BARS") {
		h.progress = func(string, int, int) {}
	}
	return h
}

func isOn(variable string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv(variable)))
}

// patienceOf returns the seconds that a variable allows.
func patienceOf(variable string) time.Duration {
	if seconds, err := strconv.ParseFloat(os.Getenv(variable), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	return 30 * time.Second
}

// hubPath returns what a variable names, or else its usual place among the clients' files.
func hubPath(variable, name string) string {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	return cmp.Or(os.Getenv(variable), filepath.Join(cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cache, "huggingface")), name))
}

func hubToken() string {
	if isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	}
	saved, _ := os.ReadFile(hubPath("HF_TOKEN_PATH", "token"))
	return strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), string(saved)))
}

// file is a [bert.Files]. It takes what the standard clients have fetched, and downloads the rest.
func (h *hub) file(ctx context.Context, name string) (path string, err error) {
	if path, ok := h.have[name]; ok {
		return path, nil
	} else if h.checksums != nil && h.checksums[name] == "" {
		return "", fs.ErrNotExist
	}
	repo, offline := filepath.Join(hubPath("HF_HUB_CACHE", "hub"), "models--"+strings.ReplaceAll(h.id, "/", "--")), isOn("HF_HUB_OFFLINE")
	if commit, err := os.ReadFile(filepath.Join(repo, "refs", h.revision)); offline && err == nil {
		h.revision = strings.TrimSpace(string(commit))
	}
	path, err = inFolder(filepath.Join(repo, "snapshots", h.revision))(name)
	if err == nil {
		err = verify(path, h.checksums[name])
	}
	switch {
	case err != nil && !offline:
		path = filepath.Join(h.dir, url.PathEscape(name))
		err = h.download(ctx, name, path)
	case err != nil && (h.checksums != nil || len(h.have) == 0):
		err = fault.New("HF_HUB_OFFLINE is set, and Hugging Face's cache has no whole %s of %s", name, h.id).Next("unset it, or name a folder with the model's files")
	}
	if errors.Is(err, fs.ErrNotExist) && (h.checksums != nil || len(h.have) == 0) {
		err = fault.Usage("the hub has no %s for %s at revision %s", name, h.id, h.revision).Next("check the name, and HF_ENDPOINT if it is set; %s", listHint)
	}
	if err == nil {
		h.have[name] = path
	}
	return path, err
}

func verify(path, want string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if want == "" {
		return nil
	}
	got, err := checksum(f)
	if err == nil && got != want {
		err = fmt.Errorf("its SHA-256 is %s, and should be %s", got, want)
	}
	return err
}

// download tries a few times, each from where the last one broke off.
func (h *hub) download(ctx context.Context, name, path string) error {
	const attempts = 3
	if err := os.MkdirAll(h.dir, 0o777); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	d := &download{hub: h, name: name, file: f, checksum: h.checksums[name]}
	for range attempts {
		if err = nil; d.checksum == "" {
			err = d.request(ctx, http.MethodHead) // a mirror may name the commit and checksum only in answer to this
		}
		if err == nil {
			err = d.request(ctx, http.MethodGet)
		}
		if err == nil || fault.IsUsage(err) || errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err = cmp.Or(err, f.Close()); err == nil {
		err = verify(path, d.checksum)
	}
	if f.Close(); err != nil && !fault.IsUsage(err) {
		return fault.New("cannot fetch %s of %s: %w", name, h.id, err).Next("try again, set HF_ENDPOINT to a mirror, or name a folder with the model's files")
	}
	return err
}

// A download is one file on its way.
type download struct {
	*hub
	name, checksum string
	file           *os.File
	done, total    int64
	stall          *time.Timer // ends the request
}

func (d *download) request(ctx context.Context, method string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	d.stall = time.AfterFunc(patienceOf("HF_HUB_ETAG_TIMEOUT"), func() { cancel(errors.New("the hub has stopped answering")) })
	defer d.stall.Stop()
	endpoint := strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv("HF_ENDPOINT")), "https://huggingface.co"), "/")
	request, err := http.NewRequestWithContext(ctx, method, endpoint+"/"+d.id+"/resolve/"+url.PathEscape(d.revision)+"/"+d.name, nil)
	if err != nil || request.URL.Host == "" {
		return fault.Usage("HF_ENDPOINT is no URL").Next("set it to one such as https://huggingface.co, or unset it")
	}
	request.Header.Set("User-Agent", "engram9")
	if method == http.MethodGet && d.done > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", d.done))
	}
	if token := hubToken(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := (&http.Client{CheckRedirect: d.redirect}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // its URL may be a signed one
	}
	defer reply.Body.Close()
	switch d.learn(reply); reply.StatusCode {
	case http.StatusOK:
		d.done = 0
	case http.StatusPartialContent:
	case http.StatusNotFound:
		return fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden:
		return fault.Usage("the hub answers %q for %s of %s", reply.Status, d.name, d.id).Next("check the name; a private or gated model needs HF_TOKEN")
	default:
		return fmt.Errorf("the hub answers %q", reply.Status)
	}
	d.total = d.done + reply.ContentLength
	d.stall.Reset(patienceOf("HF_HUB_DOWNLOAD_TIMEOUT"))
	_, err = io.Copy(d, reply.Body)
	return cmp.Or(err, d.file.Truncate(d.done))
}

// redirect keeps the token from any other server. Go alone would send it to another port, or a subdomain.
func (d *download) redirect(next *http.Request, via []*http.Request) error {
	if len(via) == 10 {
		return errors.New("the hub redirects without end")
	}
	if hub := via[0].URL; next.URL.Host != hub.Host || next.URL.Scheme != hub.Scheme {
		next.Header.Del("Authorization")
	}
	d.learn(next.Response)
	return nil
}

// learn takes the commit from a reply of the hub's, and the checksum that it gives for a large file.
func (d *download) learn(reply *http.Response) {
	if commit := reply.Header.Get("X-Repo-Commit"); commitID().MatchString(commit) {
		d.checksum = cmp.Or(d.checksum, sha256Tag().FindString(cmp.Or(reply.Header.Get("X-Linked-Etag"), reply.Header.Get("Etag"))))
		if !commitID().MatchString(d.revision) {
			d.revision = commit
		}
	}
}

func (d *download) Write(p []byte) (int, error) {
	d.stall.Reset(patienceOf("HF_HUB_DOWNLOAD_TIMEOUT"))
	n, err := d.file.WriteAt(p, d.done)
	d.done += int64(n)
	d.progress("Fetching "+d.name, int(d.done>>10), int(max(d.total, 0)>>10))
	return n, err
}
