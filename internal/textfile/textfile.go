// Package textfile turns the bytes of a text file, as any common editor or
// shell saves it, into UTF-8 with LF line ends.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// ErrBinary reports data that is not text in any encoding.
var ErrBinary = errors.New("binary data, not text")

// A DamageError reports text that breaks the rules of its own encoding.
type DamageError struct {
	Encoding string
	Line     int // from 1
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("line %d is not valid %s", e.Line, e.Encoding)
}

// Decode returns the text in data. It reads UTF-8 and UTF-16 with or without a
// byte-order mark, UTF-32 with one, and otherwise Windows-1252. CRLF and CR
// become LF, and a trailing Ctrl-Z goes. The error wraps ErrBinary or is a
// *DamageError.
func Decode(data []byte) (string, error) {
	text, err := transcode(data)
	if err != nil {
		return "", err
	}
	// Tools that each add a mark leave more than one.
	text = strings.TrimLeft(text, "\ufeff")
	if body := strings.TrimRight(text, "\r\n"); strings.HasSuffix(body, "\x1a") {
		text = strings.TrimRight(body, "\x1a")
	}
	if isBinary(text) {
		return "", ErrBinary
	}
	return unixLines(text), nil
}

func transcode(data []byte) (string, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")):
		return decodeUTF32(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return decodeUTF32(data, binary.BigEndian)
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return decodeUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return decodeUTF16(data, binary.BigEndian)
	case bytes.IndexByte(data, 0) >= 0:
		if text, ok := decodeUnmarkedUTF16(data); ok {
			return text, nil
		}
		before, _, _ := bytes.Cut(data, []byte{0})
		return "", fmt.Errorf("%w: line %d holds a NUL byte", ErrBinary, lineAfter(string(before)))
	case utf8.Valid(data):
		return string(data), nil
	}
	return decodeLegacy(string(data))
}

// decodeLegacy reads text that is not valid UTF-8. Windows-1252 text very
// rarely forms a multi-byte sequence by chance, so text that has about as many
// of those as stray bytes is damaged UTF-8, which converting would garble.
func decodeLegacy(text string) (string, error) {
	if isBinary(text) {
		return "", ErrBinary
	}
	var sequences, strays, firstStray int
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			if strays++; strays == 1 {
				firstStray = i
			}
		case r >= utf8.RuneSelf:
			sequences++
		}
	}
	if sequences*4 >= strays || strings.HasPrefix(text, "\ufeff") {
		return "", damaged("UTF-8", text[:firstStray])
	}
	return charmap.Windows1252.NewDecoder().String(text)
}

// damaged reports a fault that follows the text before.
func damaged(encoding, before string) error {
	return &DamageError{Encoding: encoding, Line: lineAfter(before)}
}

func lineAfter(text string) int { return 1 + strings.Count(unixLines(text), "\n") }

// isBinary reports whether text holds a NUL, or more control characters than
// page breaks, terminal colours and the odd accident explain.
func isBinary(text string) bool {
	controls := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == 0:
			return true
		case c < '\a' || c > '\r' && c < ' ' && c != '\x1b':
			controls++
		}
	}
	return controls > 1+len(text)/32
}

func unixLines(text string) string {
	// CR CR LF is what a CRLF file becomes when it is converted a second time.
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, end, "\n")
	}
	return text
}
