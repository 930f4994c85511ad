package validate

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
)

// decode returns a page as UTF-8. If it was saved otherwise the error says how,
// and the text, unless it is beyond reading, comes back for the other checks.
func decode(data []byte) ([]byte, error) {
	wide, valid := bytes.IndexByte(data, 0) >= 0, utf8.Valid(data)
	bareCR := bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0
	if valid && !wide && !bareCR {
		return data, nil
	}
	text, err := textfile.Decode(data)
	if damage, ok := errors.AsType[*textfile.DamageError](err); ok {
		problem := fault.New("the page is not valid %s", damage.Encoding).At("", damage.Line).Next("save it as UTF-8")
		if wide {
			return nil, problem
		}
		return bytes.ToValidUTF8(data, []byte("?")), problem
	}
	var problem *fault.Error
	switch {
	case err != nil:
		return nil, fault.New("the page is %w", err).Next("save it as UTF-8, or give it a name that does not end in .md")
	case bytes.Contains(data, []byte("\x00\x00\x00")):
		problem = fault.New("the page is UTF-32")
	case wide || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")):
		problem = fault.New("the page is UTF-16")
	default:
		return []byte(text), fault.New("the page's lines end in a bare CR").Next("save it with LF or CRLF line endings")
	}
	return []byte(text), problem.Next("save it as UTF-8")
}

var redactor = redact.New(false)

// checkSecrets relies on redaction keeping every line in its place.
func (p *page) checkSecrets(text string) {
	clean, found := redactor.Text(text)
	if len(found) == 0 {
		return
	}
	p.redacted = strings.Split(clean, "\n")
	for i, line := range strings.Split(text, "\n") {
		if p.redacted[i] == line {
			continue
		}
		marked := map[string]int{} // by kind, the markers that the line had already
		for _, kind := range redact.Marked(line) {
			marked[kind]++
		}
		for _, kind := range redact.Marked(p.redacted[i]) {
			if marked[kind]--; marked[kind] == -1 {
				p.add(secretFound, i+1, "this looks like a secret (%s); remove it, and revoke it if it was ever shared", kind)
			}
		}
	}
}
