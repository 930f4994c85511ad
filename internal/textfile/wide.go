package textfile

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// The decoders of x/text put U+FFFD in place of damage. These report it.

func decodeUTF16(data []byte, order binary.ByteOrder) (string, error) {
	text := make([]byte, 0, len(data)/2)
	for len(data) >= 2 {
		r := rune(order.Uint16(data))
		data = data[2:]
		if utf16.IsSurrogate(r) {
			if len(data) < 2 {
				return "", damaged("UTF-16", string(text))
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				return "", damaged("UTF-16", string(text))
			}
			data = data[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	// A tool that knows nothing of UTF-16 may have appended a one-byte ending.
	if len(data) == 1 && data[0] != '\n' && data[0] != '\x1a' {
		return "", damaged("UTF-16", string(text))
	}
	return string(text), nil
}

func decodeUTF32(data []byte, order binary.ByteOrder) (string, error) {
	text := make([]byte, 0, len(data)/4)
	for ; len(data) > 0; data = data[4:] {
		if len(data) < 4 || !utf8.ValidRune(rune(order.Uint32(data))) {
			return "", damaged("UTF-32", string(text))
		}
		text = utf8.AppendRune(text, rune(order.Uint32(data)))
	}
	return string(text), nil
}

// decodeUnmarkedUTF16 reads data that holds zero bytes. In UTF-16 most come from
// ASCII characters, which text in any script has some of, and so fall on one
// side of each pair.
func decodeUnmarkedUTF16(data []byte) (text string, ok bool) {
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	var order binary.ByteOrder = binary.LittleEndian
	if zeros[0] > zeros[1] {
		order = binary.BigEndian
	}
	most, fewest := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	if most < 2*fewest || most < 2 || most*40 < len(data) {
		return "", false
	}
	text, err := decodeUTF16(data, order)
	return text, err == nil
}
