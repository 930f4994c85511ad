package okf

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

func FuzzTextStaysAString(f *testing.F) {
	for _, seed := range []string{"no", "Null", "1e3", "2026-01-01", "a: b", "- x", "@x", "'q' \"q\"", "a\n---\nb", "#", "\\", "\x00\x7f\u0085\u2028\ufeff", "😀", "a, b}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || !utf8.ValidString(text) {
			return
		}
		written := Frontmatter{
			Type: text, Title: text, Extensions: []Field{{Key: "list", List: []string{text}}}, Sources: []Source{{ID: text, Resource: text}},
		}.Bytes()
		var got struct {
			Type, Title any
			List        []any
			Sources     []struct{ ID, Resource any }
		}
		if err := yaml.Unmarshal(written, &got); err != nil {
			t.Fatalf("%v in:\n%s", err, written)
		}
		for _, value := range []any{got.Type, got.Title, got.List[0], got.Sources[0].ID, got.Sources[0].Resource} {
			if value != text || bytes.Count(written, []byte("\n")) != 8 {
				t.Errorf("%q came back as %#v from:\n%s", text, value, written)
			}
		}
	})
}
