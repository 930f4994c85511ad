// Package okf writes the files of an Open Knowledge Format bundle: Markdown
// concepts under YAML frontmatter, and the indexes that list them.
package okf

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// Version is the version of the format that written bundles declare.
const Version = "0.2"

// A Status is a concept's place in its lifecycle.
type Status string

const (
	Draft      Status = "draft"
	Stable     Status = "stable"
	Deprecated Status = "deprecated"
)

// Frontmatter is the metadata of a concept. Zero fields are left out.
type Frontmatter struct {
	Type         string
	Title        string
	Description  string
	Status       Status
	SupersededBy string // a path, relative to the concept
	StaleAfter   time.Time
	GeneratedBy  string // an actor, such as "process:name"
	GeneratedAt  time.Time
	Verified     []Verification
	Extensions   []Field
	Sources      []Source
}

// A Verification says that an actor, such as "human:name", checked a concept.
type Verification struct {
	By string
	At time.Time
}

// A Field is a key that the format does not define. It holds Value, or List if
// that is not nil.
type Field struct {
	Key   string
	Value string
	List  []string
}

// A Source is something that a concept derives from. A footnote labelled with
// its ID ties a claim to it.
type Source struct {
	ID       string
	Resource string
	Title    string
}

// Bytes returns the frontmatter between its delimiters. Every item of a list is
// one line and no line is folded, so that a small change is a small diff.
func (f Frontmatter) Bytes() []byte {
	var b bytes.Buffer
	field := func(key, yaml string) {
		if yaml != "" && yaml != `""` {
			b.WriteString(key + ": " + yaml + "\n")
		}
	}
	b.WriteString("---\n")
	field("type", scalar(f.Type))
	field("title", quote(f.Title))
	field("description", quote(f.Description))
	field("status", scalar(string(f.Status)))
	field("superseded_by", quote(f.SupersededBy))
	field("stale_after", instant(f.StaleAfter))
	if f.GeneratedBy != "" {
		field("generated", "{ by: "+quote(f.GeneratedBy)+", at: "+quote(f.GeneratedAt.UTC().Format(time.RFC3339))+" }")
	}
	if len(f.Verified) > 0 {
		b.WriteString("verified:\n")
	}
	for _, v := range f.Verified {
		b.WriteString("  - { by: " + quote(v.By) + ", at: " + instant(v.At) + " }\n")
	}
	for _, x := range f.Extensions {
		if x.List == nil {
			field(x.Key, scalar(x.Value))
			continue
		}
		b.WriteString(x.Key + ":\n")
		for _, item := range x.List {
			b.WriteString("  - " + scalar(item) + "\n")
		}
	}
	if len(f.Sources) > 0 {
		b.WriteString("sources:\n")
	}
	for _, s := range f.Sources {
		b.WriteString("  - { id: " + scalar(s.ID) + ", resource: " + quote(s.Resource))
		if s.Title != "" {
			b.WriteString(", title: " + quote(s.Title))
		}
		b.WriteString(" }\n")
	}
	b.WriteString("---\n")
	return b.Bytes()
}

func instant(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return quote(t.UTC().Format(time.RFC3339))
}

// scalar leaves s bare only if every version of YAML reads it as that string.
func scalar(s string) string {
	for i, r := range s {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		if !letter && (i == 0 || r != '_' && (r < '0' || r > '9')) {
			return quote(s)
		}
	}
	switch strings.ToLower(s) {
	case "", "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return quote(s)
	}
	return s
}

// quote does not ask Unicode what is printable, as the answer changes with the
// Go release and the same concept must always give the same bytes.
func quote(s string) string {
	var b strings.Builder
	b.Grow(len(s) + 2)
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r < ' ', 0x7f <= r && r <= 0x9f, r == 0x2028, r == 0x2029, r == 0xfeff, r == 0xfffe, r == 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
