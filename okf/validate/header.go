package validate

import (
	"bytes"
	"path"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/text/frontmatter"
)

// checkHeader checks frontmatter that is readable, or absent.
func (p *page) checkHeader() {
	if p.Root != nil {
		p.checkDelimiters()
		p.checkDoubled()
		p.checkKeys(p.Root)
		p.checkWikilinkValues()
	}
	switch name := path.Base(p.path); {
	case !isReserved(name):
		p.checkConcept()
	case p.Root == nil:
	case name == logName:
		p.add(logHeader.errorIf(p.bundle.version >= v03), 1, "OKF 0.3 allows no frontmatter in log.md; remove it")
	case p.path == indexName:
		p.checkRootIndex()
	case frontmatter.Get(p.Root, "okf_version") != nil:
		p.add(indexHeader, 1, "only the root index may have frontmatter; remove it, or validate this folder if it is a bundle's root")
	default:
		p.add(indexHeader, 1, "only the root index may have frontmatter; remove it, or rename the page if it is a concept")
	}
}

func (p *page) checkRootIndex() {
	for i := 0; i < len(p.Root.Content); i += 2 {
		key := p.Root.Content[i]
		switch value := field(p.Root, key.Value); {
		case key.Value != "okf_version" && p.bundle.version < v03:
			p.add(indexHeader, lineOf(key), `OKF %s allows only okf_version in the root index; remove %s, or declare version "0.3"`, p.bundle.version, p.quoteValue(key))
		case key.Value == "okf_version" && value != nil && !version(frontmatter.Text(value)).known():
			p.add(unknownVersion, lineOf(key), `okf_version is %s, so the rules of %s were used; declare "0.1", "0.2" or "0.3"`, p.quoteValue(value), p.bundle.version)
		}
	}
}

func (p *page) checkConcept() {
	switch {
	case p.Root == nil && bytes.HasPrefix(bytes.TrimSpace(p.Data[p.Body:]), []byte("---")):
		p.notAConcept(noFrontmatter, "the page has no frontmatter; make its very first line exactly ---")
	case p.Root == nil:
		p.notAConcept(noFrontmatter, `the page has no frontmatter; begin it with the lines "---", "type: …" and "---", or run "engram9 migrate-okf"`)
	case field(p.Root, "type") == nil:
		p.notAConcept(noType, `type is missing or empty; add a line such as "type: concept"`)
	}
	if p.Root != nil {
		p.checkFields()
	}
	p.checkProfile()
}

// notAConcept reports a page that 0.3 merely skips. The profile still forbids it.
func (p *page) notAConcept(rule Rule, message string) {
	p.inProfile = append(p.inProfile, rule.at(p.path, 1, "%s", message))
	p.outsideProfile = append(p.outsideProfile, rule.errorIf(p.bundle.version < v03).at(p.path, 1, "%s", message))
}

func (p *page) checkDelimiters() {
	if p.bundle.version < v03 {
		return
	}
	for _, line := range [][2]int{{0, p.Start}, {p.End, p.Body}} {
		if bytes.ContainsAny(p.Data[line[0]:line[1]], " \t") {
			p.add(looseDelimiter, p.Line(line[0]), "other tools will not see frontmatter here; delete the white space after ---")
		}
	}
}

// checkDoubled tells a second block from two thematic breaks by the key that opens it.
func (p *page) checkDoubled() {
	rest := bytes.TrimLeft(p.Data[p.Body:], " \t\r\n\ufeff")
	second, _ := frontmatter.Parse(rest)
	if second.End == 0 {
		return
	}
	key, _, isPair := bytes.Cut(rest[second.Start:second.End], []byte(":"))
	if isPair && !bytes.ContainsAny(key, " \n") {
		p.add(doubledHeader, p.Line(len(p.Data)-len(rest)), "a second frontmatter block is read as text; merge it into the first")
	}
}

// checkKeys looks at every mapping in the frontmatter, known or not.
func (p *page) checkKeys(n *yaml.Node) {
	first := map[string]int{}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		key := n.Content[i]
		if line, seen := first[key.Value]; seen {
			p.add(duplicateKey, lineOf(key), "the key %s is already on line %d; keep one of them", p.quoteValue(key), line)
		} else if key.Kind == yaml.ScalarNode {
			first[key.Value] = lineOf(key)
		}
	}
	for _, child := range n.Content {
		p.checkKeys(child)
	}
}

// checkWikilinkValues finds wikilinks that stand for a whole value, as in Obsidian.
// Titles, descriptions, event ids and a producer's own keys may hold any text.
func (p *page) checkWikilinkValues() {
	for i := 0; i < len(p.Root.Content); i += 2 {
		key, value := p.Root.Content[i].Value, p.Root.Content[i+1]
		if key == "title" || key == "description" || key == "source_events" || strings.HasPrefix(key, "x-") || value.Kind == yaml.AliasNode {
			continue
		}
		for _, item := range frontmatter.Items(value) {
			if item.Value != "" && wikilinkAt([]byte(item.Value)) == item.Value {
				p.add(wikilinkLeft, lineOf(item), `%s is not a path in OKF; write the path, or run "engram9 migrate-okf"`, p.quoteValue(item))
			}
		}
	}
}

// field returns the value of a key, or nil if it is absent. Null, a blank text
// and an empty list or mapping count as absent.
func field(mapping *yaml.Node, key string) *yaml.Node {
	n := frontmatter.Get(mapping, key)
	if n == nil || len(n.Content) == 0 && strings.TrimSpace(frontmatter.Text(n)) == "" {
		return nil
	}
	return n
}
