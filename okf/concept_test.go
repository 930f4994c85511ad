package okf

import (
	"bytes"
	"testing"
	"time"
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

func TestExtend(t *testing.T) {
	const page = "---\n# mine\ntitle:  Mine\ndescription:\ngenerated: {by: me}\nseen: x\nids: a\nsources:\n- id: s\n  tags: [1, no]\n---\nBody\n"
	const want = `---
# mine
title:  Mine
type: concept
description: "Ours"
seen: z
ids:
  - a
  - b
generated: { by: "us", at: "0001-01-01T00:00:00Z" }
sources:
  - { id: s, tags: [1, "no"] }
  - { id: t, resource: "r" }
---
`
	got := Frontmatter{
		Type: "concept", Title: "Ours", Description: "Ours", GeneratedBy: "us",
		Extensions: []Field{{Key: "seen", Value: "z"}, {Key: "ids", List: []string{"a", "b"}}}, Sources: []Source{{ID: "t", Resource: "r"}},
	}.Extend([]byte(page), "seen")
	if string(got) != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestLog(t *testing.T) {
	log := make(Log)
	log.Include([]byte("---\ntitle: x\n---\n# Old\n\n## [2026-01-02] ingest | Notes\n- one\n\n## 2026-01-01\n- two\n"))
	log.Add(time.Date(2026, 1, 2, 9, 0, 0, 0, time.UTC), "Update", Entry{Path: "a b.md", Title: "A"})
	const want = "# Log\n\n## 2026-01-02\n\ningest | Notes\n- one\n- **Update**: [A](a%20b.md)\n\n## 2026-01-01\n\n- two\n"
	if got := log.Bytes(); string(got) != want {
		t.Errorf("got:\n%s", got)
	}
}
