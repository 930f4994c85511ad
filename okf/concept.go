// Package okf writes the files of an Open Knowledge Format bundle: Markdown
// concepts under YAML frontmatter, and the indexes that list them.
package okf

import (
	"bytes"
	"fmt"
	"slices"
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
	PackSources  bool // two share a line
}

// A Verification says that an actor, such as "human:name", checked a concept.
type Verification struct {
	By string
	At time.Time
}

// A Field is a key that the format does not define. It holds Value, or List if
// that is not nil.
type Field struct {
	Key    string
	Value  string
	List   []string
	Packed bool // several items of List share a line
}

// A Source is something that a concept derives from. A footnote labelled with
// its ID ties a claim to it.
type Source struct {
	ID       string
	Resource string
	Title    string
}

// Bytes returns the frontmatter between its delimiters. No value is folded, and
// a list has one item a line or a few, so that a small change is a small diff.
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
	for _, x := range f.Extensions {
		if x.List == nil {
			field(x.Key, scalar(x.Value))
			continue
		}
		if x.Packed {
			items := make([]string, len(x.List))
			for i, item := range x.List {
				items[i] = scalar(item)
			}
			field(x.Key, packed(items, 3))
			continue
		}
		b.WriteString(x.Key + ":\n")
		for _, item := range x.List {
			b.WriteString("  - " + scalar(item) + "\n")
		}
	}
	if f.GeneratedBy != "" {
		field("generated", "{ by: "+quote(f.GeneratedBy)+", at: "+quote(f.GeneratedAt.UTC().Format(time.RFC3339))+" }")
	}
	if len(f.Verified) > 0 {
		b.WriteString("verified:\n")
	}
	for _, v := range f.Verified {
		b.WriteString("  - { by: " + quote(v.By) + ", at: " + instant(v.At) + " }\n")
	}
	sources := make([]string, len(f.Sources))
	for i, s := range f.Sources {
		if sources[i] = "{ id: " + scalar(s.ID) + ", resource: " + quote(s.Resource); s.Title != "" {
			sources[i] += ", title: " + quote(s.Title)
		}
		sources[i] += " }"
	}
	switch {
	case len(sources) == 0:
	case f.PackSources:
		field("sources", packed(sources, 2))
	default:
		b.WriteString("sources:\n  - " + strings.Join(sources, "\n  - ") + "\n")
	}
	b.WriteString("---\n")
	return b.Bytes()
}

// packed returns a list in brackets, with a few values on each line.
func packed(values []string, perLine int) string {
	var lines []string
	for line := range slices.Chunk(values, perLine) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return "[" + strings.Join(lines, ",\n  ") + "]"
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
