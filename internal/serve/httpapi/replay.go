package httpapi

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/engram9/engram9/acm/execution"
)

const (
	keyHeader = "Idempotency-Key"
	maxKey    = 255 // bytes

	maxReplays     = 10000
	maxReplayBytes = 32 << 20
)

// replays are the latest replies to requests that had a key.
type replays struct {
	mu    sync.Mutex
	byKey map[string]*replay
	kept  []string // the keys that have a reply, oldest first
	bytes int      // of those replies
}

type replay struct {
	request [sha256.Size]byte
	done    chan struct{}
	reply   reply // once done, if it was kept
}

func wantKey(r *http.Request) error {
	if key := r.Header.Get(keyHeader); key == "" || len(key) > maxKey {
		return &execution.Refusal{
			Class: execution.Invalid, Code: "IDEMPOTENCY_KEY_REQUIRED",
			Message: fmt.Sprintf("the request needs an %s header of 1 to %d bytes", keyHeader, maxKey),
			Hint:    "send a new key, such as a UUID, with each request, and the same one when you retry it",
		}
	}
	return nil
}

var errKeyReused = &execution.Refusal{
	Class: execution.Conflict, Code: "IDEMPOTENCY_KEY_REUSED",
	Message: "that " + keyHeader + " was sent with another request", Hint: "send a new key",
}

// once does the work of the first write with a key. A repeat waits for that, and gets its reply.
func (s *Server) once(r *http.Request, work func() reply) reply {
	data, err := body(r)
	if err = cmp.Or(err, wantKey(r)); err != nil {
		return s.failure(r, err)
	}
	key, request := r.Header.Get(keyHeader), sha256.Sum256(fmt.Appendf(nil, "%s %s", strings.TrimSuffix(r.URL.Path, "/"), data))
	for {
		first, ours := s.replays.claim(key, request)
		if ours {
			defer s.replays.finish(key, first)
			answered := work()
			if answered.code < http.StatusInternalServerError { // else a retry may fare better
				first.reply = reply{answered.code, answered.body, true}
			}
			return answered
		}
		if first.request != request {
			return s.failure(r, errKeyReused)
		}
		if <-first.done; first.reply.replayed {
			return first.reply
		}
	}
}

func (p *replays) claim(key string, request [sha256.Size]byte) (_ *replay, isNew bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if first := p.byKey[key]; first != nil {
		return first, false
	}
	p.byKey[key] = &replay{request: request, done: make(chan struct{})}
	return p.byKey[key], true
}

// finish keeps a claim's reply in place of the oldest, or frees its key if it has none.
func (p *replays) finish(key string, claim *replay) {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(claim.done)
	if !claim.reply.replayed {
		delete(p.byKey, key)
		return
	}
	p.kept, p.bytes = append(p.kept, key), p.bytes+len(claim.reply.body)
	for len(p.kept) > maxReplays || p.bytes > maxReplayBytes {
		p.bytes -= len(p.byKey[p.kept[0]].reply.body)
		delete(p.byKey, p.kept[0])
		p.kept = p.kept[1:]
	}
}
