// Package textfile reads users' files within a size limit, and turns their bytes
// into UTF-8 with LF line ends. It never guesses an encoding.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

// ErrBinary reports data that is not text.
var ErrBinary = errors.New("binary data, not text")

// A DamageError reports bytes that break the rules of the encoding they were read in.
type DamageError struct {
	Encoding string
	Line     int // from 1
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("line %d is not valid %s", e.Line, e.Encoding)
}

// Decode returns the text in data, which is UTF-8 or what its byte-order mark
// says. CRLF and CR become LF, and a trailing Ctrl-Z goes. The error wraps
// ErrBinary or is a *DamageError.
func Decode(data []byte) (string, error) {
	if marked, ok := markedEncoding(data); ok && !marked.IsUTF8() {
		var err error
		if data, err = io.ReadAll(marked.Reader(bytes.NewReader(data))); err != nil {
			return "", err
		}
	}
	text := tidy(string(data))
	if before, _, found := strings.Cut(text, "\x00"); found {
		return "", fmt.Errorf("%w: line %d holds a NUL byte", ErrBinary, 1+strings.Count(before, "\n"))
	}
	if isBinary(text) {
		return "", ErrBinary
	}
	if !utf8.ValidString(text) {
		damage := &DamageError{Encoding: "UTF-8"}
		for line := range strings.Lines(text) {
			if damage.Line++; !utf8.ValidString(line) {
				return "", damage
			}
		}
	}
	return text, nil
}

// Loose is Decode for comparing or searching a file. What cannot be decoded comes
// back as the bytes that it is, so the result is not fit to store.
func Loose(data []byte) string {
	if text, err := Decode(data); err == nil {
		return text
	}
	return tidy(string(data))
}

// Explain words a failure to read a file, for a command that has --encoding.
func Explain(file string, err error) *fault.Error {
	if damage, ok := errors.AsType[*DamageError](err); ok {
		return fault.Usage("the text is not valid %s", damage.Encoding).At(file, damage.Line).
			Next("name its encoding, as in --encoding windows-1252 or --encoding shift_jis, or save it as UTF-8")
	}
	if errors.Is(err, ErrBinary) {
		return fault.Usage("%w", err).At(file, 0).
			Next("if it is UTF-16 with no byte-order mark, pass --encoding utf-16le or utf-16be; otherwise export it as text")
	}
	return fault.Usage("%w", fault.Pathless(err)).At(file, 0).Next("%s", fault.Hint(err))
}

func tidy(text string) string {
	// Tools that each add a mark leave more than one.
	text = strings.TrimLeft(text, "\ufeff")
	if body := strings.TrimRight(text, "\r\n"); strings.HasSuffix(body, "\x1a") {
		text = strings.TrimRight(body, "\x1a")
	}
	// CR CR LF is what a CRLF file becomes when it is converted a second time.
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, end, "\n")
	}
	return text
}

// isBinary reports whether text holds more control characters than page breaks,
// terminal colours and the odd accident explain.
func isBinary(text string) bool {
	controls := 0
	for i := range len(text) {
		if c := text[i]; c < '\a' || c > '\r' && c < ' ' && c != '\x1b' {
			controls++
		}
	}
	return controls > 1+len(text)/32
}

var colourCode = lazy.Regexp(`\x1b\[[0-9;]*[mK]`)

// StripColours removes the colour codes that captured terminal output is full of.
func StripColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colourCode().ReplaceAllString(text, "")
}

// JSON is [json.Marshal] for what no browser runs: <, > and & stay as they were written.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
