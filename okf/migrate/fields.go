package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/frontmatter"
)

func (d *document) get(key string) *yaml.Node { return frontmatter.Get(d.front.Root, key) }
func (d *document) value(key string) string   { return strings.TrimSpace(frontmatter.Text(d.get(key))) }

// checkKeys refuses mappings that readers disagree on: those with a key twice, and
// those with a key that is no scalar, as a template's {{date}} is to YAML.
func checkKeys(n *yaml.Node) error {
	if n == nil {
		return nil
	}
	seen := map[string]bool{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if child.Kind == yaml.MappingNode || child.Kind == yaml.SequenceNode {
				return fault.New("%w: braces open a mapping, and this one has no proper key", frontmatter.ErrYAML).At("", child.Line+1).
					Next(`put double quotes around a value such as {{date}}`)
			}
			if seen[child.Value] {
				return fault.New("the frontmatter has the key %q twice", child.Value).At("", child.Line+1).Next("keep one")
			}
			seen[child.Value] = true
		}
		if err := checkKeys(child); err != nil {
			return err
		}
	}
	return nil
}

// field returns a top-level key for editing. Its Key is nil if the page has none, or
// fails because it cannot be edited.
func (d *document) field(key string) frontmatter.Field {
	fields, byLine := d.front.Fields()
	if !byLine {
		d.fail(fault.New("the frontmatter cannot be edited line by line").At("", 2).
			Next(`write it as lines of "key: value" that are not indented`))
	}
	if i := slices.IndexFunc(fields, func(f frontmatter.Field) bool { return f.Key.Value == key }); i >= 0 {
		return fields[i]
	}
	return frontmatter.Field{}
}

// addFields puts lines of YAML at the end of the frontmatter, which it starts if
// there is none.
func (d *document) addFields(lines string) {
	switch first, _, _ := strings.Cut(d.body(), "\n"); {
	case d.front.Root == nil && strings.TrimSpace(first) == "+++":
		d.fail(fault.New("the frontmatter is TOML").At("", 1).Next("rewrite it as YAML, between lines of three dashes"))
	case d.front.Root == nil:
		d.insert(d.top(), "---\n"+lines+"---\n")
	case lines != "":
		d.field("") // to fail if it cannot be edited
		d.insert(d.front.End, lines)
	}
}

// fillField gives a value to a key that has none. It keeps a comment on the line.
func (d *document) fillField(f frontmatter.Field, value string) {
	_, end := d.lineAt(f.Start)
	colon := f.Start + strings.IndexByte(d.text[f.Start:end], ':') + 1
	if blank, _, commented := strings.Cut(d.text[colon:end], "#"); commented {
		end = colon + len(strings.TrimRight(blank, " \t"))
	}
	d.replace(colon, end, value)
}

// isBlank reports whether a field is null, "" or [], all on the line of its key.
func isBlank(f frontmatter.Field) bool {
	empty := f.Value.Kind == yaml.SequenceNode || f.Value.Kind == yaml.ScalarNode && strings.TrimSpace(frontmatter.Text(f.Value)) == ""
	return empty && len(f.Value.Content) == 0 && f.Value.Line == f.Key.Line && f.Value.Anchor == ""
}

// setAside renames a key whose value the format would misread, and puts lines
// before it.
func (d *document) setAside(f frontmatter.Field, lines string) {
	name := "x-engram9-original-" + f.Key.Value
	for n := 2; d.get(name) != nil; n++ {
		name = fmt.Sprintf("x-engram9-original-%s-%d", f.Key.Value, n)
	}
	at := f.Start + max(0, strings.Index(d.text[f.Start:f.End], f.Key.Value))
	d.insert(f.Start, lines)
	d.replace(at, at+len(f.Key.Value), name)
}

// quote writes a YAML string. Every escape of Go's is also one of YAML's.
func quote(s string) string { return strconv.Quote(s) }

func yamlLine(key, value string) string { return key + ": " + quote(value) + "\n" }
