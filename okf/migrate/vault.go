package migrate

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
)

// fixType makes "type" the one short string that the format requires.
func (p *page) fixType() {
	if name := p.value("type"); name != "" && name == unlinked(name) {
		return
	}
	fallback := defaultType
	if p.wiki.legacy {
		fallback = legacyType(p.path, cmp.Or(p.value("memory_type"), memoryTypeOf(p.path)))
	}
	switch f := p.field("type"); {
	case f.Key == nil:
		p.insert(p.front.Start, yamlLine("type", fallback))
	case isBlank(f):
		p.fillField(f, " "+quote(fallback))
	default:
		p.setAside(f, yamlLine("type", cmp.Or(firstWord(f.Value), fallback)))
	}
}

// fixStatus sets aside a vault's own status, such as "evergreen". Readers take
// a status that they do not know to mean that the page is not current.
func (p *page) fixStatus() {
	if len(frontmatter.Items(p.get("status"))) == 0 || slices.Contains([]string{"draft", "stable", "deprecated"}, p.value("status")) {
		return
	}
	if p.wiki.version == oldVersion {
		p.notice(p.front.Offset(p.get("status")), "use draft, stable or deprecated", "OKF 0.2 defines status, and this one hides the page from current results")
	}
	if !p.wiki.isVault() {
		return
	}
	f := p.field("status")
	if f.Key == nil {
		return
	}
	switch strings.ToLower(markdown.Plain(firstWord(f.Value))) {
	case "draft", "wip", "stub", "proposed":
		p.setAside(f, "status: draft\n")
	case "deprecated", "archived", "obsolete", "outdated", "rejected", "retired", "superseded":
		p.setAside(f, "status: deprecated\n")
	default:
		p.setAside(f, "")
	}
}

// firstWord returns the text of a value, or of a list's first item.
func firstWord(n *yaml.Node) string {
	for n.Kind == yaml.SequenceNode && len(n.Content) > 0 {
		n = n.Content[0]
	}
	return unlinked(strings.TrimSpace(frontmatter.Text(n)))
}

// unlinked returns the label of text that is a wikilink, and any other text as it is.
func unlinked(text string) string {
	if w, ok := parseWikilink(text); ok {
		return cmp.Or(w.Label, w.Target, w.Fragment)
	}
	return text
}
