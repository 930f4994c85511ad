package model

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

// redacting passes every text through clean before a back end sees it.
type redacting struct {
	Model
	clean func(string) string
}

func (r redacting) Complete(ctx context.Context, request Request) (Reply, error) {
	turns := make([]string, len(request.Turns))
	for i, turn := range request.Turns {
		turns[i] = r.text(turn)
	}
	request.System, request.Turns = r.text(request.System), turns
	return r.Model.Complete(ctx, request)
}

// text cleans the strings of any JSON one by one first: escapes can hide a secret, and
// one removed from raw JSON can take a closing quote along. The whole is cleaned after,
// for a secret that only its key gives away.
func (r redacting) text(s string) string {
	if json.Valid([]byte(s)) {
		return r.clean(r.strings(s))
	}
	var b strings.Builder
	for line := range strings.Lines(s) {
		if json.Valid([]byte(line)) {
			line = r.strings(line)
		}
		b.WriteString(line)
	}
	return r.clean(b.String())
}

var jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

// strings cleans each string of a valid JSON text, and keeps every other byte.
func (r redacting) strings(text string) string {
	return jsonString().ReplaceAllStringFunc(text, func(literal string) string {
		var value string
		_ = json.Unmarshal([]byte(literal), &value) // the text is valid
		if clean := r.clean(value); clean != value {
			quoted, _ := json.Marshal(clean)
			return string(quoted)
		}
		return literal
	})
}
