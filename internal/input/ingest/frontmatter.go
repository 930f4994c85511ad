package ingest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

// maxTOML is less than the limit on YAML, since each key costs the parser more than the last.
const maxTOML = 64 << 10

// A property is a value that a document gives about itself.
type property struct {
	value string
	line  int
}

// properties holds frontmatter by folded key. A list's items are joined by commas.
type properties map[string]property

func (front properties) set(key, value string, line int) {
	if key = foldKey(key); front[key].value == "" {
		front[key] = property{strings.TrimSpace(markdown.Visible(value).Text), line}
	}
}

// named returns the property whose key means role, in any language.
func (front properties) named(role role) property {
	for _, key := range slices.Sorted(maps.Keys(front)) {
		if front[string(role)].value == "" && roleOf(key) == role {
			return front[key]
		}
	}
	return front[string(role)]
}

// maxKeyword bounds a description or a list of tags, in bytes.
const maxKeyword = 4 << 10

// keywords returns what a document should be found by, beside its text.
func (front properties) keywords() (all []string) {
	for _, key := range frontmatter.SearchKeys {
		if value := oneLine(front[key].value); value != "" {
			all = append(all, strings.ToValidUTF8(value[:min(len(value), maxKeyword)], ""))
		}
	}
	return all
}

var (
	yamlBlock = lazy.Regexp(`(?s)\A\s*?(?m:^)---[ \t]*\n(.*?)(?m:^(?:---|\.\.\.)[ \t]*$)`)
	tomlBlock = lazy.Regexp(`(?s)\A\s*?(?m:^)\+\+\+[ \t]*\n(.*?)(?m:^\+\+\+[ \t]*$)`)
	yamlKey   = lazy.Regexp(`^([\pL_][\pL\d_.-]*) *:(?:$|([^/].*))`)
	tomlKey   = lazy.Regexp(`^\s*([\w.-]+) *=(.*)`)
	usualKey  = lazy.Regexp(`^(?:title|name|description|date|status|tags?|alias(?:es)?|globs|paths|alwaysapply|applyto)$`)
)

// cutFrontmatter returns the body of a document and the line on which it starts.
func cutFrontmatter(text string) (front properties, body string, line int) {
	match, parse := yamlBlock().FindStringSubmatchIndex(text), readYAML
	if match == nil {
		match, parse = tomlBlock().FindStringSubmatchIndex(text), readTOML
	}
	if match != nil {
		source, first := text[match[2]:match[3]], 1+strings.Count(text[:match[2]], "\n")
		if front, ok := parse(source, first); ok || isBlank(source) {
			return front, text[match[1]:], first + strings.Count(source, "\n")
		}
	}
	return nil, text, 1
}

// readYAML reports false for prose between two thematic breaks.
func readYAML(source string, firstLine int) (properties, bool) {
	// Nodes, so that aliases are never expanded.
	var root yaml.Node
	if len(source) > frontmatter.MaxYAML || yaml.Unmarshal([]byte(source), &root) != nil ||
		len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return readLoosely(source, firstLine, yamlKey().FindStringSubmatch)
	}
	// "Note: never on Fridays" is valid YAML, but no frontmatter starts with a blank line and has only such keys.
	front, keyed := properties{}, !isBlank(source[:lineLength(source)])
	for pairs := root.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		key, value := pairs[0], pairs[1]
		front.set(key.Value, yamlText(value), firstLine+key.Line-1)
		keyed = keyed || startsLower(key.Value) || usualKey().MatchString(foldKey(key.Value))
	}
	return front, keyed
}

func yamlText(node *yaml.Node) string {
	var items []string
	for _, item := range frontmatter.Items(node) {
		if text := strings.TrimSpace(frontmatter.Text(item)); text != "" {
			items = append(items, text)
		}
	}
	return strings.Join(items, ", ")
}

