// Package proxy stands between an agent and its model, and puts each reply on
// record before the agent can act on it.
package proxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/loopback"
	"github.com/engram9/engram9/internal/text/redact"
)

const (
	maxBody       = 64 << 20 // of a request, and of a reply once unzipped
	headerTimeout = 10 * time.Second
	grace         = 30 * time.Second // for the replies under way at shutdown
)

// Options say where a Proxy sends requests and keeps its record.
type Options struct {
	Upstream    *url.URL    // from ParseUpstream
	Dir         string      // the folder of the sessions' files
	HoldStreams bool        // release not even the text of a stream before it is recorded
	Failed      func(error) // hears of each failure that is not the agent's doing
}

// A Proxy records the exchanges with one model endpoint.
type Proxy struct {
	Options
	Session string // for the requests that name none

	journal  *journal
	redactor *redact.Redactor
	via      string // marks the requests that it sends, so as to know them again
}

// New returns a Proxy with a session of its own, once Dir has proved writable.
func New(o Options) (*Proxy, error) {
	journal := &journal{dir: o.Dir, left: map[string]tail{}}
	if err := journal.locked(func(*os.Root) error { return nil }); err != nil {
		return nil, errUnwritable(err)
	}
	return &Proxy{
		Options: o, Session: ulid.MustNew(ulid.Now(), rand.Reader).String(),
		journal: journal, redactor: redact.New(false), via: "1.1 engram9-" + rand.Text(),
	}, nil
}

// Serve answers requests until ctx ends. By its return, every exchange that had
// begun is on record, finished or not.
func (p *Proxy) Serve(ctx context.Context, l net.Listener) error {
	var answering sync.RWMutex
	server := &http.Server{ReadHeaderTimeout: headerTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answering.RLock()
		defer answering.RUnlock()
		if err := p.answer(w, r); err != nil {
			p.refuse(w, err)
		}
	})}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(patience) != nil {
		server.Close()
	}
	answering.Lock()
	defer answering.Unlock()
	return nil
}

func (p *Proxy) answer(w http.ResponseWriter, r *http.Request) error {
	if status, err := loopback.Admit(w, r); err != nil {
		return refusal{status, err}
	}
	if strings.Contains(strings.Join(r.Header.Values("Via"), ","), p.via) {
		return refusal{http.StatusLoopDetected, errLoop()}
	}
	relay := &httputil.ReverseProxy{Rewrite: p.rewrite, ErrorLog: log.New(io.Discard, "", 0)}
	switch api, model := apiOf(r); {
	case api != nil:
		x, err := p.begin(r, api, model)
		if err != nil {
			return err
		}
		relay.ModifyResponse, relay.ErrorHandler = x.receive, x.fail
	case harmlessRoute().MatchString(r.Method + " " + r.URL.Path):
		relay.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
			p.refuse(w, refusal{http.StatusBadGateway, errNoReply(err)})
		}
	default:
		return refusal{http.StatusNotFound, fault.New("%s %s cannot be recorded, so it is not passed on", r.Method, r.URL.EscapedPath()).
			Next("POST to /v1/chat/completions, /v1/responses, /v1/messages or /v1beta/models/MODEL:generateContent")}
	}
	relay.ServeHTTP(w, r)
	return nil
}

func (p *Proxy) rewrite(r *httputil.ProxyRequest) {
	r.SetURL(p.Upstream)
	dropHarnessHeaders(r.Out.Header) // an agent has no say in where its request or its record goes
	r.Out.Header.Del("Upgrade")
	r.Out.Header.Del("Accept-Encoding") // the transport then asks for gzip, and undoes it
	r.Out.Header.Add("Via", p.via)
}

func dropHarnessHeaders(h http.Header) {
	maps.DeleteFunc(h, func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Harness-") })
}

// A refusal is the proxy's own answer, in place of the model's.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func (p *Proxy) refuse(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if r, ok := errors.AsType[refusal](err); ok {
		status = r.status
	}
	if status >= http.StatusInternalServerError || status == http.StatusConflict {
		p.Failed(err)
	}
	if status != http.StatusBadGateway {
		w.Header().Set("X-Should-Retry", "false") // the vendors' clients would retry a 409 or a 500
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	w.Write(errorBody(err))
}

// errorBody has a shape that the clients of all three APIs show to their users.
func errorBody(err error) []byte {
	message := "engram9 acm proxy: " + err.Error()
	if hint := fault.Hint(err); hint != "" {
		message += "; " + hint
	}
	quoted, _ := json.Marshal(message)
	return []byte(`{"type":"error","error":{"type":"proxy_error","message":` + string(quoted) + "}}\n")
}

const upstreamHint = "give the model's endpoint, such as --upstream https://api.anthropic.com"

// ParseUpstream reads the address of the model endpoint for a proxy that listens
// at self. Its errors do not quote the text, which may hold a key.
func ParseUpstream(text string, self net.Addr) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case text == "":
		return nil, fault.Usage("no upstream is given").Next(upstreamHint)
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, fault.Usage("the upstream is not an http or https URL").Next(upstreamHint)
	case u.User != nil || u.RawQuery != "":
		return nil, fault.Usage("the upstream's URL has a user or a query").Next("leave that out; the agent's own key is passed on")
	}
	_, port, _ := net.SplitHostPort(self.String())
	if cmp.Or(u.Port(), "80") == port && (loopback.ThisMachine(u.Host) || u.Host == self.String()) {
		return nil, errLoop()
	}
	// Requests bring the version with them, and OPENAI_BASE_URL teaches people to add it.
	u.Path = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/v1"), "/v1beta")
	return u, nil
}

func errLoop() error { return fault.Usage("the upstream is this proxy itself").Next(upstreamHint) }

func errNoReply(err error) error {
	return fault.New("the upstream did not answer: %w", err).Next("check --upstream")
}
