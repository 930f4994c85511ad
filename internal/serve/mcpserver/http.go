package mcpserver

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/memory"
)

const (
	sessionHeader = "Mcp-Session-Id"
	maxInitialize = 64 << 10 // of a request, searched for the client's name
)

// Handler serves store over streamable HTTP. It keeps no state and holds no stream
// open. The caller checks tokens, Host and Origin.
func Handler(store *memory.Store, sets Sets, version string) http.Handler {
	server := newServer(always(store), sets, version)
	inner := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Before revision 2026-07-28 a client gives its name only once. It does repeat
		// its session id, so that carries the name, even across a restart of ours.
		if name := clientName(r); name != "" {
			w.Header().Set(sessionHeader, rand.Text()+"."+base64.RawURLEncoding.EncodeToString([]byte(name)))
		}
		if session := r.Header.Get(sessionHeader); session != "" {
			r = r.WithContext(memory.WithSession(r.Context(), session))
		}
		inner.ServeHTTP(w, r)
	})
}

// clientName returns the client's name if r is an initialize request. It leaves the
// body to be read again.
func clientName(r *http.Request) string {
	var seen bytes.Buffer
	var message struct {
		Method string
		Params struct{ ClientInfo struct{ Name string } }
	}
	err := json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, maxInitialize), &seen)).Decode(&message)
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(&seen, r.Body), r.Body}
	if err != nil || message.Method != "initialize" {
		return ""
	}
	return cleanName(message.Params.ClientInfo.Name)
}

func nameInSession(h http.Header) string {
	_, encoded, _ := strings.Cut(h.Get(sessionHeader), ".")
	name, _ := base64.RawURLEncoding.DecodeString(encoded)
	return string(name)
}
