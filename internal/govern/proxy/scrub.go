package proxy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/evidence"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A scrubber takes out of a reply whatever looks like a secret, and the
// request's own credentials whatever they look like.
type scrubber struct {
	redactor    *redact.Redactor
	credentials *strings.Replacer
}

func newScrubber(redactor *redact.Redactor, r *http.Request) scrubber {
	const shortest = 8 // below that it is a stand-in such as "ollama", which is also a word
	var secrets []string
	for _, fields := range []map[string][]string{r.Header, r.URL.Query()} {
		for name, values := range fields {
			if credentialName().MatchString(strings.ToLower(name)) {
				secrets = append(secrets, strings.FieldsFunc(strings.Join(values, " "), func(c rune) bool { return strings.ContainsRune(" ;=", c) })...)
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may begin with another
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, "«redacted:credential»")
		}
	}
	return scrubber{redactor, strings.NewReplacer(pairs...)}
}

var credentialName = lazy.Regexp(`auth|key|token|secret|cookie`)

func (s scrubber) text(text string) string {
	clean, _ := s.redactor.Text(s.credentials.Replace(text))
	return clean
}

// body cleans text that may be JSON, whose escapes could hide a secret.
func (s scrubber) body(text string) string {
	clean, _ := s.redactor.JSON([]byte(s.credentials.Replace(string(respell([]byte(text))))))
	return string(clean)
}

// json cleans a tool's input. One that cannot be hashed as JSON is kept as a string.
func (s scrubber) json(input []byte) json.RawMessage {
	clean := s.body(cmp.Or(string(input), "{}"))
	if _, err := evidence.Hash([]byte(clean)); err != nil || !json.Valid([]byte(clean)) {
		return encode(clean)
	}
	return json.RawMessage(clean)
}

func (s scrubber) error(err error) error {
	return fault.New("%s", s.text(err.Error())).Next("%s", fault.Hint(err))
}

// respell writes JSON again without needless escapes, repeated keys or halves of
// surrogate pairs. Other text stays as it is.
func respell(data []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); !json.Valid(data) || decoder.Decode(&value) != nil {
		return data
	}
	return encode(value)
}

func encode(value any) json.RawMessage {
	data, _ := textfile.JSON(value) // strings, and values that came from JSON, always encode
	return data
}