func readTOML(source string, firstLine int) (properties, bool) {
	loose, ok := readLoosely(source, firstLine, tomlKey().FindStringSubmatch)
	var table map[string]any
	if len(source) > maxTOML || toml.Unmarshal([]byte(source), &table) != nil {
		return loose, ok
	}
	front := properties{}
	taxonomies, _ := table["taxonomies"].(map[string]any) // where Zola keeps tags
	for _, table := range []map[string]any{table, taxonomies} {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			front.set(key, tomlText(table[key]), max(loose[foldKey(key)].line, firstLine))
		}
	}
	return front, len(table) > 0
}

func tomlText(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return ""
	case time.Time:
		return value.Format(time.RFC3339)
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, tomlText(item))
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}

// readLoosely reads frontmatter that its parser refuses, such as Cursor's
// "globs: *.ts", a line at a time. It reports whether the lines look like fields.
func readLoosely(source string, firstLine int, field func(line string) []string) (properties, bool) {
	type entry struct {
		key    string
		values []string
		line   int
	}
	var entries []entry
	var keyed, usual, stray, afterBlank bool
	for i, line := range strings.Split(source, "\n") {
		item, isItem := cutBullet(line)
		switch match := field(line); {
		case match != nil:
			entries = append(entries, entry{match[1], []string{match[2]}, firstLine + i})
			isUsual := usualKey().MatchString(foldKey(match[1]))
			keyed, usual = keyed || isUsual || startsLower(match[1]), usual || isUsual && startsLower(match[1])
		case isBlank(line) || line[0] == '#':
		case len(entries) == 0, afterBlank && indentation(line) == 0:
			return nil, false
		default:
			last := &entries[len(entries)-1]
			if isItem && len(last.values) > 1 {
				last.values[len(last.values)-1] += ","
			}
			last.values, stray = append(last.values, item), stray || !isItem && indentation(line) == 0
		}
		afterBlank = isBlank(line) || afterBlank && line[0] == '#'
	}
	front := properties{}
	for _, e := range entries {
		value := strings.TrimLeft(oneLine(strings.Join(e.values, " ")), "|>- ")
		if last := len(value) - 1; last > 0 && slices.Contains([]string{`""`, "''", "[]"}, value[:1]+value[last:]) {
			value = value[1:last]
		}
		front.set(e.key, value, e.line)
	}
	return front, usual || keyed && !stray
}

var (
	logseqProperty = lazy.Regexp(`^\s*(?:- )?([\pL_][\pL\d_./-]*)::(?:\s+(.*))?$`)
	// logseqKey matches what Logseq itself keeps on a block. Other properties are the author's words.
	logseqKey = lazy.Regexp(`^(?i:id|collapsed|title|tags|alias|icon|public|filters|heading|background-color|(?:cre|upd)ated-at|ls-type|(?:card|query|hl)-.+|template.*|logseq\..+)$`)
	// unseenLine matches a MyST label, and Logseq's record of the time spent on a task.
	unseenLine = lazy.Regexp(`^\s*(?:\([^()\n]+\)=|:LOGBOOK:|CLOCK: \[.*|:END:)\s*$`)
	pageMarks  = lazy.Regexp(`\[\[|\]\]|\B#`)
)

// takeProperties moves Logseq's properties from blocks to front. Those that open a
// page are its frontmatter. Lines that only steer a tool go too.
func takeProperties(front properties, blocks []block) []block {
	if len(blocks) == 0 {
		return nil
	}
	openingEnd, fence := blocks[0].line+strings.Count(blocks[0].text, "\n"), ""
	opening := blocks[0].level == 0
	return withoutLines(blocks, func(line string, number int) bool {
		item, _ := cutBullet(line)
		fence = markdown.FenceAfter(fence, item)
		var match []string
		if strings.Contains(line, "::") {
			match = logseqProperty().FindStringSubmatch(line)
		}
		if opening = opening && match != nil && number <= openingEnd; fence != "" {
			return false
		}
		if match == nil {
			return unseenLine().MatchString(line)
		}
		if key := phrase(match[1]); opening || key == "tags" || key == "alias" {
			front.set(match[1], pageMarks().ReplaceAllString(match[2], ""), number)
		}
		return opening || logseqKey().MatchString(match[1])
	})
}
