package textfile

import (
	"errors"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestUnicodeEncodings(t *testing.T) {
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		for _, want := range []string{"", "ok", "café 😀 \ufffd\n", "# 設計\n\n一つの答えを選びます。\n", "Привет, мир\n"} {
			data, err := enc.NewEncoder().Bytes([]byte(want))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := Decode(data); got != want || err != nil {
				t.Errorf("%v: Decode(%q) = %q, %v; want %q", enc, data, got, err, want)
			}
		}
	}
}

func TestLegacyText(t *testing.T) {
	for data, want := range map[string]string{
		"caf\xe9 \x93quoted\x94 \x80": "café “quoted” €",
		"a\r\nb\rc\r\r\nd\n":          "a\nb\nc\nd\n",
		"a\r\n\x1a":                   "a\n",
		"a\n\x1a\r\n":                 "a\n",
		"\x1b[1mbold\x1b[0m\f":        "\x1b[1mbold\x1b[0m\f",
		"\xff\xfea\x00\x1a":           "a",
	} {
		if got, err := Decode([]byte(data)); got != want || err != nil {
			t.Errorf("Decode(%q) = %q, %v; want %q", data, got, err, want)
		}
	}
}

func TestDamageNamesItsLine(t *testing.T) {
	for data, want := range map[string]DamageError{
		"café\r\nna\xefve\n":                {"UTF-8", 2},
		"\ufeffa\nb\n\xe9\xe9\xe9\xe9\xe9":  {"UTF-8", 3},
		"\xff\xfea\x00\n\x00\x00\xd8b\x00":  {"UTF-16", 2},
		"\xff\xfea\x00b":                    {"UTF-16", 1},
		"\xff\xfe\x00\x00\xff\xff\xff\x7f.": {"UTF-32", 1},
	} {
		_, err := Decode([]byte(data))
		if got, ok := errors.AsType[*DamageError](err); !ok || *got != want {
			t.Errorf("Decode(%q): error %v, want %v", data, err, &want)
		}
	}
}

func TestBinary(t *testing.T) {
	for _, data := range []string{
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00",
		"PK\x03\x04\x14\x00\x00\x00\x08\x00",
		"\x01\x00\x02\x00\x03\x00\x04\x00",
		"\x01\x02\x03\xfe\x04",
		"\x00\x00\x00\x00",
		"one stray \x00 in text.",
	} {
		if got, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("Decode(%q) = %q, %v; want ErrBinary", data, got, err)
		}
	}
}
