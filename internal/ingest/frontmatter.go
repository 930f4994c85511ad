package ingest

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/lazy"
)

const maxFrontmatter = 1 << 20

// A property is a value that a document gives about itself.
type property struct {
	value string
	line  int
}

// properties holds frontmatter by folded key. A list's items are joined by commas.
type properties map[string]property

var (
	frontmatterBlock = lazy.Regexp(`(?s)\A\s*?(?m:^)---[ \t]*\n(.*?)(?m:^(?:---|\.\.\.)[ \t]*$)`)
	yamlKey          = lazy.Regexp(`\A[\w-]+:`)
)

// cutFrontmatter returns the body of a document and the line on which it starts.
// Frontmatter that is not valid YAML comes back as a paragraph: left in the
// body, its closing dashes would make it a heading.
func cutFrontmatter(text string) (front properties, broken []block, body string, line int) {
	match := frontmatterBlock().FindStringSubmatchIndex(text)
	if match == nil {
		return nil, nil, text, 1
	}
	source, first := text[match[2]:match[3]], 1+strings.Count(text[:match[2]], "\n")
	front, ok := parseProperties(source, first)
	switch {
	case !ok && yamlKey().MatchString(source):
		broken = []block{paragraph(trimBlankLines(source), first)}
	case !ok && !isBlank(source):
		return nil, nil, text, 1 // the dashes were thematic breaks
	}
	return front, broken, text[match[1]:], first + strings.Count(source, "\n")
}

// parseProperties decodes into nodes, so that aliases are never expanded.
func parseProperties(source string, firstLine int) (properties, bool) {
	var root yaml.Node
	if len(source) > maxFrontmatter || yaml.Unmarshal([]byte(source), &root) != nil ||
		len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil, false
	}
	front := properties{}
	for pairs := root.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		key, value := pairs[0], pairs[1]
		front[foldKey(key.Value)] = property{yamlText(value), firstLine + key.Line - 1}
	}
	return front, true
}

func yamlText(node *yaml.Node) string {
	if node.Kind == yaml.AliasNode {
		return node.Alias.Value
	}
	if node.Kind != yaml.SequenceNode {
		node = &yaml.Node{Content: []*yaml.Node{node}}
	}
	var items []string
	for _, item := range node.Content {
		if item.Kind == yaml.ScalarNode && item.Tag != "!!null" {
			items = append(items, strings.TrimSpace(item.Value))
		}
	}
	return strings.Join(items, ", ")
}
