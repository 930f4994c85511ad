package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/loopback"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/when"
)

const (
	maxBody   = 4 << 20
	maxV1Body = 1 << 20
)

func bodyLimit(r *http.Request) int64 {
	if inV1(r) {
		return maxV1Body
	}
	return maxBody
}

func tooLarge(r *http.Request) error {
	return statusError{http.StatusRequestEntityTooLarge, fault.New("the body is over the limit of %d MiB", bodyLimit(r)>>20).Next("send less at a time")}
}

// body returns the body as UTF-8, and leaves it to be read again.
func body(r *http.Request) ([]byte, error) {
	data, err := io.ReadAll(r.Body)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge(r)
	} else if err != nil {
		return nil, fault.Usage("cannot read the body: %w", err)
	}
	r.Body = io.NopCloser(bytes.NewReader(data))
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fault.Usage("cannot read the body: %w", err).Next("send JSON in UTF-8")
	}
	return []byte(text), nil
}

const seeOpenAPI = "GET /openapi.json lists each route's fields"

// strictly gives answer a request's JSON body whatever its content type, since "curl -d"
// gives a wrong one. A field that In lacks is an error.
func strictly[In any](answer func(context.Context, In) (any, error)) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		var in In
		if ignored, err := decodeLeniently(r, &in); err != nil {
			return nil, err
		} else if len(ignored) > 0 {
			return nil, fault.Usage("unknown field %q", ignored[0]).Next(seeOpenAPI)
		}
		return answer(r.Context(), in)
	}
}

// decodeLeniently returns the unknown fields instead. The first clients of
// /remember and /recall were free to send any.
func decodeLeniently(r *http.Request, request any) (ignored []string, err error) {
	data, err := body(r)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	var given map[string]json.RawMessage
	if err = json.Unmarshal(data, &given); err == nil {
		err = json.Unmarshal(data, request)
	}
	if err != nil {
		return nil, invalid(err)
	}
	known := fields(reflect.TypeOf(request).Elem())
	for name := range given {
		if known[strings.ToLower(name)] == nil {
			ignored = append(ignored, name)
		}
	}
	slices.Sort(ignored)
	return ignored, nil
}

// fields returns the types of a struct's fields by their JSON names.
func fields(t reflect.Type) map[string]reflect.Type {
	all := make(map[string]reflect.Type)
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			all[name] = f.Type
		}
	}
	return all
}

// invalid words a decoding error without Go's names for things.
func invalid(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.Usage("the body is not JSON at byte %d: %w", syntax.Offset, err).Next("send one JSON object")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fault.Usage("%s: expected %s, not %s", wrong.Field, jsonType(wrong.Type), wrong.Value).Next(seeOpenAPI)
	}
	return fault.Usage("the body is not a JSON object").Next(seeOpenAPI)
}

// jsonType returns JSON Schema's name for a Go type.
func jsonType(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kinds := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number", reflect.Slice: "array"}
	return cmp.Or(kinds[t.Kind()], "object")
}

// parseTime reads an optional field into t.
func parseTime(t *time.Time, field, value string) (err error) {
	if value == "" {
		return nil
	}
	if *t, err = when.Parse(value); err != nil {
		return fault.Usage("%s: %w", field, err).Next("%s", fault.Hint(err))
	}
	return nil
}

// local refuses a path that could lead out of the repository. The store itself
// refuses one that does so through a link.
func local(paths ...string) error {
	for _, path := range paths {
		if path != "" && !filepath.IsLocal(path) {
			return fault.Usage("the path %q is not within the repository", path).Next(`give it from the top of the repository, without ".."`)
		}
	}
	return nil
}

// checkTier takes 0 for a tier that is not given.
func checkTier(t event.Trust) error {
	if t < 0 || t > event.T3 {
		return fault.Usage("trust tier %d is not 1, 2 or 3", t)
	}
	return nil
}

// TokenVariable names the environment variable that holds the bearer token.
const TokenVariable = loopback.TokenVariable

// Exposure returns the warning, if one is due, for serving at a bound address.
func Exposure(addr, token string) *fault.Error {
	if token != "" || loopback.Is(addr) {
		return nil
	}
	return fault.New("other machines can reach %s, but there is no token, so their requests will be refused", addr).
		Next("set %s, or listen on 127.0.0.1", TokenVariable)
}

// admit says why a request may not be served, if it may not.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) error {
	if s.Token == "" {
		if status, err := loopback.Admit(w, r); err != nil {
			return statusError{status, err}
		}
	} else if err := loopback.CheckOrigin(r); err != nil {
		return statusError{http.StatusForbidden, err}
	} else if scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " "); !sameToken(given, s.Token) || !strings.EqualFold(scheme, "Bearer") {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return statusError{http.StatusUnauthorized, fault.New("the token is missing or wrong").Next(`send "Authorization: Bearer" and the server's %s`, TokenVariable)}
	}
	if r.ContentLength > bodyLimit(r) {
		return tooLarge(r)
	}
	return nil
}

// sameToken compares digests, so that the time taken does not tell even the length.
func sameToken(given, token string) bool {
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
